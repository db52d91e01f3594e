// The trace of a block: for each warp, the machine instructions that it would run, and the memory
// that each touches.
#pragma once

#include "common/sim/estimate/code.h"

enum { LINE_BYTES = 128 }; // caches keep lines, each of four sectors

// Lines of local memory have this bit, and so differ from all of global memory's.
#define LOCAL_LINE (UINT32_C(1) << 31)

// One line that a request touches.
typedef struct {
    uint32_t line;
    uint8_t sectors; // a bit for each
    uint8_t lanes;
    uint8_t steps; // for an atomic: the most lanes on one address
} Touch;

typedef struct {
    uint32_t step, instruction; // in its Code
    float weight;               // how many like it this one stands for, where laps were jumped over
    float flops;                // while recording: those since the Op before
    uint32_t first_touch;
    uint16_t touch_count;
    uint16_t passes, ideal_passes; // over the banks of shared memory and L1
    uint16_t ideal_sectors;
    uint8_t kind, space; // a StepKind and a PtxSpace. A spill has the step that it is beside
    uint8_t lanes, size; // how many take part, and the bytes for each
    uint8_t steps;       // an atomic's most lanes on one address, or a match's different values
    bool is_diverged;    // some of the warp's lanes are elsewhere
    bool jumps;          // the next Op is not the next instruction
    bool is_uniform;     // all its lanes have one address
} Op;

typedef struct {
    Op *ops;
    Touch *touches;
    uint32_t count, capacity, touch_count, touch_capacity;
} WarpTrace;

typedef struct {
    uint64_t number;
    uint32_t warp_count;
    double work;     // its Ops, by weight
    double stands;   // for how many of the grid's blocks
    size_t op_count; // the steps that were recorded
    double flops;    // by weight
    WarpTrace warps[PTX_MAX_WARPS];
} BlockTrace;

// record.c. Between these two calls, the engine's hooks pass on what happens in the block. Until
// the end, a trace holds only the landmarks (stretches.h) and the accesses that its warps have met.
void record_begin(Code *of, BlockTrace *trace, uint64_t number, uint32_t warp_count);
void record_step(const Step *step, const PtxEvent *event);
void record_access(const PtxAccess *access);
void record_end(void);

// Makes each of a warp's Ops from `first` on stand for `factor` times as many.
void trace_weigh(WarpTrace *warp, uint32_t first, double factor);
Op *trace_add(WarpTrace *warp, Op op);
void trace_free(BlockTrace *trace);

// requests.c. Adds one request's passes and touches to an Op, which is the warp's last.
void request_describe(const PtxAccess *access, const Step *step, WarpTrace *warp, Op *op);
void request_add_touch(WarpTrace *warp, Op *op, Touch touch);
uint32_t count_different(const uint32_t *values, uint32_t lanes); // among those lanes' values

// translate.c. Replaces a warp's landmarks with all the machine instructions that it would run.
void trace_translate(const Code *code, WarpTrace *warp, uint32_t warp_index);
