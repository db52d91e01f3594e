// make explain: what it reads, the arithmetic of its pictures, and its advice on a GPU.
#include "tests/unit/unit.h"

#include <stdlib.h>

#include "common/sim/cost/cost.h"
#include "grader/explain/advice.h"
#include "grader/explain/drawing.h"
#include "grader/explain/roof_section.h"
#include "grader/explain/wording.h"

static WarpRequest strided(long long first, long long stride, int size) {
    WarpRequest request = {.size = size};
    for (int lane = 0; lane < WARP_SIZE; lane++)
        request.offsets[lane] = first + lane * stride;
    return request;
}

static void patterns_are_recognised(void **state) {
    (void)state;
    long long sectors[MAX_SECTORS];
    WarpRequest shifted = strided(4, 4, 4), backwards = strided(124, -4, 4),
                column = strided(0, 400, 4), shared = strided(64, 0, 4);
    assert_int_equal(request_sectors(&shifted, sectors), 5);
    assert_int_equal(request_sectors(&backwards, sectors), 4);
    assert_int_equal(request_sectors(&column, sectors), 32);
    assert_true(request_is_contiguous(&shifted) && request_is_contiguous(&backwards));
    assert_false(request_is_contiguous(&column));
    assert_int_equal(request_stride(&shared), 0);
    column.offsets[7] = IDLE_LANE;
    column.offsets[20] = 4;
    assert_int_equal(request_stride(&column), 400);
    assert_int_equal(request_lanes(&column), 31);
}

// A picture that disagreed with the count beside it would teach nothing.
static void pictures_agree_with_the_simulator(void **state) {
    (void)state;
    Rng rng = rng_for(1, "requests");
    for (int round = 0; round < 2000; round++) {
        WarpRequest request = {.size = 1 << rng_int(&rng, 0, 4)};
        uint32_t offsets[WARP_SIZE], lanes = (uint32_t)rng_next(&rng) | (round % 2 ? ~0U : 1U);
        int range = 1 << rng_int(&rng, 0, 9);
        for (int lane = 0; lane < WARP_SIZE; lane++) {
            bool paired = round % 3 == 0 && lane % 2 == 1;
            offsets[lane] =
                paired ? offsets[lane - 1] : (uint32_t)(rng_int(&rng, 0, range) * request.size);
            request.offsets[lane] = lanes >> lane & 1 ? (long long)offsets[lane] : IDLE_LANE;
        }
        long long sectors[MAX_SECTORS];
        assert_int_equal(request_sectors(&request, sectors),
                         cost_in_sectors(offsets, lanes, request.size).transactions);
        BankSchedule schedule;
        request.transactions =
            (int)cost_in_passes(offsets, lanes, request.size, round % 5 == 0).transactions;
        request_schedule(&request, &schedule);
        assert_int_equal(schedule.passes, request.transactions);
    }
}

static void padding_is_offered_only_if_it_helps(void **state) {
    (void)state;
    Padding padding;
    WarpRequest column = strided(0, 128, 4), row = strided(0, 4, 4), wide = strided(0, 128, 16);
    column.transactions = wide.transactions = 32;
    row.transactions = 1;
    assert_true(request_pad(&column, &padding));
    assert_int_equal(padding.period + padding.bytes, 33 * 4);
    assert_int_equal(padding.request.transactions, 1);
    assert_true(request_pad(&wide, &padding));
    assert_int_equal(padding.bytes, 16); // less would misalign a float4
    assert_int_equal(padding.request.transactions, 4);
    assert_false(request_pad(&row, &padding));
}

static bool parses(const char *counts_and_size, const char *last_lane, Counts *counts) {
    Text text = {0};
    text_add(&text,
             "future\tkind\naccess\tk\tstage1/kernel.cu\t7\tglobal-load\ta\x1b\t%s\t0\t0\t0\t0",
             counts_and_size);
    for (int lane = 0; lane < WARP_SIZE - 1; lane++)
        text_add(&text, "\t-");
    text_add(&text, "%s\n", last_lane);
    bool valid = counts_parse(text_of(&text), counts);
    text_free(&text);
    return valid;
}

static void a_damaged_profile_is_refused(void **state) {
    (void)state;
    Counts counts = {0};
    assert_false(parses("1\t1\t4\t1\t1\t1\t1\t4", "", &counts));
    assert_false(parses("1\t1\t4\t1\t1\t1\t1\t4", "\t-", &counts));
    assert_false(parses("1\t1\t4\t1\t1\t1\t1\t4", "\t-8", &counts));
    assert_false(parses("0\t1\t4\t1\t1\t1\t1\t4", "\t8", &counts));
    assert_true(parses("1\t1\t4\t1\t1\t1\t1\t99999", "\t8", &counts));
    assert_int_equal(counts.access_count, 1);
    assert_string_equal(counts.accesses[0].array, "a?");

    Text svg = {0};
    draw_sectors(&svg, &counts.accesses[0].worst, NULL, NULL);
    assert_says(text_of(&svg), "256 bytes wanted, 288 moved");
    text_free(&svg);
    counts_free(&counts);
}

static void numbers_read_well(void **state) {
    (void)state;
    assert_string_equal(phrase_number(1234567).text, "1,234,567");
    assert_string_equal(phrase_number(4.04).text, "4");
    assert_string_equal(phrase_number(0.0833).text, "0.083");
    assert_string_equal(phrase_bytes(131072).text, "131 kB");
    assert_string_equal(phrase_count(1.02, "pass", "passes").text, "1 pass");
}

