// What a whole grid does to global memory, worked out from a sample of its blocks. One SM's replay
// cannot see that other SMs read the same data, or that an earlier launch left it in the L2.
#pragma once

#include "common/sim/estimate/sample.h"

// A stretch of addresses that some of the kernel's instructions use.
typedef struct {
    uintptr_t start, end;
    bool is_scattered; // its addresses were loaded, so it may reach beyond what the sample shows
    bool is_on_host, has_atomics;

    // Bytes, in the whole grid. `read` and `written` count a sector once for each block.
    double asked, stored, read, written;
    double shared_reads, shared_writes; // the share of a block's that the block before it has too
    double first_written;               // by the leading blocks
    double read_once, written_once;     // each sector counted once

    // When a block first touches a sector: the share of its bytes that it must pay DRAM for, and
    // the chance that it has to wait for DRAM. A block may wait for what another has paid for.
    double pays_read, pays_write, waits;

    // Blocks that read the same part of it leave that in the L1 for each other. A sampled block
    // stands for this many different parts: 1 if all blocks read the same.
    uint32_t parts;
    bool fills_sectors; // a block writes the whole of most sectors that it writes in
    bool is_sparse;     // most sectors are written only in part
} Array;

typedef struct {
    Array *arrays;
    int count;
    Array **of_step;      // by step; NULL if it never touched global memory
    double dram_slowdown; // from mixing reads with writes, and from writing back older data
    double hot_cycles;    // for which atomics keep the busiest line of the L2 busy
    double atomics;       // warps' requests to global memory
} Footprint;

// `wave` is the number of blocks that run at once.
Footprint footprint_of(const Code *code, const Sample *sample, const Card *card, double wave);
void footprint_free(Footprint *footprint);

// ---- l2.c: what is in the L2, from one operation to the next ----

// The grader fills the L2 with other data before each call.
void l2_flush(const Card *card);

// Sets each array's `pays` and `waits` and the slowdown, and notes what the launch leaves behind.
void l2_serve_launch(Footprint *footprint, const Card *card, double blocks, double wave);
void l2_note_write(const void *start, size_t bytes);
