// Cuts the machine code into stretches, and finds the ways between them (stretches.h).
#include "common/sim/estimate/stretches.h"

#include <stdlib.h>

// What a way is charged, beside its instructions. A call without landmarks is a division's slow
// path, which few values take.
enum { FOR_A_CALL = 500, FOR_A_LANDMARK = 2000 };

void find_stretches(Code *code) {
    uint32_t count = code->instruction_count;
    AUTO_FREE bool *begins = allocate(count + 1, sizeof *begins);
    begins[0] = true;
    for (uint32_t i = 0; i < count; i++) {
        const Instruction *instruction = &code->instructions[i];
        begins[i + 1] |= instruction->flow != FLOW_ON;
        if ((instruction->flow == FLOW_JUMP || instruction->flow == FLOW_CALL) &&
            instruction->target < count)
            begins[instruction->target] = true;
    }
    for (uint32_t i = 0; i < count; i++)
        code->stretch_count += begins[i];
    code->stretches = allocate(code->stretch_count + 1, sizeof(Stretch));
    for (uint32_t i = 0, made = 0; i < count; i++) {
        if (begins[i])
            code->stretches[made++].first = i;
        code->stretches[made - 1].count++;
    }
}

static int by_first(const void *index, const void *stretch) {
    return (int)*(const uint32_t *)index - (int)((const Stretch *)stretch)->first;
}

static bool has_certain_landmark(const Stretch *stretch) {
    for (const Landmark *mark = stretch->landmarks; mark; mark = mark->next_in_stretch)
        if (mark->is_certain)
            return true;
    return false;
}

typedef struct {
    const Code *code;
    Way *ways;
    bool *is_waiting; // its way has changed, so the ways beyond it must be tried again
} Search;

static void try_step(Search *search, const Stretch *from, Way way, const Stretch *to) {
    if (!to || to == search->code->stretches + search->code->stretch_count)
        return;
    way.goes_back |= to <= from;
    Way *known = &search->ways[to - search->code->stretches];
    if (known->exists && known->cost <= way.cost)
        return;
    *known = way;
    search->is_waiting[to - search->code->stretches] = !has_certain_landmark(to);
}

static void try_exits(Search *search, const Stretch *from, Way way) {
    const Code *code = search->code;
    const Instruction *last = last_of(code, from);
    Way jump = way;
    jump.has_called |= last->flow == FLOW_CALL;
    if (last->flow == FLOW_JUMP || last->flow == FLOW_CALL)
        try_step(
            search, from, jump,
            bsearch(&last->target, code->stretches, code->stretch_count, sizeof *from, by_first));
    way.cost += last->flow == FLOW_CALL ? FOR_A_CALL : 0;
    if (last->flow == FLOW_ON || last->flow == FLOW_CALL || last->is_guarded)
        try_step(search, from, way, from + 1);
    // Only a way that began inside a function may return from it, and it could return to any call.
    for (uint32_t i = 0; last->flow == FLOW_RETURN && !way.has_called && i < code->stretch_count;
         i++)
        if (last_of(code, &code->stretches[i])->flow == FLOW_CALL)
            try_step(search, from, way, &code->stretches[i + 1]);
}

static Way *ways_from(const Code *code, const Stretch *from) {
    AUTO_FREE bool *is_waiting = allocate(code->stretch_count, sizeof *is_waiting);
    Search search = {code, allocate(code->stretch_count, sizeof(Way)), is_waiting};
    try_exits(&search, from, (Way){.exists = true});
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = 0; i < code->stretch_count; i++) {
            const Stretch *through = &code->stretches[i];
            if (!is_waiting[i] || through == from)
                continue;
            is_waiting[i] = false;
            has_changed = true;
            Way way = search.ways[i];
            way.before = through;
            way.passes_landmark |= through->landmarks != NULL;
            way.cost += through->count + (through->landmarks ? FOR_A_LANDMARK : 0);
            try_exits(&search, through, way);
        }
    }
    return search.ways;
}

const Way *way_between(const Code *code, Stretch *from, const Stretch *to) {
    if (!from->ways)
        from->ways = ways_from(code, from);
    return &from->ways[to - code->stretches];
}
