// What is kept of an estimate: the cache, the reference's figures, and the results file's columns.
#include "tests/unit/unit.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/files.h"
#include "grader/run/estimate_cache.h"
#include "grader/run/figures.h"
#include "grader/score/results_file.h"

static Estimate *two_launches(void) {
    Estimate *estimate = allocate(1, sizeof *estimate);
    estimate->ms = 3;
    estimate->saved_ms[CHANGE_OVERLAP] = 0.5;
    estimate->launch_count = estimate->operation_count = 2;
    for (uint32_t i = 0; i < 2; i++) {
        estimate->launches[i] = (LaunchEstimate){.kernel = "secret",
                                                 .count = 2,
                                                 .grid = {i + 1, 3, 1},
                                                 .block = {32, 1, 1},
                                                 .ms = i + 1};
        estimate->launches[i].limit_ms[LIMIT_L2] = 0.25;
        estimate->operations[i] = (TimedOperation){.index = (int32_t)i, .end_ms = i + 1};
    }
    return estimate;
}

static void the_cache_gives_back_all_or_nothing(void **state) {
    (void)state;
    char folder[] = "/tmp/warp-school-XXXXXX";
    assert_non_null(mkdtemp(folder));
    const Part part = {.name = "part"};
    const Case c = {.settings = "N=1"}, other = {.settings = "N=2"};
    AUTO_FREE Estimate *made = two_launches();
    estimate_cache_write(folder, &part, &c, made);
    AUTO_FREE Estimate *read = estimate_cache_read(folder, &part, &c);
    assert_memory_equal(read, made, sizeof *made);
    assert_false(estimate_cache_has(folder, &part, &other));

    AUTO_FREE char *pattern = formatted("%s/*", folder);
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    AUTO(text_free) Text file = {0};
    read_file(found.gl_pathv[0], &file);
    write_file(found.gl_pathv[0], file.chars, file.length - 8);
    assert_null(estimate_cache_read(folder, &part, &c));
    globfree(&found);

    estimate_cache_write(folder, &part, &other, NULL);
    assert_true(estimate_cache_has(folder, &part, &other));
    assert_null(estimate_cache_read(folder, &part, &other));
    remove_tree(folder);
}

static void figures_are_stored_without_the_code(void **state) {
    (void)state;
    AUTO_FREE Estimate *estimate = two_launches();
    StoredRow row = {4, "gemm", "M=1 N=2", "abc", "def", figures_of(estimate)};
    AUTO(figures_free) StoredFigures stored = {0};
    figures_store(&stored, &row);
    figures_store(&stored, &row);
    AUTO(text_free) Text text = {0};
    figures_format(&stored, &text);
    assert_null(strstr(text_of(&text), "secret"));

    // A row of a later format, and one that is cut short.
    text_add(&text, "2\t4\tgemm\tN=3\ta\tb\t1\t0\t1\t1\t1\t1\t0\t0\n1\t4\tgemm\tN=4\ta\tb\t1\n");
    AUTO(figures_free) StoredFigures read = figures_parse(text_of(&text));
    assert_int_equal(read.count, 1);
    const Figures *figures = &figures_find(&read, 4, "gemm", "M=1 N=2")->figures;
    assert_near(figures->ms, 3);
    assert_near(figures->launches, 4);
    assert_near(figures->threads, (96 * 1 + 192 * 2) / 3.0); // each launch's, by its ms
    assert_near(figures->use_ms[LIMIT_L2], 0.5);
    assert_near(figures->saved_ms[CHANGE_OVERLAP], 0.5);
}

static void an_estimate_stays_out_of_ms(void **state) {
    (void)state;
    Result row = result_blank();
    row.estimate = (RowEstimate){.ms = 2, .reference_ms = 1, .card = "H200", .is_rough = true};
    AUTO(text_free) Text text = {0}, why = {0};
    results_format(&(Results){&row, 1}, &text);
    AUTO(results_free) Results read = {0};
    assert_true(results_parse(text_of(&text), &read, &why));
    assert_true(isnan(read.rows->ms) && isnan(read.rows->reference_ms) &&
                read.rows->estimate.is_rough);
    assert_near(read.rows->estimate.ms, 2);

    assert_true(results_read("tests/formats/results-1.tsv", &read, &why));
    assert_true(isnan(read.rows[read.count - 1].estimate.ms));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cache_gives_back_all_or_nothing),
        cmocka_unit_test(figures_are_stored_without_the_code),
        cmocka_unit_test(an_estimate_stays_out_of_ms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
