// Follows a warp's landmarks through the machine code (stretches.h). At each one, either a stretch
// that the warp has just run still has room for it, or the warp goes on to a stretch that holds it.
// An access then hands its addresses to its own machine instruction.
#include <stdlib.h>

#include "common/sim/estimate/stretches.h"
#include "common/sim/estimate/trace.h"

enum { ALL_SECTORS = 15, SPILL_LINES = 1 << 14 };

// What is left of a step's landmark in the last stretch that held it.
typedef struct {
    const Landmark *mark;
    uint32_t used;
    uint32_t first_op; // of that stretch
    uint32_t tried;    // scratch for fit_of
} Room;

typedef struct {
    const Code *code;
    const Op *next, *end; // of the landmarks
    WarpTrace *warp;
    uint32_t warp_index;
    Stretch *at;
    Room *rooms; // by step
} Walk;

// ---- Running a stretch ----

// Each warp has its own lines of local memory, and one line holds a word for each lane.
static void describe_spill(Walk *walk, const Instruction *it, Op *op) {
    op->first_touch = walk->warp->touch_count;
    for (uint32_t word = it->displacement / 4; word < (it->displacement + it->size + 3) / 4;
         word++) {
        uint32_t line = (walk->warp_index + 1) * SPILL_LINES - 1 - word % SPILL_LINES;
        request_add_touch(walk->warp, op, (Touch){LOCAL_LINE | line, ALL_SECTORS, PTX_LANES, 1});
    }
    op->size = 4;
    op->passes = op->ideal_passes = op->touch_count;
    op->ideal_sectors = 4 * op->touch_count;
}

// An access or a barrier does nothing until its landmark comes, since its predicate may be false.
static Op op_for(Walk *walk, const Instruction *it, const Op *cause) {
    const Code *code = walk->code;
    Op op = {(uint32_t)(it->step - code->steps), (uint32_t)(it - code->instructions), cause->weight,
             .kind = it->kind, .lanes = cause->is_diverged ? cause->lanes : PTX_LANES};
    if (it->space == PTX_LOCAL && it->step->at->space != PTX_LOCAL) {
        op.space = PTX_LOCAL;
        describe_spill(walk, it, &op);
    } else if (kind_uses_memory(it->kind) || it->kind == STEP_BARRIER) {
        op.kind = STEP_FREE;
    } else if (it->kind == STEP_AWAIT && step_is(it->step, "cp.async.wait_group")) {
        op.steps = (uint8_t)literal_of(code, it->step->at->operands); // groups left in flight
    }
    return op;
}

static void run_stretch(Walk *walk, Stretch *stretch, const Op *cause) {
    WarpTrace *warp = walk->warp;
    if (warp->count > 0 && stretch != walk->at + 1)
        warp->ops[warp->count - 1].jumps = true;
    walk->at = stretch;
    for (const Landmark *mark = stretch->landmarks; mark; mark = mark->next_in_stretch)
        walk->rooms[mark->step - walk->code->steps] = (Room){mark, 0, warp->count, 0};
    for (uint32_t i = 0; i < stretch->count; i++)
        trace_add(warp, op_for(walk, &walk->code->instructions[stretch->first + i], cause));
}

// A way that goes back past landmarks adds a lap. A warp whose lanes have parted ran no such lap:
// it is only turning from one side of a branch to the other.
static bool is_plausible(const Way *way, const Op *cause) {
    return way->exists && !(way->goes_back && way->passes_landmark && cause->is_diverged);
}

static void run_way(Walk *walk, Stretch *from, const Stretch *to, const Op *cause) {
    const Way *way = way_between(walk->code, from, to);
    if (is_plausible(way, cause) && way->before)
        run_way(walk, from, way->before, cause);
    run_stretch(walk, (Stretch *)to, cause);
}

// ---- Choosing a stretch ----

// A stretch fits if the coming landmarks fill it. Among those, a longer one fits better. So a loop
// runs in its unrolled form until too few laps are left.
static double fit_of(Walk *walk, const Stretch *stretch) {
    enum { FOR_EACH_MISSING = 1 << 16 };
    const Step *steps = walk->code->steps;
    for (const Landmark *mark = stretch->landmarks; mark; mark = mark->next_in_stretch)
        walk->rooms[mark->step - steps].tried = mark->times;
    const Op *op = walk->next;
    for (; op < walk->end; op++) {
        if (!steps[op->step].landmarks)
            continue;
        if (walk->rooms[op->step].tried == 0)
            break;
        walk->rooms[op->step].tried--;
    }
    double missing = 0;
    for (const Landmark *mark = stretch->landmarks; mark; mark = mark->next_in_stretch) {
        uint32_t *left = &walk->rooms[mark->step - steps].tried;
        missing += mark->is_certain || *left < mark->times ? *left : 0;
        *left = 0;
    }
    return (double)(op - walk->next) - missing * FOR_EACH_MISSING;
}

