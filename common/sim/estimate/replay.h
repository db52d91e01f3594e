// Replays traces on one SM, the busiest, and so finds how long a launch takes. Times are in cycles.
//
// Each resource is a queue that serves one request at a time. The SM has its own schedulers, units
// and L1, and a fair share of the card's L2 and DRAM. A warp issues its instructions in order, and
// waits for its scoreboards and at barriers. When a block ends, the next one takes its place.
#pragma once

#include "common/sim/estimate/arrays.h"
#include "common/sim/estimate/cache.h"
#include "common/sim/estimate/instructions.h"

// The first are the Units, which each scheduler has for itself, except for the L1.
typedef enum {
    QUEUE_ISSUE = UNIT_COUNT,
    QUEUE_FROM_L2, // the SM's own link, in each direction
    QUEUE_TO_L2,
    QUEUE_L2,
    QUEUE_IN_FLIGHT, // an SM can wait for only so many bytes at once
    QUEUE_DRAM,
    QUEUE_ATOMICS,
    QUEUE_BLOCKS,
    RESOURCE_COUNT
} Resource;

// Besides the Changes of estimate.h.
enum { CHANGE_NOTHING = CHANGE_COUNT, CHANGE_NO_QUEUES };

typedef struct {
    const Card *card;
    const Code *code;
    const Sample *sample;
    const Footprint *footprint;
    double blocks;
    int resident; // blocks that an SM holds
    double l1_bytes;
    int change;
} Workload;

typedef struct {
    double cycles;
    double busy[RESOURCE_COUNT]; // on an average SM
    double shared_atomics;       // the part of the L1's time that went to them
    double dram_bytes, l2_bytes; // in the whole grid
    double *step_shares;         // of the time, by step. The caller frees it
} Replay;

Replay replay(const Workload *workload);

// ---- Between replay.c, prices.c and memory_path.c ----

// What one warp's instruction costs, in cycles.
typedef struct {
    Unit unit;
    double slots; // of its scheduler, which issues one instruction a cycle
    double stall, busy, latency;
} Price;

Price price_of(const Workload *work, const Op *op, const Instruction *it);

// Whether the change that is being tried removes this Op, which is a warp's `index`th.
bool change_drops(const Workload *work, const Op *op, uint32_t index);

typedef struct {
    double free; // when it will have served all that it has been given
    double busy; // by weight
} Queue;

typedef struct {
    const Workload *workload;
    Queue queues[RESOURCE_COUNT][SCHEDULERS];
    double share; // of the card's L2 and DRAM
    Cache l1, l2;
    double shared_atomics, dram_bytes, l2_bytes, dram_cycles;
    uint64_t random;
} Sm;

// A request that arrives at `now` and needs `cycles`. Returns when its service starts.
static inline double queue_up(Queue *queue, double now, double cycles, double weight) {
    double start = queue->free > now ? queue->free : now;
    queue->free = start + cycles;
    queue->busy += cycles * weight;
    return start;
}

typedef struct {
    double accepted; // when the warp may go on
    double done;     // when a result is ready
    double read;     // when its registers have been read
} Served;

// `copy` tells apart the blocks that are replayed from one trace.
Served memory_serve(Sm *sm, const Op *op, const Touch *touches, uint32_t copy, double now);

// Whether a change alters an Op. Only the changes that belong to instructions do.
bool change_alters(const Workload *workload, int change, const Op *op, const Touch *touches);
