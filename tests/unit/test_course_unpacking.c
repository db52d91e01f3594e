// What is taken from one upload, however it is packed.
#include <unistd.h>

#include "common/settings.h"
#include "grader/class/solution_choice.h"
#include "tests/unit/uploads.h"

static void assert_unpacks(const char *name, bool found, const char *note) {
    Text notes = {0};
    remove_tree(in_folder("out"));
    assert_int_equal(unpack_solution(in_folder(name), in_folder("out"), &notes), found);
    if (*note ? !strstr(text_of(&notes), note) : notes.length > 0)
        fail_msg("expected the note \"%s\", found \"%s\"", note, text_of(&notes));
    text_free(&notes);
}

static void only_the_students_kernel_files_are_taken(void **state) {
    (void)state;
    const char *const names[] = {"a.tar", "a.zip", "a.tar.gz", "a.tar.bz2", "a.tar.xz", "a.7z"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        PACK(names[i], FILE_OF("kit/reference/stage2/kernel.cu", "theirs"),
             FILE_OF("kit/reference/stage2/theirs.cuh", ""),
             FILE_OF("./kit/stages/stage2/kernel.cu", "mine"),
             FILE_OF("kit\\stages\\stage2\\tile.cuh", "tile"),
             FILE_OF("kit/stages/stage2/kernel.h", ""), FILE_OF("kit/stages/stage2/._tile.cuh", ""),
             FILE_OF("kit/build/jobs/1/stage3/kernel.cu", ""),
             FILE_OF("__MACOSX/stages/stage3/kernel.cu", ""));
        assert_unpacks(names[i], true, "");
        assert_holds(in_folder("out/stage2/kernel.cu"), "mine");
        assert_holds(in_folder("out/stage2/tile.cuh"), "tile");
        const char *const left[] = {"out/stage2/theirs.cuh", "out/stage2/kernel.h",
                                    "out/stage2/._tile.cuh", "out/stage3/kernel.cu"};
        for (size_t j = 0; j < COUNT_OF(left); j++)
            assert_false(is_file(in_folder(left[j])));
    }
}

static void a_doubtful_choice_is_noted(void **state) {
    (void)state;
    PACK("a.zip", FILE_OF("old/stage2/kernel.cu", "old"), FILE_OF("stage2/kernel.cu", "new"));
    assert_unpacks("a.zip", true, "Took stage2/kernel.cu rather than old/stage2/kernel.cu");
    PACK("a.zip", FILE_OF("kernel.cu", "void exclusive_scan( void\nfind_repeats ("),
         FILE_OF("other/kernel.cu", "int main"));
    assert_unpacks("a.zip", true, "other/kernel.cu: it belongs to no stage");
    assert_true(is_file(in_folder("out/stage3/kernel.cu")));
    PACK("a.zip", FILE_OF("stage2/kernel.cu", "#include \"lib/kernel.cu\""),
         FILE_OF("stage2/lib/kernel.cu", "helpers"));
    assert_unpacks("a.zip", true, "only if a stage's kernel includes it");
    assert_holds(in_folder("out/stage2/lib/kernel.cu"), "helpers");
}

static void bad_entries_are_refused_by_name(void **state) {
    (void)state;
    const Packed bad[] = {
        FILE_OF("../stage3/kernel.cu", "x"),
        FILE_OF("stage2/../../stage3/kernel.cu", "x"),
        FILE_OF(in_folder("stage3/kernel.cu"), "x"),
        {.path = "stage3/kernel.cu", .link_to = "../../a.tar"},
        {.path = "stage3/kernel.cu", .zeros = MAX_SOURCE_BYTES + 1},
        {.path = "zeros.bin", .zeros = (MAX_UPLOAD_MB + 1LL) << 20},
    };
    char *outside = formatted("%s", bad[2].path);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        Packed item = bad[i];
        item.path = i == 2 ? outside : item.path;
        PACK("a.tar", item, FILE_OF("stage2/kernel.cu", "mine"));
        char *note = formatted("Refused %s: ", item.path);
        assert_unpacks("a.tar", true, note);
        assert_false(is_file(in_folder("out/stage3/kernel.cu")) || is_file(outside));
        free(note);
    }
    free(outside);
}

