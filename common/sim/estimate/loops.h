// A kernel's loops, and what must be known to jump over some of their laps (laps.h).
#pragma once

#include "common/sim/estimate/code.h"

enum { MOST_COUNTERS = 48, MOST_TESTS = 8 };

struct Loop {
    uint32_t number;                // in its Code
    uint32_t first_rank, last_rank; // its instructions are those whose ranks lie between these

    // The registers that grow by the same amount on every lap: indices and pointers.
    const PtxOperand *counters[MOST_COUNTERS];
    uint32_t counter_count;

    // The comparisons that can end it, and whose two sides also change steadily.
    const PtxInstruction *tests[MOST_TESTS];
    uint32_t test_count;
    bool has_other_exit; // something else can end it too, such as a value that it loads

    bool polls;    // it reads global memory until another block changes that
    bool moves_on; // and it does not always poll the same address
};

static inline bool loop_holds(const Loop *loop, const PtxInstruction *at) {
    return at->rank >= loop->first_rank && at->rank <= loop->last_rank;
}
