// Whose an upload is, and what the class folder keeps when a student has several.
#include <sys/time.h>

#include "common/settings.h"
#include "grader/class/intake.h"
#include "tests/unit/uploads.h"

static void names_give_their_owners(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"lovelaceada_1815_52_work.tar", "1815|lovelaceada|work.tar|0|52"},
        {"all/van_der_berg_LATE_7_8_a_1_2_b.zip", "7|van_der_berg|a_1_2_b.zip|1|8"},
        {"team_7_1815_52_work.tar", "1815|team_7|work.tar|0|52"},
        {"group_101_LATE_1815_52_work.tar", "1815|group_101|work.tar|1|52"},
        {"owls_3_1815_text.html", "1815|owls_3|text.html|0|0"},
        {"ada_1815_52_2026_work.tar", "1815|ada|2026_work.tar|0|52"},
        {"LATE_anon_x7Kq2_52_kernel.cu", "anon_x7Kq2|anon_x7Kq2|kernel.cu|1|52"},
        {"lovelaceada_1815_text.html", "1815|lovelaceada|text.html|0|0"},
        {"Zoë O'Neil_42_assignsubmission_file/a/b.tar", "42|Zoë O'Neil|a/b.tar|0|0"},
        {"Ada_L_42_assignsubmission_file_/b.tar", "42|Ada_L|b.tar|0|0"},
        {"Ada_42_assignsubmission_file_hw_1_2_b.tar", "42|Ada|hw_1_2_b.tar|0|0"},
        {"AdaLovelaceCUDA1.tar", "AdaLovelace|AdaLovelace|AdaLovelaceCUDA1.tar|0|0"},
        {"AdaCUDA1 (2).tar.gz", "Ada|Ada|AdaCUDA1 (2).tar.gz|0|0"},
        {"Ada_cuda1-3.TAR.zip", "Ada|Ada|Ada_cuda1-3.TAR.zip|0|0"},
        {"student-2.tar", "student-2|student-2|student-2.tar|0|0"},
        {"ada_2026_03_01.tar", "ada_2026_03_01|ada_2026_03_01|ada_2026_03_01.tar|0|0"},
        {"ada/stage2/tile_16_16_new.cuh", "ada|ada|stage2/tile_16_16_new.cuh|0|0"},
        {"a.lovelace/stage2/kernel.cu", "a.lovelace|a.lovelace|stage2/kernel.cu|0|0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Owner owner = owner_of(cases[i][0], "CUDA1");
        char *found = formatted("%s|%s|%s|%d|%lld", owner.id, owner.name, owner.file, owner.late,
                                owner.attachment);
        assert_string_equal(found, cases[i][1]);
        free(found);
    }
}

static void keys_are_safe_and_distinct(void **state) {
    (void)state;
    const char *const ids[] = {"../x", "x", "=x", "-x", "<b>", "b", "é", "è", ".", "a b", "ab"};
    char *keys[COUNT_OF(ids)];
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        keys[i] = student_key(ids[i]);
        assert_true(*keys[i] && *keys[i] != '-' && !strpbrk(keys[i], "./<>= \"'"));
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(keys[i], keys[j]);
    }
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        free(keys[i]);
}

static void assert_took(const ClassFolder *opened, const char *id, const char *file,
                        const char *text) {
    assert_non_null(class_folder_find(opened, id));
    char *path = student_path(opened, class_folder_find(opened, id), file);
    assert_holds(path, text);
    free(path);
}

static void the_latest_upload_wins(void **state) {
    (void)state;
    PACK("in/ada_1_9_work.tar", FILE_OF("stage2/kernel.cu", "old"),
         FILE_OF("stage3/kernel.cu", "only"));
    PACK("in/ada_LATE_1_10_work.zip", FILE_OF("stage2/kernel.cu", "new"));
    PACK("in/ada_LATE_1_11_figures.zip", FILE_OF("plot.png", ""));
    PACK("in/BobCUDA1.tar", FILE_OF("stage2/kernel.cu", "new"));
    PACK("in/BobCUDA1.zip", FILE_OF("stage2/kernel.cu", "old"));
    utimes(in_folder("in/BobCUDA1.zip"), (struct timeval[]){{1000, 0}, {1000, 0}});
    char *dest = formatted("%s", in_folder("class")), *download = formatted("%s", in_folder("in"));
    ClassFolder opened = class_folder_open(dest);
    intake(&opened, download);
    class_folder_save(&opened);
    class_folder_free(&opened);

    opened = class_folder_open(dest);
    assert_int_equal(opened.count, 2);
    assert_true(opened.students[0].late && opened.students[0].duplicate);
    assert_took(&opened, "1", "stage2/kernel.cu", "new");
    assert_took(&opened, "1", "stage3/kernel.cu", "only");
    assert_took(&opened, "Bob", "stage2/kernel.cu", "new");

    remove(in_folder("in/ada_LATE_1_10_work.zip"));
    intake(&opened, download);
    assert_took(&opened, "1", "stage2/kernel.cu", "new");
    class_folder_free(&opened);
    free(dest);
    free(download);
}