static void an_archive_past_a_limit_is_dropped_whole(void **state) {
    (void)state;
    PACK("a.tar", FILE_OF("stage2/kernel.cu", "mine"),
         {.path = "bomb", .zeros = (MAX_UNPACKED_MB + 1LL) << 20});
    assert_unpacks("a.tar", false, "at bomb it unpacks to over");

    Packed *many = allocate(MAX_ENTRIES + 2, sizeof *many);
    for (int i = 0; i <= MAX_ENTRIES; i++)
        many[i].path = i ? "x" : "stage2/kernel.cu";
    pack("many.tar", many);
    free(many);
    assert_unpacks("many.tar", false, "it has over 20000 entries");

    PACK("a.tar", FILE_OF("stage2/kernel.cu", "mine"), FILE_OF("stage3/kernel.cu", "cut short"));
    assert_int_equal(truncate(in_folder("a.tar"), 3 * 512 + 4), 0);
    assert_unpacks("a.tar", false, "Cannot read a.tar");

    PACK("1.zip", FILE_OF("stage2/kernel.cu", "mine"));
    PACK("2.zip", {.path = "1.zip", .from = "1.zip"});
    PACK("3.zip", {.path = "2.zip", .from = "2.zip"});
    PACK("4.zip", {.path = "3.zip", .from = "3.zip"});
    assert_unpacks("2.zip", true, "");
    assert_unpacks("4.zip", false, "Refused 1.zip: it is inside 3 other archives");
}

static void whatever_a_kernel_includes_is_taken(void **state) {
    (void)state;
    PACK("a.zip", FILE_OF("hw/Stage 2/kernel.cu", "#include \"kernel.h\"\n" INCLUDES),
         FILE_OF("hw/Stage 2/util.h", "#include \"../results.tsv\"\n"),
         FILE_OF("hw/Stage 2/lib/scan.hpp", "#include \"body.cu\"\n"),
         FILE_OF("hw/Stage 2/lib/body.cu", "body"), FILE_OF("hw/shared.inl", "shared"),
         FILE_OF("hw/Stage 2/util.h/x", ""), FILE_OF("hw/Stage 2/kernel.h", "changed"),
         FILE_OF("hw/Stage 2/unused.h", ""), FILE_OF("hw/results.tsv", "not a result"));
    assert_unpacks("a.zip", true, "");
    assert_holds(in_folder("out/stage2/lib/body.cu"), "body");
    assert_holds(in_folder("out/shared.inl"), "shared");
    assert_true(is_file(in_folder("out/stage2/util.h")));
    const char *const left[] = {"out/stage2/kernel.h", "out/stage2/unused.h", "out/results.tsv"};
    for (size_t i = 0; i < COUNT_OF(left); i++)
        assert_false(is_file(in_folder(left[i])));

    // The grader must meet a file that it will refuse, to say why.
    write_file(in_folder("utf-16"), "\xFF\xFE/", 4);
    PACK("a.tar", FILE_OF("stage2/kernel.cu", INCLUDES),
         {.path = "stage2/util.h", .from = "utf-16"});
    assert_unpacks("a.tar", true, "");
    assert_true(is_file(in_folder("out/stage2/util.h")));
}

int main(void) {
    setting_override("ARCHIVE", "CUDA1");
    const struct CMUnitTest tests[] = {
        IN_FOLDER(only_the_students_kernel_files_are_taken),
        IN_FOLDER(a_doubtful_choice_is_noted),
        IN_FOLDER(bad_entries_are_refused_by_name),
        IN_FOLDER(an_archive_past_a_limit_is_dropped_whole),
        IN_FOLDER(whatever_a_kernel_includes_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
