// Decides how much of each launch to run, and keeps track of what can still be trusted (session.h).
#include "common/sim/estimate/session.h"

#include <math.h>
#include <stdlib.h>

#include "common/sim/compiled/engine.h"
#include "common/sim/compiled/hooks.h"
#include "common/sim/estimate/gaps.h"
#include "common/sim/estimate/launch_time.h"
#include "common/sim/estimate/ledger.h"
#include "common/sim/estimate/occupancy.h"
#include "common/sim/runtime/allocations.h"
#include "common/sim/runtime/calls.h"
#include "common/sim/runtime/device.h"
#include "common/worker/machine.h"

// These count warps' instructions. The simulator traces about ten million a second.
static const double ALWAYS_WHOLE = 200e3, TRACED_FOR_A_LAUNCH = 4e6, TRACED_FOR_A_CALL = 8e6;
static const double LEAST_FOR_A_LAUNCH = 100e3; // what its fixed costs amount to

enum {
    REMEMBERED = 64,
    MOST_LAUNCHES = 4 << 20,
    STEERING_BYTES = 4096, // a host that reads no more than this is reading a count or a flag
};

// A launch that was timed. Once the budget is spent, later launches like it are not run.
typedef struct {
    const Kernel *kernel;
    double threads;
    LaunchEstimate estimate;
} Precedent;

static struct {
    Card card;
    SessionPlan plan;
    SessionFindings findings;
    Ledger ledger;
    uint64_t launches;
    double traced, cost_if_whole;
    int kept;            // allocations and streams that were made, less those that were freed
    Place host_has_read; // where it was given a count that skipped blocks would have changed
    Precedent precedents[REMEMBERED];
    size_t precedent_count;
} session;

// ---- What the card accepts ----

static int blocks_per_sm(const Kernel *kernel, int threads, size_t shared_bytes) {
    size_t fixed = kernel->function ? kernel->function->shared_bytes : 0;
    return occupancy_of(&session.card, threads, kernel->usage.registers, shared_bytes + fixed)
        .blocks;
}

static cudaError_t check_fit(const Kernel *kernel, const SimShape *shape, Place at) {
    const Card *card = &session.card;
    int threads = (int)(shape->block.x * shape->block.y * shape->block.z), most = threads;
    if (blocks_per_sm(kernel, threads, shape->shared_bytes) > 0)
        return cudaSuccess;
    if (occupancy_of(card, threads, kernel->usage.registers, 0).blocks > 0)
        return launch_fails(cudaErrorInvalidValue, at,
                            "a block needs %zu bytes of shared memory, and the %s allows %.0f",
                            shape->shared_bytes + kernel->function->shared_bytes, card->name,
                            card->block_shared_bytes);
    while (occupancy_of(card, most, kernel->usage.registers, 0).blocks == 0)
        most--;
    return launch_fails(cudaErrorLaunchOutOfResources, at,
                        "%s needs %u registers for each of its %d threads, and an SM of the %s has "
                        "%.0f. Launch at most %d threads a block, or let the compiler know the "
                        "block's size with __launch_bounds__(%d)",
                        kernel->name, kernel->usage.registers, threads, card->name,
                        card->sm_registers, most, threads);
}

// ---- What can be trusted ----

// From here on the host may act on wrong values, so nothing that it does is the solution's fault.
static void host_sees_gap(void) {
    worker_doubt = "The host read results that skipped blocks would have made, and could not go on "
                   "with what it found. That is no fault of the code.";
}

static void note_steering(void) {
    session.findings.steering_launches = session.launches;
    session.findings.steering_cost = session.cost_if_whole;
}

static void note_gaps(const Sample *sample, const Footprint *footprint) {
    if (!gaps_were_read() && sample->is_whole)
        return;
    for (const Array *array = footprint->arrays; array < footprint->arrays + footprint->count;
         array++) {
        const Region *region = region_near((const char *)NULL + array->start);
        uintptr_t end = (uintptr_t)region->start + region->size;
        if (array->written == 0)
            continue;
        Gap gap = {array->start,
                   (uintptr_t)fmax((double)array->end, (double)array->start + array->written_once),
                   0};
        gap.end = gap.end < end ? gap.end : end;
        if (!sample->is_whole && !array->has_atomics)
            gap.pattern_bytes =
                (size_t)fmin(array->first_written, (double)(gap.end - gap.start)) / 4 * 4;
        gaps_add(gap);
    }
}

