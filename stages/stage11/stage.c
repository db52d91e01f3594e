// Stage 11: three matrix products on tensor cores. Its cases, its tolerance and its technique
// rules.
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "common/half.h"
#include "common/product.h"
#include "common/stage.h"

enum {
    SIDE = 16,
    LONGEST_SIDE = 1 << 19, // so that a grid's y can count tiles of 16 rows
    LEAST_REUSE = 24,       // a warp that loads its own two fragments gets 16
};

static const Knob KNOBS[] = {
    {"N", KNOB_NUMBER, SIDE, LONGEST_SIDE, .fallback = "1024"},
    {"M", KNOB_NUMBER, SIDE, LONGEST_SIDE, .fallback = "N"},
    {"K", KNOB_NUMBER, SIDE, LONGEST_SIDE, .fallback = "N"},
    {0},
};

// clang-format off

#define CHECKS                                                                                     \
    {USE_CHECK, "M=16 N=16 K=16", NULL},                       /* one fragment */                  \
    {USE_CHECK, "M=48 N=80 K=112", NULL},                      /* odd numbers of fragments */      \
    {USE_CHECK, "M=144 N=16 K=48", NULL},                      /* past a tile of 128 rows */       \
    {USE_CHECK, "M=32 N=272 K=32", NULL},                      /* past a tile of 256 columns */    \
    {USE_CHECK, "M=32 N=16 K=4112", "M=32 N=16 K=400"},        /* a pipeline goes round */         \
    {USE_CHECK, "M=2064 N=1552 K=272", "M=272 N=144 K=144"},   /* more tiles than SMs */           \
    {USE_CHECK | USE_TECHNIQUE, "M=128 N=128 K=128", NULL}     /* whole tiles */

// `bench` is USE_BENCH or 0.
#define SIZES(bench)                                                                               \
    {USE_SWEEP, "N=256", "N=16"},                                                                  \
    {USE_SWEEP, "N=512", "N=32"},                                                                  \
    {USE_SWEEP | USE_SCORE | (bench), "N=1024", "N=48"},                                           \
    {USE_SWEEP, "N=1536", GPU_ONLY},                                                               \
    {USE_SWEEP | USE_SCORE | (bench), "N=2048", "N=64"},                                           \
    {USE_SWEEP, "N=3008", GPU_ONLY},                                                               \
    {USE_SWEEP | USE_SCORE | (bench), "N=4096", "N=96"},                                           \
    {USE_SWEEP | (bench), "N=8192", GPU_ONLY}

static const CaseSpec CASES[] = {CHECKS, SIZES(0), {0}};
static const CaseSpec BENCH_CASES[] = {CHECKS, SIZES(USE_BENCH), {0}};

// clang-format on

static void add_input(Problem *problem, Rng *rng, Buffer buffer) {
    buffer.type = ELEMENT_HALF;
    buffer.roll = 1;
    rng_fill_halves(rng, problem_add(problem, buffer), buffer.count, -1, 1);
}

static void setup(const Case *c, Rng *rng, Problem *problem) {
    size_t m = (size_t)case_number(c, "M"), n = (size_t)case_number(c, "N");
    size_t k = (size_t)case_number(c, "K");
    problem_set(problem, "m", (double)m);
    problem_set(problem, "n", (double)n);
    problem_set(problem, "k", (double)k);
    add_input(problem, rng, (Buffer){.name = "a", .count = m * k, .columns = k});
    add_input(problem, rng, (Buffer){.name = "b", .count = k * n, .columns = n});
    Buffer output = {"c", ROLE_OUTPUT, ELEMENT_FLOAT, .count = m * n, .columns = n};
    problem_add(problem, output);
}

// The product of two halves is exact in FP32, so only the additions err. A tensor core cuts off the
// low bits where an ordinary addition would round. So each of the k additions may lose 2^-23 of the
// sum so far, and all in the same direction. But the terms have random signs, so the sum so far
// stays near 1 / sqrt(k) of the sum of their sizes, and on average well under 4 times that. The 8
// is for sums too short to average out.
static double tolerance_for(int k) {
    return 4 * (sqrt(k) + 8) * 0x1p-23;
}

