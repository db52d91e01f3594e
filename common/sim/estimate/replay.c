// The SM of replay.h: its warps, blocks and barriers. The warp that can go on soonest always has
// the next turn.
#include "common/sim/estimate/replay.h"

#include <math.h>
#include <stdlib.h>

#include "common/sim/estimate/waves.h"

enum {
    TURN_CYCLES = 16, // a warp runs this long before the others are looked at again
    MOST_GROUPS = 16,
    JUMP_CYCLES = 10, // to fetch the instructions at a jump's target
    READ_CYCLES = 10, // until a slow instruction has read its registers
};

// Real code never issues on every cycle: operands clash in the register file, and code is fetched.
static const double ISSUE_OVERHEAD = 1.12;

typedef struct Slot Slot;

typedef struct {
    const WarpTrace *trace;
    Slot *slot;
    uint32_t next, scheduler;
    double now;     // when it can issue its next Op
    double counted; // its time up to here has been charged to steps
    double loaded;  // when its last load or atomic is done,
    double stored;  // its last store,
    double copied;  // and its last cp.async
    double groups[MOST_GROUPS];
    uint32_t group_count;
    bool is_at_barrier;
    double free[NO_SCOREBOARD + 1];     // when each scoreboard is,
    const Op *users[NO_SCOREBOARD + 1]; // and the Op that keeps it busy until then
} Runner;

// The place of one resident block.
struct Slot {
    Runner *warps;
    uint32_t copy, running, waiting;
    double latest; // of its warps' arrivals at a barrier, or of their ends
    double ended;
};

typedef struct {
    Sm sm;
    Waves waves;
    Runner **heap; // of the warps that can run, soonest first
    int heap_count;
    uint32_t warp_count, started;
    double arrival_cycles, ended;
    double *step_times, plain_time, weighted_time;
} State;

// ---- The heap ----

static void push(State *state, Runner *warp) {
    int at = state->heap_count++;
    for (; at > 0 && state->heap[(at - 1) / 2]->now > warp->now; at = (at - 1) / 2)
        state->heap[at] = state->heap[(at - 1) / 2];
    state->heap[at] = warp;
}