static void note_managed_memory(void) {
    for (const Region *region = regions; region && gaps_exist(); region = region->next)
        if (region->space == SIM_MANAGED && !region->freed)
            host_sees_gap();
}

static void note_transfer(const Activity *activity) {
    bool from_gap = activity->from && gaps_overlap(activity->from, activity->bytes);
    if (memory_kind(activity->to) == MEMORY_DEVICE) {
        l2_note_write(activity->to, activity->bytes);
        gaps_close(activity->to, activity->bytes);
        if (from_gap)
            gaps_add((Gap){(uintptr_t)activity->to, (uintptr_t)activity->to + activity->bytes, 0});
    } else if (activity->from && gaps_exist()) {
        host_sees_gap();
        if (from_gap && activity->bytes <= STEERING_BYTES)
            session.host_has_read = activity->at;
    }
}

static void hear(const Activity *activity) {
    ActivityKind kind = activity->kind;
    if (kind == ACTIVITY_LIBRARY)
        ledger_doubt(&session.ledger, TRUST_NONE,
                     "%s calls cuBLAS, whose kernels the model cannot see.",
                     place(activity->at).text);
    if (kind == ACTIVITY_COPY || kind == ACTIVITY_SET)
        note_transfer(activity);
    session.kept +=
        (kind == ACTIVITY_ALLOCATE || kind == ACTIVITY_PIN || kind == ACTIVITY_SMALL_CALL) -
        (kind == ACTIVITY_FREE || kind == ACTIVITY_UNPIN);
    ledger_add_call(&session.ledger, activity);
}

// ---- Launches ----

static double threads_launched(void) {
    return (double)launch.block_count * launch.block_threads;
}

// The most recent launch of this kernel that had about as many threads. The further the budget has
// been overspent, the less alike they need be.
static const Precedent *find_precedent(void) {
    double alike = session.traced / TRACED_FOR_A_CALL;
    for (size_t back = 1; back <= session.precedent_count && back <= REMEMBERED; back++) {
        const Precedent *old = &session.precedents[(session.precedent_count - back) % REMEMBERED];
        double ratio = old->threads / threads_launched();
        if (old->kernel == this_kernel && fmax(ratio, 1 / ratio) <= alike && alike >= 2)
            return old;
    }
    return NULL;
}

// A launch that fills the card takes longer with more threads. One that does not, hardly does.
static double times_as_long(const Precedent *old) {
    double waves = old->estimate.waves;
    return fmax(1, waves * threads_launched() / old->threads) / fmax(1, waves);
}

static bool should_run_whole(void) {
    return session.launches < session.plan.whole_launches &&
           session.plan.whole_budget > ALWAYS_WHOLE;
}

static Effort effort_for(const LaunchEstimate *estimate) {
    double on_sm =
        fmin(estimate->blocks_per_sm, ceil((double)launch.block_count / session.card.sm_count));
    return (Effort){should_run_whole() ? session.plan.whole_budget : ALWAYS_WHOLE,
                    fmin(TRACED_FOR_A_LAUNCH, fmax(0, TRACED_FOR_A_CALL - session.traced) / 2),
                    (uint32_t)on_sm * launch.block_ids / WARP_SIZE, session.plan.faults_only};
}

static void judge(const Code *code, const Sample *sample, LaunchEstimate *estimate) {
    const char *why =
        sample->doubt ? sample->doubt : "runs for too long in a loop whose end cannot be foreseen";
    if (code->instruction_count == 0)
        why = "has no machine code in this build";
    bool is_timed = sample->count > 0 && code->instruction_count > 0;
    estimate->trust = !is_timed ? TRUST_NONE : sample->doubt ? TRUST_ROUGH : TRUST_GOOD;
    ledger_doubt(&session.ledger, estimate->trust, "The kernel %s, launched at %s, %s.",
                 estimate->kernel, place(launch.place).text, why);
    if (sample->doubt)
        note_steering();
}

