// What each PTX instruction is.
#include <string.h>

#include "common/sim/estimate/code.h"

static float flops_of(const Step *step) {
    const PtxInstruction *at = step->at;
    if (step_is(step, "mma wmma.mma"))
        return 2.0F * (float)(at->m * at->n * at->k) / PTX_LANES;
    if (!is_real(at->types[0]) || !step_is(step, "add sub mul fma mad"))
        return 0;
    return (float)((1 + step_is(step, "fma mad")) * (TYPES[at->types[0]].half ? 2 : 1));
}

// Machine instructions can negate an input, and can read a parameter or a constant directly.
static bool is_free(const Step *step) {
    const PtxInstruction *at = step->at;
    if (step_is(step, "ld st"))
        return strstr(at->name, ".param") ||
               (at->space == PTX_CONST && inputs_of(at)->pool == POOL_CONSTANTS);
    if (step_is(step, "cvt"))
        return !is_real(at->types[0]) && !is_real(at->types[1]);
    if (step_is(step, "neg abs"))
        return is_real(at->types[0]);
    return at->is_unsupported || at->types[0] == TYPE_pred || step_is(step, "mov cvta bar.warp");
}

static StepKind kind_of(const Step *step) {
    static const struct {
        const char *names;
        StepKind kind;
    } KINDS[] = {
        {"ld ldu ldmatrix wmma.load", STEP_LOAD},
        {"st stmatrix wmma.store", STEP_STORE},
        {"atom red", STEP_ATOMIC},
        {"cp.async.commit_group", STEP_COMMIT},
        {"cp.async.wait_group cp.async.wait_all mbarrier.test_wait mbarrier.try_wait", STEP_AWAIT},
        {"cp.async.ca cp.async.cg cp.async.bulk", STEP_COPY},
        {"bra brx call ret exit", STEP_BRANCH},
        {"bar barrier", STEP_BARRIER},
        {"membar fence.sc fence.acq_rel", STEP_FENCE},
    };
    if (is_free(step))
        return STEP_FREE;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (step_is(step, KINDS[i].names))
            return KINDS[i].kind;
    return STEP_COMPUTE;
}

static void describe_access(const Code *code, Step *step) {
    const PtxInstruction *at = step->at;
    const PtxOperand *address = inputs_of(at) + (step->kind == STEP_COPY);
    step->address = step_register(code, step, address);
    step->is_matrix = step_is(step, "wmma ldmatrix stmatrix");
    step->skips_l1 = at->order != PTX_WEAK || strstr(at->name, ".cg") || strstr(at->name, ".cv");
    step->counts_lanes = step->kind == STEP_ATOMIC && HAS(at, add) && !is_real(at->types[0]) &&
                         address[1].pool == POOL_CONSTANTS && literal_of(code, &address[1]) == 1;
}

void describe_step(const Code *code, Step *step) {
    step->kind = kind_of(step);
    step->flops = flops_of(step);
    step->is_division = step_is(step, "div rem sqrt rcp");
    step->compares_lanes = step_is(step, "match.any");
    if (step_uses_memory(step))
        describe_access(code, step);
}
