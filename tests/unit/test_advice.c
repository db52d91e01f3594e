// Advice by time, on estimates that are made up here so that the right order is plain.
#include "tests/unit/unit.h"

#include <stdlib.h>

#include "grader/explain/advice.h"
#include "grader/explain/suggestions.h"
#include "grader/explain/timeline.h"
#include "grader/explain/wording.h"

// One launch of 1 ms that fills the card many times, and a reference of the same shape.
static Analysis analysis_against(double reference_ms) {
    static const Stage STAGE = {.number = 2};
    static const Part PART = {.name = "part"};
    Analysis analysis = analysis_blank(&STAGE, &PART, NULL);
    Estimate *estimate = allocate(1, sizeof *estimate);
    estimate->ms = 1;
    estimate->launch_count = 1;
    estimate->launches[0] = (LaunchEstimate){.kernel = "work",
                                             .count = 1,
                                             .grid = {9999, 1, 1},
                                             .block = {256, 1, 1},
                                             .waves = 9,
                                             .ms = 1};
    analysis.estimated.estimate = estimate;
    analysis.estimated.reference = figures_of(estimate);
    analysis.estimated.reference.ms = reference_ms;
    return analysis;
}

static void saves(Analysis *analysis, Change change, double ms) {
    Estimate *estimate = analysis->estimated.estimate;
    estimate->saved_ms[change] = estimate->launches[0].saved_ms[change] = ms;
}

static int first_of(const Analysis *analysis) {
    Suggestions suggestions = suggestions_for(&analysis->estimated);
    return suggestions.count > 0 ? suggestions.list[0].kind : -1;
}

static void what_the_reference_has_done_comes_first(void **state) {
    (void)state;
    AUTO(analysis_free) Analysis analysis = analysis_against(0.8);
    saves(&analysis, CHANGE_WIDE_LOADS, 0.2);
    saves(&analysis, CHANGE_NO_DIVERGENCE, 0.5);
    assert_int_equal(first_of(&analysis), CHANGE_NO_DIVERGENCE);
    analysis.estimated.reference.saved_ms[CHANGE_NO_DIVERGENCE] = 0.4;
    assert_int_equal(first_of(&analysis), CHANGE_WIDE_LOADS);

    AUTO(advice_free) AdviceList advice = advice_for(&analysis);
    assert_says(advice.notes[0].text, "0.2 ms, or 20%. The reference loses less time to this");
    assert_says(advice.notes[1].text, "beyond the reference");
}

static void a_small_fix_goes_before_a_rewrite(void **state) {
    (void)state;
    AUTO(analysis_free) Analysis analysis = analysis_against(NAN);
    saves(&analysis, CHANGE_REUSE_GLOBAL, 0.8);
    saves(&analysis, CHANGE_COALESCE, 0.6);
    assert_int_equal(first_of(&analysis), CHANGE_COALESCE);
    saves(&analysis, CHANGE_COALESCE, 0.1);
    assert_int_equal(first_of(&analysis), CHANGE_REUSE_GLOBAL);
}

static void a_small_grid_is_never_told_to_shrink(void **state) {
    (void)state;
    AUTO(analysis_free) Analysis analysis = analysis_against(1);
    saves(&analysis, CHANGE_REUSE_GLOBAL, 0.5);
    saves(&analysis, CHANGE_REUSE_LOADS, 0.5);
    analysis.estimated.estimate->launches[0].waves = 0.5;
    assert_int_equal(first_of(&analysis), -1);
}

static void a_larger_grid_leads_to_a_reference_that_is_still_small(void **state) {
    (void)state;
    AUTO(analysis_free) Analysis analysis = analysis_against(0.4);
    saves(&analysis, CHANGE_MORE_BLOCKS, 0.8);
    analysis.estimated.reference.saved_ms[CHANGE_MORE_BLOCKS] = 0.3;
    assert_true(suggestions_for(&analysis.estimated).list[0].is_beyond);
    analysis.estimated.reference.threads *= 64;
    assert_false(suggestions_for(&analysis.estimated).list[0].is_beyond);
}

static void only_the_launches_that_the_reference_drops_are_saved(void **state) {
    (void)state;
    AUTO(analysis_free) Analysis analysis = analysis_against(0.5);
    analysis.estimated.estimate->launches[0].count = 7;
    analysis.estimated.reference.launches = 4;
    saves(&analysis, CHANGE_ONE_LAUNCH, 0.6);
    assert_int_equal(first_of(&analysis), CHANGE_ONE_LAUNCH);
    assert_near(suggestions_for(&analysis.estimated).list[0].saved_ms, 0.3);
}

