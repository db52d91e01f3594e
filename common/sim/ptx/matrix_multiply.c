// mma and wmma.mma: D = A * B + C on a tensor core.
//
// Integer and f64 results are a GPU's exactly. The others are summed in double and rounded once. A
// GPU drops low bits as it adds, so its last bits differ: tests/ptx/forms.txt says by how much.
#include <math.h>

#include "common/sim/ptx/fragment.h"
#include "common/sim/ptx/opcodes.h"
#include "common/sim/ptx/rounding.h"

typedef struct {
    PtxFragment d, a, b, c;
} Product;

// The types are written in the order D, A, B, C. For f16 inputs, wmma names only D and C.
static Product product_of(const PtxInstruction *at) {
    bool names_inputs = at->types[2] != TYPE_none;
    const PtxOperand *a = inputs_of(at), *b = a + at->counts[1], *c = b + at->counts[2];
    return (Product){
        ptx_fragment(at, MATRIX_C, at->types[0], at->operands, at->counts[0]),
        ptx_fragment(at, MATRIX_A, names_inputs ? at->types[1] : TYPE_f16, a, at->counts[1]),
        ptx_fragment(at, MATRIX_B, names_inputs ? at->types[2] : TYPE_f16, b, at->counts[2]),
        ptx_fragment(at, MATRIX_C, at->types[names_inputs ? 3 : 1], c, at->counts[3]),
    };
}

// A product widens hundreds of halves, so they are looked up.
static const float *half_values(void) {
    static float values[UINT16_MAX + 1];
    static bool is_filled;
    for (uint32_t bits = 0; !is_filled && bits <= UINT16_MAX; bits++)
        values[bits] = (float)ptx_widen(bits, TYPE_f16);
    is_filled = true;
    return values;
}

// A double also holds every integer sum exactly.
static void read_numbers(const PtxWarp *warp, const PtxFragment *fragment, double *numbers) {
    uint64_t bits[MAX_MATRIX_ELEMENTS];
    ptx_fragment_read(warp, fragment, bits);
    const float *halves = half_values();
    PtxType type = fragment->type;
    for (int i = 0; i < fragment->rows * fragment->columns; i++)
        numbers[i] = type == TYPE_f16   ? halves[(uint16_t)bits[i]]
                     : type == TYPE_f32 ? float_from(bits[i])
                     : is_real(type)    ? ptx_widen(bits[i], type)
                                        : (double)(int64_t)as_type(bits[i], type);
}

static uint64_t result_bits(const PtxInstruction *at, double sum) {
    if (at->types[0] == TYPE_f32 && !isnan(sum))
        return float_bits((float)sum);
    if (is_real(at->types[0]))
        return ptx_round(sum, at->types[0], ROUND_NEAREST);
    if (HAS(at, satfinite) || !(fabs(sum) < 0x1p62))
        sum = fmin(fmax(sum, INT32_MIN), INT32_MAX);
    return (uint64_t)(int64_t)sum;
}

FUSED_LOOPS static void accumulate(int m, int n, int k, const double *a, const double *b,
                                   double *restrict c) {
    // NOLINTBEGIN(clang-analyzer-core.*): read_numbers has filled all three
    for (int row = 0; row < m; row++)
        for (int i = 0; i < k; i++)
            for (int column = 0; column < n; column++)
                c[row * n + column] = fma(a[row * k + i], b[i * n + column], c[row * n + column]);
    // NOLINTEND(clang-analyzer-core.*)
}

static void run_multiply(PtxWarp *warp, const PtxInstruction *at, uint32_t lanes) {
    if (!ptx_gather(warp, at, lanes))
        return;
    Product product = product_of(at);
    double a[MAX_MATRIX_ELEMENTS], b[MAX_MATRIX_ELEMENTS], c[MAX_MATRIX_ELEMENTS];
    uint64_t d[MAX_MATRIX_ELEMENTS];
    read_numbers(warp, &product.a, a);
    read_numbers(warp, &product.b, b);
    read_numbers(warp, &product.c, c);
    accumulate(at->m, at->n, at->k, a, b, c);
    warp->block->launch->multiply_adds += (uint64_t)at->m * at->n * at->k;
    for (int i = 0; i < at->m * at->n; i++)
        d[i] = result_bits(at, c[i]); // NOLINT(clang-analyzer-core.CallAndMessage): as above
    ptx_fragment_write(warp, &product.d, d);
}

// Volta's m8n8k4 on f16 has other layouts. It fails here because a line of its A is too short.
static bool prepare(PtxInstruction *at) {
    Product product = product_of(at);
    return ptx_fragment_is_valid(&product.d) && ptx_fragment_is_valid(&product.a) &&
           ptx_fragment_is_valid(&product.b) && ptx_fragment_is_valid(&product.c) &&
           ptx_rounding_of(at) == ROUND_NEAREST;
}

const PtxOpcode PTX_MATRIX_SUMS[] = {
    {"mma", KIND_NUMBER, "*l=*l*l*l", .run = run_multiply, .prepare = prepare},
    {"wmma.mma", KIND_NUMBER, "*l=*l*l*l", .run = run_multiply, .prepare = prepare},
    {0},
};