// A warp does not run a loop again for a step of arithmetic: ptxas has taken that out of the loop.
static bool is_hoisted(const Walk *walk, const Landmark *mark, const Way *way) {
    bool adds_lap = way->exists ? way->goes_back && way->passes_landmark && !mark->places
                                : mark->stretch <= walk->at;
    return adds_lap && !walk->next->is_diverged;
}

// The first of these that differs decides.
typedef struct {
    const Stretch *stretch;
    int nearness; // 2 for a way with no landmark on it, 1 for any other way, 0 for none
    double fit, cost;
} Choice;

static bool is_better(Choice one, Choice other) {
    if (!other.stretch || one.nearness != other.nearness)
        return !other.stretch || one.nearness > other.nearness;
    return one.fit != other.fit ? one.fit > other.fit : one.cost <= other.cost;
}

// NULL if the warp stays where it is.
static const Stretch *choose_stretch(Walk *walk, const Step *step) {
    Choice best = {0};
    for (const Landmark *mark = step->landmarks; mark; mark = mark->next_of_step) {
        const Way *way = way_between(walk->code, walk->at, mark->stretch);
        if (is_hoisted(walk, mark, way))
            continue;
        Choice choice = {
            mark->stretch, is_plausible(way, walk->next) ? 2 - way->passes_landmark : 0,
            step->landmarks->next_of_step ? fit_of(walk, mark->stretch) : 0, way->cost};
        best = is_better(choice, best) ? choice : best;
    }
    return best.stretch;
}

// ---- Landmarks ----

static bool is_full(const Room *room) {
    return !room->mark || room->used == room->mark->times;
}

static void meet(Walk *walk, const Op *met) {
    const Step *step = &walk->code->steps[met->step];
    Room *room = &walk->rooms[met->step];
    if (step->landmarks && is_full(room)) {
        const Stretch *stretch = choose_stretch(walk, step);
        if (stretch)
            run_way(walk, walk->at, stretch, met);
    }
    if (is_full(room)) {
        // Shared accesses may have been joined to others. These two must never be lost.
        if (met->space == PTX_GLOBAL || met->kind == STEP_BARRIER)
            trace_add(walk->warp, *met);
        return;
    }
    const Landmark *mark = room->mark;
    uint32_t time = room->used++;
    uint32_t place = time * mark->place_count / mark->times;
    if (!mark->places || (time > 0 && place == (time - 1) * mark->place_count / mark->times))
        return;
    Op *op = &walk->warp->ops[room->first_op + mark->places[place]];
    Op machine = *op;
    *op = *met;
    op->instruction = machine.instruction;
    op->jumps = machine.jumps;
}

static void run_to_exit(Walk *walk, const Op *cause) {
    const Code *code = walk->code;
    const Stretch *best = NULL;
    for (const Stretch *end = code->stretches; end < code->stretches + code->stretch_count; end++) {
        if (last_of(code, end)->flow != FLOW_EXIT)
            continue;
        if (end == walk->at)
            return;
        const Way *way = way_between(code, walk->at, end);
        if (way->exists && (!best || way->cost + end->count <
                                         way_between(code, walk->at, best)->cost + best->count))
            best = end;
    }
    if (best)
        run_way(walk, walk->at, best, cause);
}

void trace_translate(const Code *code, WarpTrace *warp, uint32_t warp_index) {
    static const Op WHOLE_WARP = {.weight = 1};
    if (code->stretch_count == 0)
        return;
    AUTO_FREE Op *landmarks = warp->ops;
    AUTO_FREE Room *rooms = allocate(code->step_count, sizeof *rooms);
    Walk walk = {code, landmarks, landmarks + warp->count, warp, warp_index, NULL, rooms};
    warp->ops = NULL;
    warp->count = warp->capacity = 0;
    run_stretch(&walk, code->stretches, &WHOLE_WARP);
    for (; walk.next < walk.end; walk.next++)
        meet(&walk, walk.next);
    run_to_exit(&walk, &WHOLE_WARP);
}