static void a_later_download_adds_to_an_earlier_one(void **state) {
    (void)state;
#define WORK "/. Sri_7_assignsubmission_file/work.tar"
    PACK("first" WORK, FILE_OF("stage2/kernel.cu", "old"), FILE_OF("stage2/old.cuh", ""),
         FILE_OF("stage3/kernel.cu", "only"), FILE_OF("stage3/tile.cuh", "tile"));
    PACK("late" WORK, FILE_OF("stage2/kernel.cu", "new"));
    utimes(in_folder("first" WORK), (struct timeval[]){{1000, 0}, {1000, 0}});
    char *dest = formatted("%s", in_folder("class"));
    const char *const downloads[] = {"first", "late", "first", "late"};
    for (size_t i = 0; i < COUNT_OF(downloads); i++) {
        ClassFolder opened = class_folder_open(dest);
        intake(&opened, in_folder(downloads[i]));
        assert_took(&opened, "7", "stage2/kernel.cu", i ? "new" : "old");
        assert_took(&opened, "7", "stage3/kernel.cu", "only");
        assert_took(&opened, "7", "stage3/tile.cuh", "tile");
        char *header = student_path(&opened, opened.students, "stage2/old.cuh");
        assert_int_equal(is_file(header), i == 0);
        assert_int_equal(strstr(opened.students->notes, "Stage 3 is from an") != NULL, i > 0);
        assert_false(opened.students->duplicate);
        class_folder_save(&opened);
        class_folder_free(&opened);
        free(header);
    }
    free(dest);
}

static void put(const char *name, const char *text) {
    write_file(in_folder(name), text, strlen(text));
}

#define SCAN "void exclusive_scan(int n) {"

static void loose_files_keep_their_first_names(void **state) {
    (void)state;
    put("in/ada_1815_50_kernel.cu", SCAN "old}");
    put("in/ada_1815_51_tile.cuh", "old");
    put("in/ada_1815_52_kernel-1.cu", INCLUDES "#include \"step-2.h\"\n" SCAN "}");
    put("in/ada_1815_53_tile-1.cuh", "new");
    put("in/ada_1815_54_util-12.h", "util");
    put("in/ada_1815_55_step-2.h", "its own name");
    put("in/Bob_42_assignsubmission_file_kernel.cu", INCLUDES SCAN "}");
    put("in/Bob_42_assignsubmission_file_util.h", "flat");
    char *dest = formatted("%s", in_folder("class"));
    ClassFolder opened = class_folder_open(dest);
    intake(&opened, in_folder("in"));
    assert_took(&opened, "1815", "stage2/tile.cuh", "new");
    assert_took(&opened, "1815", "stage2/util.h", "util");
    assert_took(&opened, "1815", "stage2/step-2.h", "its own name");
    assert_took(&opened, "42", "stage2/util.h", "flat");
    assert_non_null(strstr(class_folder_find(&opened, "1815")->notes, "tile-1.cuh as the latest"));
    class_folder_free(&opened);
    free(dest);
}

static void a_stub_never_replaces_work(void **state) {
    (void)state;
    const char *stub = "// From another kit.\r\n" SCAN "\r\n    TODO(\"begin\");\r\n}\r\n";
    const char *const uploads[] = {"work/ada_1_9_a.tar", "both/ada_1_9_a.tar",
                                   "stub/ada_LATE_1_10_a.tar", "both/ada_LATE_1_10_a.tar"};
    for (size_t i = 0; i < COUNT_OF(uploads); i++)
        PACK(uploads[i], FILE_OF("stages/stage2/kernel.cu", i < 2 ? "work" : stub),
             FILE_OF("reference/stage2/kernel.cu", "theirs"),
             FILE_OF("stages/stage3/kernel.cu", i < 2 ? "old" : "new"));
    const char *const orders[][2] = {{"work", "stub"}, {"stub", "work"}, {"both", "both"}};
    char *dest = formatted("%s", in_folder("class"));
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        ClassFolder opened = class_folder_open(dest);
        intake(&opened, in_folder(orders[i][0]));
        intake(&opened, in_folder(orders[i][1]));
        assert_took(&opened, "1", "stage2/kernel.cu", "work");
        assert_took(&opened, "1", "stage3/kernel.cu", "new");
        assert_non_null(strstr(opened.students->notes, "has only its stub"));
        assert_true(opened.students->late);
        class_folder_free(&opened);
        remove_tree(dest);
    }
    free(dest);
}