static void every_change_has_a_sentence_of_its_own(void **state) {
    (void)state;
    AUTO(text_free) Text seen = {0};
    for (Change change = 0; change < CHANGE_COUNT; change++) {
        AUTO(analysis_free) Analysis analysis = analysis_against(NAN);
        saves(&analysis, change, 0.5);
        AUTO(advice_free) AdviceList advice = advice_for(&analysis);
        const char *sentence = text_of(advice.sentences);
        assert_false(starts_with(sentence, "None") || strstr(sentence, "%s"));
        assert_null(strstr(text_of(&seen), sentence));
        text_add(&seen, "%s\n", sentence);
    }
}

static void a_fault_at_full_size_comes_before_speed(void **state) {
    (void)state;
    AUTO(analysis_free) Analysis analysis = analysis_against(0.1);
    saves(&analysis, CHANGE_COALESCE, 0.9);
    analysis.estimated.row.verdict = VERDICT_CRASH;
    AUTO(advice_free) AdviceList advice = advice_for(&analysis);
    assert_says(text_of(advice.sentences), "Make it right first");
}

static void an_access_is_coloured_by_what_it_costs_the_part(void **state) {
    (void)state;
    LineAccess accesses[] = {
        {.line = 1, .counts = {.requests = 950, .transactions = 950, .ideal = 950}},
        {.line = 2, .counts = {.requests = 1, .transactions = 20, .ideal = 4}},
        {.line = 3, .counts = {.requests = 30, .transactions = 30, .ideal = 30}}};
    Analysis analysis = {.counted.counts = {.accesses = accesses, .access_count = 3}};
    assert_int_equal(annotation_of(&analysis, &accesses[0]).ink, INK_NOTICE);
    assert_int_equal(annotation_of(&analysis, &accesses[1]).ink, INK_PLAIN);
    assert_int_equal(annotation_of(&analysis, &accesses[2]).ink, INK_GOOD);
    accesses[2].line = 1;
    assert_int_equal(annotation_of(&analysis, &accesses[2]).ink, INK_NOTICE);
    accesses[1].counts.transactions = 500;
    assert_int_equal(annotation_of(&analysis, &accesses[1]).ink, INK_BAD);
}

static void the_timeline_shows_what_overlaps(void **state) {
    (void)state;
    AUTO_FREE Estimate *estimate = allocate(1, sizeof *estimate);
    SET_FIELD(estimate->launches[0].kernel, "f<'a'>");
    estimate->operations[estimate->operation_count++] =
        (TimedOperation){OPERATION_KERNEL, 1, 0, 40, 40.01};
    assert_false(timeline_is_worth_showing(estimate));
    estimate->operations[estimate->operation_count++] =
        (TimedOperation){OPERATION_COPY_IN, 1, -1, 0, 40};
    estimate->operations[estimate->operation_count++] =
        (TimedOperation){OPERATION_COPY_OUT, 2, -1, 38, 80};
    assert_true(timeline_is_worth_showing(estimate));

    AUTO_FREE char *printed = NULL;
    size_t length = 0;
    FILE *terminal = open_memstream(&printed, &length);
    timeline_print(terminal, estimate);
    fclose(terminal);
    assert_says(printed, "stream 1   |>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>K  ");
    assert_says(printed, "stream 2   |                                      <<<<<");
    AUTO(text_free) Text page = {0};
    timeline_draw(&page, estimate);
    assert_says(text_of(&page), "left:47.50%;width:52.50%");
    assert_null(strstr(text_of(&page), "f<"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_the_reference_has_done_comes_first),
        cmocka_unit_test(a_small_fix_goes_before_a_rewrite),
        cmocka_unit_test(a_small_grid_is_never_told_to_shrink),
        cmocka_unit_test(a_larger_grid_leads_to_a_reference_that_is_still_small),
        cmocka_unit_test(only_the_launches_that_the_reference_drops_are_saved),
        cmocka_unit_test(every_change_has_a_sentence_of_its_own),
        cmocka_unit_test(a_fault_at_full_size_comes_before_speed),
        cmocka_unit_test(an_access_is_coloured_by_what_it_costs_the_part),
        cmocka_unit_test(the_timeline_shows_what_overlaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
