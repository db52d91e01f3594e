// Finds each loop (loops.h), its counters and the tests that end it. A branch to a lower rank
// closes a loop: see ptx/rank.c.
#include "common/sim/estimate/loops.h"

#include <stdlib.h>

enum { DEEPEST_SEARCH = 12 };

// How a register's value changes from one lap to the next.
typedef enum { GROWTH_UNKNOWN, GROWTH_NONE, GROWTH_STEADY, GROWTH_OTHER } Growth;

// One loop under study. The arrays are by register, and count only the loop's own instructions.
typedef struct {
    const Code *code;
    Loop *loop;
    Step *first, *end; // of its function
    uint32_t *writes;
    const Step **writers;
    uint8_t *growths;
} Study;

static Growth growth_of(Study *study, uint32_t number, int depth);

// Whether `number` is `counter` plus an amount that never changes.
static bool follows(Study *study, uint32_t number, uint32_t counter, int depth) {
    const Step *step = study->writers[number];
    if (study->writes[number] != 1 || depth > DEEPEST_SEARCH || step->at->guard.type ||
        !step_is(step, "add sub mov cvt") || is_real(step->at->types[0]))
        return false;
    int followers = 0;
    for (int i = 0; i < step->input_count; i++) {
        uint32_t input = step->inputs[i];
        if (input == counter || follows(study, input, counter, depth + 1))
            followers++;
        else if (growth_of(study, input, depth + 1) != GROWTH_NONE)
            return false;
    }
    return followers == 1;
}

static bool is_counter(Study *study, uint32_t number, int depth) {
    return study->code->registers[number].writes > 1 && follows(study, number, number, depth);
}

static Growth growth_of_result(Study *study, const Step *step, int depth) {
    int steady = 0;
    for (int i = 0; i < step->input_count; i++) {
        Growth growth = growth_of(study, step->inputs[i], depth + 1);
        if (growth == GROWTH_OTHER)
            return GROWTH_OTHER;
        steady += growth == GROWTH_STEADY;
    }
    if (step_uses_memory(step))
        return GROWTH_OTHER;
    if (steady == 0)
        return GROWTH_NONE;
    bool is_linear = step_is(step, "add sub mov cvt cvta mad.lo") ||
                     (steady == 1 && step_is(step, "shl mul.lo mul.wide"));
    return is_linear && !is_real(step->at->types[0]) ? GROWTH_STEADY : GROWTH_OTHER;
}

static Growth growth_of(Study *study, uint32_t number, int depth) {
    if (study->writes[number] == 0)
        return GROWTH_NONE;
    if (study->writes[number] > 1 || depth > DEEPEST_SEARCH)
        return GROWTH_OTHER;
    if (study->growths[number] == GROWTH_UNKNOWN) {
        study->growths[number] = GROWTH_OTHER; // if the search comes round to it again
        study->growths[number] = is_counter(study, number, depth)
                                     ? GROWTH_STEADY
                                     : growth_of_result(study, study->writers[number], depth);
    }
    return study->growths[number];
}

// Adds the comparisons that a predicate is made from.
static void add_tests(Study *study, uint32_t predicate, int depth) {
    Loop *loop = study->loop;
    const Step *step = study->writers[predicate];
    if (growth_of(study, predicate, 0) == GROWTH_NONE)
        return;
    bool is_known = study->writes[predicate] == 1 && depth < DEEPEST_SEARCH;
    if (is_known && step->at->types[0] == TYPE_pred) {
        for (int i = 0; i < step->input_count; i++)
            add_tests(study, step->inputs[i], depth + 1);
        return;
    }
    is_known = is_known && step_is(step, "setp") && !is_real(step->at->types[0]) &&
               loop->test_count < MOST_TESTS;
    for (int i = 0; is_known && i < step->input_count; i++)
        is_known = growth_of(study, step->inputs[i], 0) != GROWTH_OTHER;
    if (is_known)
        loop->tests[loop->test_count++] = step->at;
    else
        loop->has_other_exit = true;
}

static bool can_leave(const Loop *loop, const PtxInstruction *at) {
    return at->guard.type && at->target_count &&
           (!loop_holds(loop, at->targets[0]) || !loop_holds(loop, at + 1));
}

static bool is_poll(const Step *step) {
    return step->steers && step->at->order != PTX_WEAK && step->at->space != PTX_SHARED &&
           (step->kind == STEP_LOAD || (step->kind == STEP_ATOMIC && !HAS(step->at, cas)));
}

static void study_step(Study *study, const Step *step) {
    Loop *loop = study->loop;
    if (can_leave(loop, step->at))
        add_tests(study, step_register(study->code, step, &step->at->guard), 0);
    uint32_t result = step->output_count == 1 ? step->outputs[0] : 0;
    if (result && loop->counter_count < MOST_COUNTERS && is_counter(study, result, 0))
        loop->counters[loop->counter_count++] = study->code->registers[result].operand;
    if (is_poll(step)) {
        loop->polls = true;
        loop->moves_on |= step->address && growth_of(study, step->address, 0) != GROWTH_NONE;
    }
}

static void study_loop(Study *study) {
    Loop *loop = study->loop;
    for (const Step *step = study->first; step < study->end; step++) {
        if (!loop_holds(loop, step->at))
            continue;
        for (int i = 0; i < step->output_count; i++) {
            study->writes[step->outputs[i]]++;
            study->writers[step->outputs[i]] = step;
        }
    }
    for (const Step *step = study->first; step < study->end; step++)
        if (loop_holds(loop, step->at))
            study_step(study, step);
    loop->polls &= loop->has_other_exit;
}

static void find_heads(Code *code) {
    for (Step *step = code->steps; step < code->steps + code->step_count; step++) {
        const PtxInstruction *at = step->at;
        // nvcc may also reach a loop's head by running on from the instruction before it.
        const PtxInstruction *next = at->target_count ? at->targets[0] : at;
        if (!step_is(step, "ret exit trap") && (!at->target_count || at->guard.type) &&
            at[1].rank <= at->rank)
            next = at + 1;
        else if (!at->target_count || next->rank > at->rank)
            continue;
        Step *head = code->step_of[next->id];
        if (!head->begins) {
            head->begins = allocate(1, sizeof(Loop));
            *head->begins = (Loop){.number = code->loop_count++, .first_rank = next->rank};
        }
        step->closes = head->begins;
        if (at->rank > head->begins->last_rank)
            head->begins->last_rank = at->rank;
    }
}

void find_loops(Code *code) {
    find_heads(code);
    Step *end = code->steps + code->step_count;
    for (Step *head = code->steps; head < end; head++) {
        if (!head->begins)
            continue;
        AUTO_FREE uint32_t *writes = allocate(code->register_count, sizeof *writes);
        AUTO_FREE const Step **writers = allocate(code->register_count, sizeof(Step *));
        AUTO_FREE uint8_t *growths = allocate(code->register_count, 1);
        Study study = {code, head->begins, head, head + 1, writes, writers, growths};
        while (study.first->at->rank != 0)
            study.first--;
        while (study.end < end && study.end->at->rank != 0)
            study.end++;
        study_loop(&study);
    }
}