// A made-up card and a call of 1 ms, whose kernels are given by the tracer's records.
static Analysis timed_analysis(const char *records, Work work) {
    Analysis analysis = analysis_blank(NULL, NULL, NULL);
    analysis.timed.found =
        kernels_parse(records,
                      "ptxas info    : Function properties for _Z5spillv\n"
                      "    24 bytes stack frame, 20 bytes spill stores, 8 bytes\n",
                      &analysis.timed.kernels);
    analysis.timed.row.ms = 1;
    analysis.timed.work = work;
    analysis.timed.device = (Device){.sm_count = 100,
                                     .sm_threads = 2048,
                                     .sm_blocks = 32,
                                     .sm_registers = 65536,
                                     .peak_gflops = 50000,
                                     .copy_gbps = 1000};
    return analysis;
}

static void launches_of_one_kernel_are_one_row(void **state) {
    (void)state;
    Analysis analysis = timed_analysis(
        "kernel\tA\tvoid (anonymous namespace)::f<(char)4>(int*)\t1\t32\t16\t0\t0\t32\t0.25\n"
        "kernel\tB\tg\t8\t256\t32\t0\t0\t8\t0.5\n"
        "kernel\tA\tvoid (anonymous namespace)::f<(char)4>(int*)\t9\t32\t16\t0\t0\t32\t0.5\n",
        (Work){.bytes = 1e8, .flops = 2.5e10});
    const Kernel *slowest = kernels_slowest(&analysis.timed.kernels);
    assert_int_equal(analysis.timed.kernels.count, 2);
    assert_string_equal(slowest->name, "f<(char)4>");
    assert_int_equal(slowest->blocks, 9);
    assert_near(slowest->ms, 0.75);
    assert_near(kernel_occupancy(slowest, &analysis.timed.device), 0.5);
    assert_string_equal(kernel_limit(slowest, &analysis.timed.device), "block size");
    assert_near(timed_roof_share(&analysis.timed), 0.5);

    Text svg = {0};
    draw_roofline(&svg, &analysis.timed);
    assert_says(text_of(&svg), "yours: 25,000 GFLOP/s");
    text_free(&svg);
    analysis_free(&analysis);
}

static void tensor_cores_have_a_roof_of_their_own(void **state) {
    (void)state;
    Work work = {.bytes = 1e8, .flops = 1e11, .precision = PRECISION_FP16};
    Analysis analysis = timed_analysis("kernel\tk\tk()\t9999\t256\t32\t0\t0\t8\t1\n", work);
    assert_near(timed_roof_share(&analysis.timed), 0.1); // a card that the kit does not know
    analysis.timed.device.major = 9;
    assert_near(timed_roof_share(&analysis.timed), 0.125);
    AUTO(advice_free) AdviceList advice = advice_for(&analysis);
    assert_null(strstr(text_of(advice.sentences), "little left to gain"));
    analysis_free(&analysis);

    Result row = {.stage = 11, .part = "hgemm_tiled", .settings = "N=4096 M=4096 K=4096"};
    assert_int_equal(roof_precision_of(&row), stage_numbered(11) ? PRECISION_FP16 : PRECISION_FP32);
}

static void advice_follows_the_launch(void **state) {
    (void)state;
    static const struct {
        const char *symbol, *launch;
        double bytes;
        const char *advice;
    } CASES[] = {
        // blocks, threads, registers, shared, local, resident, ms
        {"_Z5spillv", "9999\t256\t32\t0\t24\t8\t1", 9e8, "None: at 90%"},
        {"_Z5spillv", "9999\t256\t32\t0\t24\t8\t1", 1e8, "spilling 20 bytes"},
        {"_Z5spill", "9999\t256\t32\t0\t24\t8\t1", 1e8, "24 bytes a thread are in local memory"},
        {"k", "9999\t256\t32\t0\t0\t8\t0.1", 1e8, "take only 10% of the time"},
        {"k", "4\t256\t32\t0\t0\t8\t1", 1e8, "Launch more blocks"},
        {"k", "200\t256\t32\t0\t0\t8\t1", 1e8, "fills 25% of the room"},
        {"k", "9999\t256\t201\t0\t0\t1\t1", 1e8, "set by its registers"},
        {"k", "9999\t256\t32\t200000\t0\t1\t1", 1e8, "set by its shared memory"},
        {"k", "9999\t256\t32\t0\t0\t8\t1", 1e8, "any machine with clang"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Phrase record = phrase("kernel\t%s\tk()\t%s\n", CASES[i].symbol, CASES[i].launch);
        Analysis analysis = timed_analysis(record.text, (Work){.bytes = CASES[i].bytes});
        AUTO(advice_free) AdviceList advice = advice_for(&analysis);
        assert_says(text_of(advice.sentences), CASES[i].advice);
        analysis_free(&analysis);
    }
}

static void a_line_of_another_stage_is_named_with_its_folder(void **state) {
    (void)state;
    Analysis analysis = analysis_blank(&(Stage){.number = 5}, NULL, NULL);
    Phrase own = phrase_place(&analysis, &(LineAccess){.file = "stage5/kernel.cu", .line = 7});
    Phrase other = phrase_place(&analysis, &(LineAccess){.file = "stage4/kernel.cu", .line = 55});
    assert_string_equal(own.text, "kernel.cu:7");
    assert_string_equal(other.text, "stage4/kernel.cu:55");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_of_another_stage_is_named_with_its_folder),
        cmocka_unit_test(patterns_are_recognised),
        cmocka_unit_test(pictures_agree_with_the_simulator),
        cmocka_unit_test(padding_is_offered_only_if_it_helps),
        cmocka_unit_test(a_damaged_profile_is_refused),
        cmocka_unit_test(numbers_read_well),
        cmocka_unit_test(launches_of_one_kernel_are_one_row),
        cmocka_unit_test(tensor_cores_have_a_roof_of_their_own),
        cmocka_unit_test(advice_follows_the_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