static Runner *pop(State *state) {
    Runner **heap = state->heap, *soonest = heap[0], *last = heap[--state->heap_count];
    int at = 0;
    for (int child = 1; child < state->heap_count; at = child, child = 2 * at + 1) {
        child += child + 1 < state->heap_count && heap[child + 1]->now < heap[child]->now;
        if (heap[child]->now >= last->now)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return soonest;
}

// ---- Blocks and barriers ----

static void start_block(State *state, Slot *slot, double now) {
    if (state->started == state->waves.count)
        return;
    const BlockTrace *block = state->waves.blocks[state->started];
    double start = queue_up(state->sm.queues[QUEUE_BLOCKS], now, state->waves.start_cycles, 1);
    state->waves.starts[state->started] = start;
    *slot = (Slot){slot->warps, state->started++, state->warp_count, .ended = start};
    for (uint32_t i = 0; i < state->warp_count; i++) {
        Runner *warp = &slot->warps[i];
        warp->trace = &block->warps[i];
        warp->slot = slot;
        warp->next = warp->group_count = 0;
        warp->counted = warp->now = start;
        warp->loaded = warp->stored = warp->copied = 0;
        push(state, warp);
    }
}

static void release_if_complete(State *state, Slot *slot) {
    if (slot->waiting == 0 || slot->waiting < slot->running)
        return;
    for (Runner *warp = slot->warps; warp < slot->warps + state->warp_count; warp++) {
        if (!warp->is_at_barrier)
            continue;
        warp->is_at_barrier = false;
        warp->now = slot->latest + state->sm.workload->card->barrier_32_cycles;
        push(state, warp);
    }
    slot->waiting = 0;
}

static void end_warp(State *state, Runner *warp) {
    Slot *slot = warp->slot;
    slot->latest = fmax(slot->latest, warp->now);
    slot->ended = fmax(slot->ended, fmax(warp->now, warp->loaded));
    state->ended = fmax(state->ended, fmax(slot->ended, warp->stored));
    slot->running--;
    release_if_complete(state, slot);
    if (slot->running == 0)
        start_block(state, slot, slot->ended + state->waves.gap_cycles);
}

// ---- Instructions ----

// The warp's time since it was last charged goes to this Op.
static void charge(State *state, Runner *warp, const Op *op, double weight) {
    double time = warp->now - warp->counted;
    warp->counted = warp->now;
    state->step_times[op->step] += time * weight;
    state->plain_time += time;
    state->weighted_time += time * weight;
}

static void occupy(Runner *warp, int scoreboard, const Op *op, double until) {
    if (until > warp->free[scoreboard]) {
        warp->free[scoreboard] = until;
        warp->users[scoreboard] = op;
    }
}

// Queues see it arrive at `turn`, when the warp's turn began.
static Served access_memory(State *state, Runner *warp, const Op *op, double turn, double start) {
    Served served = memory_serve(&state->sm, op, warp->trace->touches + op->first_touch,
                                 warp->slot->copy, turn);
    served.done += start - turn < TURN_CYCLES ? start - turn : TURN_CYCLES;
    warp->now = fmax(warp->now, served.accepted);
    bool has_result =
        op->kind == STEP_LOAD ||
        (op->kind == STEP_ATOMIC && state->sm.workload->code->steps[op->step].output_count > 0);
    double *last = op->kind == STEP_COPY ? &warp->copied
                   : has_result          ? &warp->loaded
                                         : &warp->stored;
    *last = fmax(*last, served.done);
    return served;
}

static void control(State *state, Runner *warp, const Op *op) {
    const Workload *work = state->sm.workload;
    const Card *card = work->card;
    if (op->kind == STEP_FENCE && work->code->steps[op->step].at->scope != PTX_SCOPE_BLOCK)
        warp->now = fmax(warp->now, warp->stored) + card->fence_cycles;
    else if (op->kind == STEP_COMMIT)
        warp->groups[warp->group_count++ % MOST_GROUPS] = warp->copied;
    else if (op->kind == STEP_AWAIT && op->steps == 0)
        warp->now = fmax(warp->now, warp->copied);
    else if (op->kind == STEP_AWAIT && op->steps < warp->group_count && op->steps < MOST_GROUPS)
        warp->now =
            fmax(warp->now, warp->groups[(warp->group_count - 1 - op->steps) % MOST_GROUPS]);
}

// Returns when it is issued.
static double issue(State *state, Runner *warp, const Op *op, const Instruction *it, double turn) {
    const Workload *work = state->sm.workload;
    Price price = price_of(work, op, it);
    double start = warp->now;
    if (work->change != CHANGE_NO_QUEUES) {
        Queue(*queues)[SCHEDULERS] = state->sm.queues;
        Queue *unit = &queues[price.unit][price.unit == UNIT_L1 ? 0 : warp->scheduler];
        start = fmax(start, queue_up(&queues[QUEUE_ISSUE][warp->scheduler], turn,
                                     price.slots * ISSUE_OVERHEAD, op->weight));
        if (price.busy > 0)
            start = fmax(start, queue_up(unit, turn, price.busy, op->weight));
    }
    warp->now = start + price.stall + (op->jumps ? JUMP_CYCLES : 0);
    Served served = {.read = start, .done = start + price.latency};
    if (kind_uses_memory(op->kind))
        served = access_memory(state, warp, op, turn, start);
    else if (op->kind != STEP_COMPUTE)
        control(state, warp, op);
    occupy(warp, it->sets, op, served.done);
    occupy(warp, it->holds, op, fmax(start, served.read) + READ_CYCLES);
    charge(state, warp, op, op->weight);
    return start;
}

// Time that is spent waiting for an input is charged to the Op that makes it.
static void wait_for_inputs(State *state, Runner *warp, const Op *op, const Instruction *it) {
    const Op *slowest = NULL;
    for (unsigned waits = it->waits; waits; waits &= waits - 1) {
        int scoreboard = __builtin_ctz(waits);
        if (warp->free[scoreboard] > warp->now) {
            warp->now = warp->free[scoreboard];
            slowest = warp->users[scoreboard];
        }
    }
    if (slowest)
        charge(state, warp, slowest, op->weight);
}

// A barrier that names a number of threads is taken to cost only its own time.
static bool arrives(State *state, Runner *warp, const Op *op) {
    const PtxInstruction *at = state->sm.workload->code->steps[op->step].at;
    if (op->kind != STEP_BARRIER || at->operand_count > 1 + 2 * at->result_count)
        return false;
    warp->is_at_barrier = true;
    double queued = warp->slot->latest + (warp->slot->waiting++ ? state->arrival_cycles : 0);
    warp->slot->latest = fmax(queued, warp->now);
    release_if_complete(state, warp->slot);
    return true;
}

static void take_turn(State *state, Runner *warp) {
    const WarpTrace *trace = warp->trace;
    double turn = warp->now, ends = turn + TURN_CYCLES;
    if (warp->next > 0 && warp->counted < turn) {
        const Op *barrier = &trace->ops[warp->next - 1];
        charge(state, warp, barrier, barrier->weight);
    }
    for (bool is_first = true; warp->next < trace->count; is_first = false) {
        uint32_t index = warp->next;
        const Op *op = &trace->ops[index];
        const Instruction *it = &state->sm.workload->code->instructions[op->instruction];
        wait_for_inputs(state, warp, op, it);
        if (warp->now > ends) {
            push(state, warp);
            return;
        }
        warp->next++;
        if (change_drops(state->sm.workload, op, index))
            continue;
        double start = issue(state, warp, op, it, turn);
        ends = is_first ? start + TURN_CYCLES : ends;
        if (arrives(state, warp, op))
            return;
    }
    end_warp(state, warp);
}

// ---- The whole replay ----

// A barrier counts its warps one at a time. So it is slower for a large block, but only if they all
// arrive at once, as they do in the card's benchmark.
static double arrival_cycles(const Card *card, uint32_t warps) {
    double together = between(warps, (double[]){1, 4, 8, 16, 32},
                              (double[]){card->barrier_32_cycles, card->barrier_128_cycles,
                                         card->barrier_256_cycles, card->barrier_512_cycles,
                                         card->barrier_1024_cycles},
                              5);
    return (together - card->barrier_32_cycles) / fmax(1, warps - 1);
}

static void run(State *state) {
    int resident = state->sm.workload->resident;
    AUTO_FREE Slot *slots = allocate(resident, sizeof *slots);
    AUTO_FREE Runner *warps = allocate((size_t)resident * state->warp_count, sizeof *warps);
    AUTO_FREE Runner **heap = allocate((size_t)resident * state->warp_count + 1, sizeof(Runner *));
    state->heap = heap;
    for (uint32_t i = 0; i < resident * state->warp_count; i++)
        warps[i].scheduler = i % SCHEDULERS;
    for (int i = 0; i < resident; i++) {
        slots[i].warps = warps + (size_t)i * state->warp_count;
        start_block(state, &slots[i], 0);
    }
    while (state->heap_count > 0)
        take_turn(state, pop(state));
    state->heap = NULL;
}

static Replay sum_up(const State *state) {
    const Workload *work = state->sm.workload;
    double stretch = state->weighted_time / state->plain_time;
    double to_grid = work->blocks / state->waves.count * state->waves.correction;
    double to_sm = to_grid / work->card->sm_count;
    Replay result = {.cycles = waves_total(&state->waves, state->ended) * stretch,
                     .shared_atomics = state->sm.shared_atomics * to_sm,
                     .dram_bytes = state->sm.dram_bytes * to_grid,
                     .l2_bytes = state->sm.l2_bytes * to_grid,
                     .step_shares = state->step_times};
    for (int i = 0; i < RESOURCE_COUNT; i++) {
        bool is_each_schedulers = i < UNIT_L1 || i == QUEUE_ISSUE;
        bool is_the_cards = i == QUEUE_L2 || i == QUEUE_DRAM || i == QUEUE_ATOMICS;
        for (int j = 0; j < SCHEDULERS; j++)
            result.busy[i] += state->sm.queues[i][j].busy / (is_each_schedulers ? SCHEDULERS : 1);
        result.busy[i] *= is_the_cards ? to_grid * state->sm.share : to_sm;
        result.cycles = fmax(result.cycles, result.busy[i]);
    }
    for (uint32_t i = 0; i < work->code->step_count; i++)
        result.step_shares[i] /= state->weighted_time;
    return result;
}

Replay replay(const Workload *work) {
    const Card *card = work->card;
    State state = {.waves = waves_plan(work),
                   .warp_count = work->sample->blocks[0].warp_count,
                   .step_times = allocate(work->code->step_count, sizeof(double))};
    state.arrival_cycles = arrival_cycles(card, state.warp_count);
    double share = state.waves.on_sm / work->blocks;
    state.sm = (Sm){work, .share = share, .l1 = cache_new(work->l1_bytes),
                    .l2 = cache_new(card->l2_unshared_bytes * fmin(share, 0.1))};
    run(&state);
    Replay result = sum_up(&state);
    cache_free(&state.sm.l1);
    cache_free(&state.sm.l2);
    waves_free(&state.waves);
    return result;
}
