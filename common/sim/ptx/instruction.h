// A decoded instruction. Text is read once: running an instruction is one call, of `run`.
//
// A register is a *row*: its value in all 32 lanes, side by side, so that a loop over the lanes
// becomes vector code. A literal is a row too, with the same value 32 times. A predicate is a
// single word with one bit for each lane.
#pragma once

#include "common/sim/ptx/launch.h"
#include "common/sim/ptx/types.h"

// The words after an opcode that change what it does, besides types, spaces and shapes.
// clang-format off
#define PTX_WORDS(X)                                                                               \
    X(rn) X(rz) X(rm) X(rp) X(rna) X(rni) X(rzi) X(rmi) X(rpi) X(ftz) X(sat) X(satfinite) X(relu)  \
    X(approx) X(full) X(NaN) X(xorsign) X(abs) X(lo) X(hi) X(wide) X(cc) X(shiftamt) X(clamp)      \
    X(wrap) X(l) X(r) X(g) X(b) X(a) X(f4e) X(b4e) X(rc8) X(ecl) X(ecr) X(rc16)                    \
    X(eq) X(ne) X(lt) X(le) X(gt) X(ge) X(ls) X(hs) X(equ) X(neu) X(ltu) X(leu) X(gtu) X(geu)      \
    X(num) X(nan) X(finite) X(infinite) X(number) X(notanumber) X(normal) X(subnormal)             \
    X(and) X(or) X(xor) X(add) X(min) X(max) X(inc) X(dec) X(exch) X(cas) X(popc)                  \
    X(volatile) X(relaxed) X(acquire) X(release) X(acq_rel) X(sc) X(cta) X(sys) X(to)              \
    X(sync) X(arrive) X(red) X(aligned) X(up) X(down) X(bfly) X(idx) X(all) X(any) X(uni)          \
    X(ballot) X(trans) X(x1) X(x2) X(x4) X(noinc) X(parity) X(expect_tx) X(cache_hint)             \
    X(1d) X(2d) X(3d) X(a1d) X(a2d) X(cube) X(acube) X(level) X(width) X(height) X(depth)  \
    X(zero)
// clang-format on

#define X(word) WORD_##word,
typedef enum { PTX_WORDS(X) WORD_COUNT } PtxWord;
#undef X

typedef enum { POOL_REGISTERS, POOL_CONSTANTS } PtxPool;

typedef struct {
    uint32_t offset;      // of its row in its pool. Two operands that agree here are one register
    int32_t displacement; // of an address: the 8 in [%rd1+8]
    uint8_t pool;
    uint8_t width; // bytes for each lane: 4 (also for narrower registers) or 8; 0 for a predicate
    PtxType type;  // how this instruction reads or writes it
    bool negated;  // !%p1
} PtxOperand;

// Rows that every function has.
enum {
    ROW_SINK = 0,         // takes results that nobody wants
    ROW_LOCAL_BASE = 256, // the address of this call's local variables
    ROW_CALL_BASE = 512,  // the address of its parameters, and of those that it passes on
    ROW_CARRY = 768,      // a predicate
    ROW_FIRST_FREE = 896,
};

// What `call` passes. The offsets count from ROW_CALL_BASE.
typedef struct {
    const PtxFunction *callee; // NULL if operand 0 holds its address
    PtxParameter result, *arguments;
    uint32_t argument_count;
} PtxCallSite;

enum { MAX_ARGUMENTS = 8 };

typedef struct PtxWarp PtxWarp;

// Runs an instruction in `lanes`, which is never empty.
typedef void PtxRun(PtxWarp *warp, const PtxInstruction *at, uint32_t lanes);

// One lane's result from its inputs, for an instruction that needs nothing else.
typedef uint64_t PtxCompute(const PtxInstruction *at, const uint64_t *in);

struct PtxInstruction {
    PtxRun *run;
    PtxOperand *operands; // the results, then the inputs. A vector is several operands
    uint64_t executed;    // how often a warp has run it. The host may reset this
    PtxOperand guard;     // @%p1; its type is TYPE_none if there is no guard
    uint32_t rank;        // lanes at the lowest rank run first: see rank.c
    uint8_t operand_count, result_count;
    uint8_t counts[MAX_ARGUMENTS]; // the operands in each argument: 4 for {a, b, c, d}
    PtxType types[4];              // in the order written
    uint8_t space, order, scope;   // a PtxSpace, a PtxOrder and a PtxScope
    uint8_t detail;                // whatever its opcode wants to work out only once
    uint16_t m, n, k;              // .m16n8k16
    bool by_columns[2];            // .row or .col, in the order written
    bool is_unsupported, mask_is_activemask;
    uint64_t words[2];
    PtxCompute *compute;
    PtxInstruction **targets; // of a branch
    uint32_t target_count;
    uint32_t id;        // unique in its module
    uint32_t ptx_line;  // in the module's text
    uint32_t host_note; // starts as 0, and is the host's to use
    const PtxCallSite *call;
    const char *name;      // "ld.global.v4.f32"
    const PtxPlace *place; // NULL without -lineinfo
};

_Static_assert(WORD_COUNT <= 128, "PtxInstruction.words has a bit for each word");

static inline bool has_bit(const uint64_t *words, unsigned word) {
    return words[word / 64] >> word % 64 & 1;
}

// HAS(at, ftz) says whether the instruction was written with .ftz.
#define HAS(at, word) has_bit((at)->words, WORD_##word)

// A row of an instruction set's table. `signature` has one letter for each argument:
//
//     0 1 2 3   of the instruction's first, second... type      p   a predicate
//     w         twice as wide as its first type                 u   .u32
//     a         an address in brackets                          l   .u64
//
// Results stand before '='. '*' lets the next argument be a vector. '|' is a second result that may
// be left out, as in %r1|%p1. Arguments after '?' may be left out. So setp's is "p|=00?p".
typedef struct {
    const char *name;
    unsigned kinds; // the kinds that its first type may have; 0 for any
    const char *signature;
    PtxRun *run;                         // NULL to call `compute` for each lane
    PtxCompute *compute;                 //
    bool (*prepare)(PtxInstruction *at); // if not NULL: last checks. False means unsupported
} PtxOpcode;