static bool check(const Problem *problem, Rng *rng, Finding *finding) {
    const Buffer *a = problem_buffer(problem, "a"), *b = problem_buffer(problem, "b");
    float *wide_a = halves_to_floats(a->data, a->count);
    float *wide_b = halves_to_floats(b->data, b->count);
    Product product = {.m = (size_t)problem_int(problem, "m"),
                       .n = (size_t)problem_int(problem, "n"),
                       .k = (size_t)problem_int(problem, "k"),
                       .a = wide_a,
                       .b = wide_b,
                       .c = problem_buffer(problem, "c"),
                       .tolerance = tolerance_for(problem_int(problem, "k"))};
    bool right = product_check(product, rng, finding);
    free(wide_a);
    free(wide_b);
    return right;
}

// A warp loads 512 halves for 4096 multiply-adds, so the simulator has far less to do than in FP32.
static Work work(const Case *c) {
    double m = case_number(c, "M"), n = case_number(c, "N"), k = case_number(c, "K");
    return (Work){.bytes = sizeof(uint16_t) * (m * k + k * n) + sizeof(float) * m * n,
                  .flops = 2 * m * n * k,
                  .steps = m * n * k / 4 + m * n,
                  .precision = PRECISION_FP16};
}

static double multiply_adds(const Problem *problem) {
    return (double)problem_int(problem, "m") * problem_int(problem, "n") *
           problem_int(problem, "k");
}

static bool uses_tensor_cores(const Problem *problem, const Traffic *traffic, Text *why) {
    double share = (double)traffic->tensor_multiply_adds / multiply_adds(problem);
    if (share >= 0.75)
        return true;
    text_add(why,
             "Tensor cores do %.0f%% of the multiply-adds; this part needs at least 75%%. "
             "See handouts/stage11.md, \"Technique\".",
             100 * share);
    return false;
}

static bool is_tiled(const Problem *problem, const Traffic *traffic, Text *why) {
    if (!uses_tensor_cores(problem, traffic, why))
        return false;
    double halves_loaded = (double)traffic->global_loads.bytes / sizeof(uint16_t);
    if (halves_loaded * LEAST_REUSE > 2 * multiply_adds(problem))
        text_add(why,
                 "Each half loaded from global memory serves %.1f multiply-adds; a tiled kernel "
                 "needs at least %d, and 128 x 128 tiles give 128.",
                 2 * multiply_adds(problem) / halves_loaded, LEAST_REUSE);
    else if (halves_loaded > 0 && traffic->shared_loads.bytes == 0)
        text_add(why, "Nothing is read from shared memory; this part needs its tiles there.");
    else
        return true;
    text_add(why, " See handouts/stage11.md, \"hgemm_tiled\".");
    return false;
}

static void label(const Case *c, Text *label) {
    text_add(label, "%dx%dx%d", case_number(c, "M"), case_number(c, "N"), case_number(c, "K"));
}

// What kernel.h promises: whole fragments, and matrices that an int can index.
static bool admits(const Case *c, Text *why) {
    static const char *const SHAPES[][3] = {{"b", "N", "K"}, {"c", "M", "N"}, {"a", "K", "M"}};
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++) {
        const char *matrix = SHAPES[i][0], *knob = SHAPES[i][1], *other = SHAPES[i][2];
        int side = case_number(c, knob);
        if (side % SIDE != 0)
            text_add(why, "%s=%d is not valid: it must be a multiple of %d, such as %d", knob, side,
                     SIDE, side - side % SIDE);
        else if ((long long)side * case_number(c, other) > INT_MAX)
            text_add(why, "%s=%d with %s=%d is not valid: matrix %s may have at most %d elements",
                     knob, side, other, case_number(c, other), matrix, INT_MAX);
        else
            continue;
        return false;
    }
    return true;
}

#define PRODUCT .rate = RATE_GFLOPS, .setup = setup, .check = check, .work = work

static const Part PARTS[] = {
    {"hgemm_wmma", CASES, .correct_points = 2, .speed_points = 1, PRODUCT,
     .technique = uses_tensor_cores},
    {"hgemm_tiled", BENCH_CASES, .correct_points = 2, .speed_points = 3, PRODUCT,
     .technique = is_tiled},
    {"hgemm_mma", BENCH_CASES, .correct_points = 0.5, .speed_points = 1.5, .extra_credit = true,
     PRODUCT, .technique = is_tiled, .arch = "sm_80"},
    {0},
};

static const Stage STAGE = {
    .number = 11,
    .title = "Tensor cores",
    .knobs = KNOBS,
    .parts = PARTS,
    .sim_defaults = "N=64",
    .vendor = "cuBLAS",
    .libraries = "",
    .label = label,
    .admits = admits,
    .assignment = "CUDA2",
};

REGISTER_STAGE(STAGE)