static void one_id_is_one_student_however_it_is_spelt(void **state) {
    (void)state;
    PACK("in/Zoe\xCC\x88"
         "CUDA1.tar",
         FILE_OF("stage2/kernel.cu", "two"));
    PACK("late/ZO\xC3\x8B"
         "CUDA1.tar",
         FILE_OF("stage3/kernel.cu", "three"));
    PACK("in/anon_aBc12_5_a.tar", FILE_OF("stage2/kernel.cu", "one"));
    PACK("in/anon_AbC12_6_a.tar", FILE_OF("stage2/kernel.cu", "another"));
    char *dest = formatted("%s", in_folder("class"));
    ClassFolder opened = class_folder_open(dest);
    intake(&opened, in_folder("in"));
    intake(&opened, in_folder("late"));
    assert_int_equal(opened.count, 3);
    assert_took(&opened, "zoë", "stage2/kernel.cu", "two");
    assert_took(&opened, "zoë", "stage3/kernel.cu", "three");
    assert_took(&opened, "anon_aBc12", "stage2/kernel.cu", "one");
    class_folder_free(&opened);
    free(dest);
}

static void the_roster_settles_which_number_is_the_id(void **state) {
    (void)state;
    PACK("in/ada_11_500_2026_a.tar", FILE_OF("stage2/kernel.cu", "Ada's"));
    PACK("in/owls_300_12_501_a.tar", FILE_OF("stage2/kernel.cu", "the owls'"));
    put("roster.csv", "id,name,group\n11,Ada,\n12,Bob,Owls_300\n300,Cy,\n500,Di,\n");
    setting_override("ROSTER", in_folder("roster.csv"));
    char *dest = formatted("%s", in_folder("class"));
    ClassFolder opened = class_folder_open(dest);
    intake(&opened, in_folder("in"));
    setting_override("ROSTER", "");
    assert_took(&opened, "11", "stage2/kernel.cu", "Ada's");
    assert_took(&opened, "12", "stage2/kernel.cu", "the owls'");
    class_folder_free(&opened);
    free(dest);
}

static void a_folder_around_the_class_is_nobodys(void **state) {
    (void)state;
    PACK("a.tar", FILE_OF("stage2/kernel.cu", "packed"));
    PACK("plain.zip", FILE_OF("hw/all/ada/stages/stage2/kernel.cu", "loose"),
         {.path = "hw/all/bob.tar", .from = "a.tar"}, FILE_OF("hw/.DS_Store", ""));
    PACK("one.zip", FILE_OF("all/cy/stage2/kernel.cu", "alone"));
    PACK("moodle.zip", {.path = "all/Di_42_assignsubmission_file/a.tar", .from = "a.tar"});
    PACK("late.zip", {.path = "late/ed/work.tar", .from = "a.tar"});
    PACK("sections/a/flo_7_8_work.tar", FILE_OF("stage2/kernel.cu", ""));
    PACK("sections/b/gus_9_10_work.tar", FILE_OF("stage2/kernel.cu", ""));
    PACK("odd/submissions.zip", {.path = "hal_11_12_work.tar", .from = "a.tar"});
    make_folders(in_folder("odd/ivy"));
    char *dest = formatted("%s", in_folder("class"));
    ClassFolder opened = class_folder_open(dest);
    const char *const names[] = {"plain.zip", "one.zip",  "moodle.zip",
                                 "late.zip",  "sections", "odd"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        intake(&opened, in_folder(names[i]));
    assert_int_equal(opened.count, 9);
    assert_took(&opened, "ed", "stage2/kernel.cu", "packed");
    assert_string_equal(class_folder_find(&opened, "ivy")->digest, "");
    assert_non_null(
        strstr(class_folder_find(&opened, "submissions")->notes, "Name it as SUBMISSIONS="));
    assert_took(&opened, "ada", "stage2/kernel.cu", "loose");
    assert_took(&opened, "bob", "stage2/kernel.cu", "packed");
    assert_took(&opened, "cy", "stage2/kernel.cu", "alone");
    assert_took(&opened, "42", "stage2/kernel.cu", "packed");
    class_folder_free(&opened);
    free(dest);
}

int main(void) {
    setting_override("ARCHIVE", "CUDA1");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_give_their_owners),
        cmocka_unit_test(keys_are_safe_and_distinct),
        IN_FOLDER(the_latest_upload_wins),
        IN_FOLDER(a_later_download_adds_to_an_earlier_one),
        IN_FOLDER(loose_files_keep_their_first_names),
        IN_FOLDER(a_stub_never_replaces_work),
        IN_FOLDER(one_id_is_one_student_however_it_is_spelt),
        IN_FOLDER(the_roster_settles_which_number_is_the_id),
        IN_FOLDER(a_folder_around_the_class_is_nobodys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