static const Precedent *time_launch(void) {
    static Sample sample;
    Precedent *fresh = &session.precedents[session.precedent_count++ % REMEMBERED];
    LaunchEstimate *estimate = &fresh->estimate;
    fresh->kernel = this_kernel;
    fresh->threads = threads_launched();
    launch_describe(this_kernel, &session.card, estimate);
    Code *code = code_of(this_kernel, &session.card);
    sample_launch(code, effort_for(estimate), &sample);
    judge(code, &sample, estimate);
    double wave = fmin((double)launch.block_count, estimate->blocks_per_sm * session.card.sm_count);
    AUTO(footprint_free) Footprint footprint = footprint_of(code, &sample, &session.card, wave);
    note_gaps(&sample, &footprint);
    if (sample.count > 0 && !session.plan.faults_only)
        launch_time(code, &sample, &footprint, &session.card,
                    session.traced < 2 * TRACED_FOR_A_CALL, estimate);
    session.traced += LEAST_FOR_A_LAUNCH;
    for (int i = 0; i < sample.count; i++)
        session.traced += (double)sample.blocks[i].op_count;
    session.cost_if_whole += sample.in_all;
    session.plan.whole_budget -= sample.spent + LEAST_FOR_A_LAUNCH;
    sample_free(&sample);
    return fresh;
}

static void run(const Stream *stream) {
    SimIndex grid = launch.shape.grid, block = launch.shape.block;
    launch.block_threads = block.x * block.y * block.z;
    launch.block_ids = (launch.block_threads + WARP_SIZE - 1) / WARP_SIZE * WARP_SIZE;
    launch.block_count = (uint64_t)grid.x * grid.y * grid.z;
    if (session.launches == MOST_LAUNCHES)
        worker_stop(VERDICT_NOT_GRADED, "There are more launches than the model can follow.");
    if (session.host_has_read) {
        ledger_doubt(&session.ledger, TRUST_ROUGH,
                     "At %s the host reads a result that skipped blocks would have changed.",
                     place(session.host_has_read).text);
        session.host_has_read = 0;
        note_steering();
    }
    const Precedent *precedent = should_run_whole() ? NULL : find_precedent();
    if (precedent) {
        gaps_note_skip();
        session.cost_if_whole += precedent->estimate.instructions;
    } else {
        precedent = time_launch();
    }
    note_managed_memory();
    ledger_add_launch(&session.ledger, this_kernel,
                      &(Activity){ACTIVITY_KERNEL, launch.place, .stream = stream},
                      &precedent->estimate, times_as_long(precedent));
    session.launches++;
}

// ---- Opening and closing ----

static double ms_at(cudaEvent_t event) {
    return timeline_event_ms(&session.ledger.timeline, event);
}

void session_open(const Card *card, SessionPlan plan, Estimate *estimate) {
    static const StandIn MODEL = {blocks_per_sm, check_fit, run};
    static const Listener EARS = {hear, ms_at};
    session.card = *card;
    session.plan = plan;
    session.findings = (SessionFindings){0};
    session.ledger = ledger_open(estimate, &session.card, plan.has_head_start);
    session.launches = session.precedent_count = session.host_has_read = 0;
    session.traced = session.cost_if_whole = session.kept = 0;
    stand_in = &MODEL;
    listener = &EARS;
    // The small cases look for races. These two switch off the shadow memory that does so.
    this_call.spot_checked = this_call.runs_past_races = true;
    device_resize((int)card->sm_count, (int)card->l2_bytes);
    gaps_begin_call(plan.is_repeat);
    l2_flush(card);
}

SessionFindings session_close(void) {
    listener = NULL;
    stand_in = NULL;
    ledger_close(&session.ledger);
    session.findings.has_kept_something = session.kept > 0;
    return session.findings;
}
