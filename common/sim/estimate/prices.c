// What an Op costs in a replay (replay.h): as it is, or as if a change had been made.
#include <math.h>

#include "common/sim/estimate/replay.h"

Price price_of(const Workload *work, const Op *op, const Instruction *it) {
    Price price = {it->unit, 1 + op->jumps, it->stall, it->busy, it->latency};
    // An access whose predicate is false in every lane still takes its turn at the L1.
    if (op->kind == STEP_FREE && it->kind != STEP_BARRIER && !it->step->is_matrix)
        price.unit = UNIT_L1, price.busy = 1;
    if (op->kind != STEP_COMPUTE)
        return price;
    if (op->steps > 0) // a match goes round once for each different value
        price.busy *= op->steps;
    if (work->change == CHANGE_NOTHING || !change_alters(work, work->change, op, NULL))
        return price;
    // A float does the work of a double, and needs no conversion. A product replaces a division.
    double share = work->change == CHANGE_NO_DIVERGENCE ? (double)op->lanes / PTX_LANES : 0;
    if (work->change == CHANGE_FLOATS && it->unit == UNIT_FP64)
        return (Price){UNIT_FP32, 1, fmin(it->stall, work->card->fma_cycles), 1, 0};
    return (Price){price.unit, share, price.stall * share, price.busy * share,
                   price.latency * share};
}

bool change_drops(const Workload *work, const Op *op, uint32_t index) {
    bool drops = work->change == CHANGE_NO_LOCAL || work->change == CHANGE_NO_BARRIERS ||
                 (work->change == CHANGE_REUSE_LOADS && index * 0x9e3779b1u >> 30);
    return drops && change_alters(work, work->change, op, NULL);
}
