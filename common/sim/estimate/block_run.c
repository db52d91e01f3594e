// The engine's hooks while an estimate is made (block_run.h). A certain fault goes to the engine's
// usual hook, so its message is the usual one.
#include "common/sim/estimate/block_run.h"

#include <math.h>
#include <string.h>

#include "common/sim/compiled/hooks.h"
#include "common/sim/estimate/gaps.h"
#include "common/sim/estimate/loops.h"
#include "common/sim/ptx/warp.h"

enum {
    MOST_OPS = 6 << 20,     // in one block's trace
    MOST_STEPS = 200 << 20, // in one block
    FLOPS_IN_A_STEP = 8, // the simulator does this many of a lane's tensor flops in a step's time
    MOST_WAITS = 64,     // turns in a row that a block may spend polling
};

static BlockRun *run;
static BlockTrace *trace;
static PtxHooks hooks;
static bool is_steered, is_recording;

// The usual hooks name a thread by way of this.
static Warp warps[PTX_MAX_WARPS];
static CompiledBlock host = {.base.warps = warps};

// A message could not name a block that is too far on for its threads to have ids.
static bool is_certain(void) {
    return !is_steered && !run->laps.has_jumped && host.base.first_id;
}

static void doubt(const char *why) {
    run->doubt = run->doubt ? run->doubt : why;
}

static void before_step(const PtxEvent *event) {
    const Step *step = run->code->step_of[event->instruction->id];
    run->spent += step->unit == UNIT_TENSOR ? step->flops / FLOPS_IN_A_STEP : 0;
    is_recording = laps_step(step, event);
    if (is_recording)
        record_step(step, event);
    if (trace->op_count > MOST_OPS)
        ptx_block_pause(event->block);
}

WIDE_LOOPS static uint32_t lanes_inside(const PtxAccess *access, const Region *region) {
    uint64_t start = (uintptr_t)region->start, last = region->usable - access->size;
    uint32_t inside = 0;
    ALL_32(lane) {
        inside |= access->addresses[lane] - start <= last ? PTX_LANE_BITS[lane] : 0;
    }
    return region->usable >= access->size ? inside & access->event.lanes : 0;
}

static void refuse(const PtxAccess *access, uint32_t lane) {
    PtxAccess alone = *access;
    alone.event.lanes = 1u << lane;
    if (is_certain())
        on_access(&alone);
    doubt("goes outside its arrays, perhaps because of blocks that were skipped");
    ptx_abandon(&access->event, lane);
}

static void check_global(const PtxAccess *access) {
    const Step *step = run->code->step_of[access->event.instruction->id];
    bool reads = access->kind != PTX_STORE && access->kind != PTX_ATOMIC_WRITE;
    for (uint32_t left = access->event.lanes; left;) {
        const Region *region = region_near(pointer_from(access->addresses[lowest_lane(left)]));
        uint32_t inside = region ? lanes_inside(access, region) : 0;
        if (!(inside >> lowest_lane(left) & 1))
            refuse(access, lowest_lane(left));
        left &= ~inside;
        if (!reads || !gaps_may_lie_in(region))
            continue;
        is_steered |= step->steers;
        if (gaps_fill(access, inside) && step->steers_time)
            doubt("is steered by values from blocks that were skipped");
    }
}

static void before_access(const PtxAccess *access) {
    if (access->space == PTX_GLOBAL || access->space == PTX_CONST)
        check_global(access);
    if (is_recording)
        record_access(access);
}

// The small cases look for wrong barriers and masks. Here only a wild address matters.
static void at_fault(const PtxFault *fault) {
    bool is_fatal = fault->kind >= PTX_FAULT_NOT_IN_MASK;
    if (fault->kind == PTX_FAULT_UNSUPPORTED || (is_fatal && is_certain()))
        on_fault(fault);
    if (is_fatal)
        doubt("fails, perhaps because of blocks that were skipped");
    if (fault->kind == PTX_FAULT_BOUNDS || fault->kind == PTX_FAULT_MISALIGNED)
        ptx_abandon(&fault->event, lowest_lane(fault->event.lanes));
}

static bool at_call(PtxCall *call) {
    if (is_certain())
        return on_call(call);
    if (strcmp(call->name, "__assertfail") == 0) {
        doubt("fails an assert, perhaps because of blocks that were skipped");
        ptx_abandon(&call->event, lowest_lane(call->event.lanes));
    }
    return strcmp(call->name, "vprintf") == 0 || strcmp(call->name, "free") == 0 || on_call(call);
}

BlockRun block_run_open(Code *code) {
    hooks = (PtxHooks){
        .access = before_access, .texture = on_texture, .call = at_call, .fault = at_fault};
    ptx_launch.hooks = &hooks;
    ptx_launch.reverse_atomics = ptx_launch.reverse_warps = false;
    launch.first_id = WARP_SIZE;
    launch.bounds_only = true;
    return (BlockRun){code, ptx_block_new(&ptx_launch, &host), .most = INFINITY};
}

void block_run_close(BlockRun *closed) {
    ptx_block_free(closed->block);
    this_thread = (Thread){0};
}

static bool waits_for_another_block(void) {
    bool is_polling = false;
    const PtxInstruction *at = ptx_block_waiter(run->block, &is_polling).instruction;
    for (uint32_t i = 0; is_polling && i < run->code->step_count; i++) {
        const Loop *loop = run->code->steps[i].begins;
        if (loop && loop->polls && loop_holds(loop, at))
            return true;
    }
    return false;
}

static BlockEnd run_to_the_end(void) {
    double began = run->spent;
    for (int waits = 0; waits < MOST_WAITS;) {
        uint64_t steps = ptx_launch.clock - ptx_launch.slept;
        PtxState state = ptx_block_run(run->block);
        run->spent += (double)(ptx_launch.clock - ptx_launch.slept - steps);
        if (state == PTX_ENDED || state == PTX_FAULTED)
            return state == PTX_ENDED ? BLOCK_IS_DONE : BLOCK_HAS_FAILED;
        if (state == PTX_PAUSED || run->spent > run->most || run->spent - began > MOST_STEPS)
            return BLOCK_IS_TOO_LONG;
        waits = waits_for_another_block() ? waits + 1 : 0;
    }
    return BLOCK_IS_STUCK;
}

BlockEnd block_run(BlockRun *chosen, uint64_t number, BlockTrace *into) {
    bool has_ids = number < (UINT32_MAX - launch.first_id) / launch.block_ids;
    run = chosen;
    trace = into;
    is_steered = is_recording = false;
    hooks.step = trace ? before_step : NULL;
    host.base.first_id = has_ids ? launch.first_id + (uint32_t)number * launch.block_ids : 0;
    ptx_block_start(run->block, number);
    if (!trace)
        return run_to_the_end();
    bool had_jumped = run->laps.has_jumped;
    record_begin(run->code, trace, number, launch.block_ids / WARP_SIZE);
    run->laps.has_jumped = false;
    laps_begin(&run->laps, run->code, trace);
    BlockEnd end = run_to_the_end();
    laps_end();
    record_end();
    if (run->laps.has_jumped || end != BLOCK_IS_DONE)
        gaps_note_skip();
    run->laps.has_jumped |= had_jumped;
    if (run->laps.has_guessed)
        doubt("has a long loop that its data can end early");
    return end;
}
