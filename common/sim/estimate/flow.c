// Finds the loads whose values steer a kernel: they reach a branch or an address. If such a load
// reads what a skipped block should have written, the trace may not be the true one.
//
// The search ignores the order of instructions, and takes all of a block's shared and local memory
// to be one register. So it may find too much, and never finds too little.
#include <stdlib.h>

#include "common/sim/estimate/code.h"

enum { STEERS = 1, STEERS_TIME = 2, IS_LOADED = 4 };

// Register 0 is not otherwise used, so it stands for shared and local memory.
enum { OWN_MEMORY = 0 };

typedef struct {
    uint8_t *marks; // by register
    bool has_changed;
} Search;

static void mark(Search *search, uint32_t number, unsigned marks) {
    search->has_changed |= (marks & ~search->marks[number]) != 0;
    search->marks[number] |= marks;
}

// Arguments are passed through parameters, which count as the thread's own memory.
static bool may_use_own_memory(const Step *step) {
    if (step_uses_memory(step))
        return step->at->space != PTX_GLOBAL && step->at->space != PTX_CONST;
    return step_is(step, "ld st") && inputs_of(step->at)->pool == POOL_REGISTERS;
}

// A short branch that only chooses between values, as in a maximum, becomes a predicate. It makes
// no difference to the time.
static unsigned marks_of_branch(const Code *code, const Step *branch) {
    enum { MOST_PREDICATED = 7 };
    if (!step_is(branch, "bra") || branch->at->targets[0]->rank <= branch->at->rank)
        return STEERS | STEERS_TIME;
    const Step *target = code->step_of[branch->at->targets[0]->id];
    int skipped = 0;
    for (const Step *step = branch + 1; step < target; step++) {
        skipped += step->kind != STEP_FREE;
        bool is_plain = step->kind <= STEP_COMPUTE || step->kind == STEP_BRANCH;
        if (skipped > MOST_PREDICATED || !is_plain || step->is_division)
            return STEERS | STEERS_TIME;
    }
    return target > branch ? STEERS : STEERS | STEERS_TIME;
}

static void mark_uses(const Code *code, const Step *step, Search *search) {
    const PtxInstruction *at = step->at;
    bool is_jump = step_is(step, "bra brx call ret exit");
    for (int i = 0; is_jump && i < step->input_count; i++)
        mark(search, step->inputs[i], marks_of_branch(code, step));
    if (step_uses_memory(step) && step->address)
        mark(search, step->address, STEERS | STEERS_TIME);
    for (int i = 0; step->kind == STEP_COPY && i < step->input_count; i++)
        mark(search, step->inputs[i], STEERS);
    if (at->guard.type && step_register(code, step, &at->guard))
        mark(search, step_register(code, step, &at->guard), STEERS);
}

// What a result steers, its inputs steer too. And a result of loaded inputs is loaded.
static void spread(Step *step, Search *search) {
    bool is_own = may_use_own_memory(step), writes_own = is_own && !step_is(step, "ld ldmatrix");
    unsigned backward = writes_own ? search->marks[OWN_MEMORY] : 0;
    unsigned forward = is_own ? search->marks[OWN_MEMORY] : 0;
    if (step_uses_memory(step) && step->kind != STEP_STORE &&
        (step->at->space != PTX_SHARED || step->kind == STEP_COPY) && step->at->space != PTX_LOCAL)
        forward |= IS_LOADED;
    for (int i = 0; i < step->output_count; i++)
        backward |= search->marks[step->outputs[i]];
    backward &= STEERS | STEERS_TIME;
    for (int i = 0; i < step->input_count; i++) {
        forward |= search->marks[step->inputs[i]];
        mark(search, step->inputs[i], backward);
    }
    forward &= IS_LOADED;
    for (int i = 0; i < step->output_count; i++)
        mark(search, step->outputs[i], forward);
    if (is_own)
        mark(search, OWN_MEMORY, backward | (writes_own ? forward : 0));
    step->steers = backward & STEERS;
    step->steers_time = backward & STEERS_TIME;
    step->is_steered = step->address && search->marks[step->address] & IS_LOADED;
}

void find_steering(Code *code) {
    Search search = {allocate(code->register_count, 1), true};
    for (uint32_t i = 0; i < code->step_count; i++)
        mark_uses(code, &code->steps[i], &search);
    while (search.has_changed) {
        search.has_changed = false;
        for (uint32_t i = 0; i < code->step_count; i++)
            spread(&code->steps[i], &search);
        for (uint32_t i = code->step_count; i-- > 0;)
            spread(&code->steps[i], &search);
    }
    free(search.marks);
}
