// Which instructions each Change of estimate.h would alter. replay.c and memory_path.c alter them.
#include "common/sim/estimate/replay.h"

enum { MUCH_REUSE = 3 };

static bool is_uncoalesced(const Op *op, const Touch *touches) {
    int sectors = 0;
    for (int i = 0; i < op->touch_count; i++)
        sectors += __builtin_popcount(touches[i].sectors);
    // One more sector than the ideal only means that the request does not start on one.
    return sectors > op->ideal_sectors + 1 || op->touch_count > op->ideal_passes + 1;
}

static bool is_reread(const Workload *workload, const Op *op) {
    const Array *array = workload->footprint->of_step[op->step];
    return op->kind == STEP_LOAD && op->space == PTX_GLOBAL && array &&
           array->asked > MUCH_REUSE * array->read;
}

bool change_alters(const Workload *workload, int change, const Op *op, const Touch *touches) {
    const Step *step = &workload->code->steps[op->step];
    bool is_global = op->space == PTX_GLOBAL, computes = op->kind == STEP_COMPUTE;
    switch (change) {
    case CHANGE_COALESCE:
        return is_global && op->kind != STEP_ATOMIC && !step->is_matrix &&
               is_uncoalesced(op, touches);
    case CHANGE_NO_CONFLICTS:
        return op->space == PTX_SHARED && op->kind != STEP_ATOMIC && op->passes > op->ideal_passes;
    case CHANGE_NO_LOCAL:
        return op->space == PTX_LOCAL;
    case CHANGE_FLOATS:
        return computes && (step->at->types[0] == TYPE_f64 || step->at->types[1] == TYPE_f64);
    case CHANGE_NO_DIVISION:
        return computes && step->is_division;
    case CHANGE_REUSE_GLOBAL:
        return is_reread(workload, op);
    case CHANGE_REUSE_LOADS:
        return is_reread(workload, op) || (op->kind == STEP_LOAD && op->space == PTX_SHARED);
    case CHANGE_WIDE_LOADS:
        return is_global && op->kind == STEP_LOAD && op->size < WIDEST_ACCESS &&
               !is_reread(workload, op);
    case CHANGE_NO_CONTENTION:
        return op->kind == STEP_ATOMIC && (is_global || (op->steps > 1 && !step->counts_lanes));
    case CHANGE_NO_BARRIERS:
        return op->kind == STEP_BARRIER;
    case CHANGE_NO_DIVERGENCE:
        return computes && op->lanes < PTX_LANES;
    default:
        return false;
    }
}
