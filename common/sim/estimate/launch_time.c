// Replays a launch as it is, and then once for each change that could matter (launch_time.h).
#include "common/sim/estimate/launch_time.h"

#include <math.h>
#include <stdlib.h>

#include "common/sim/estimate/occupancy.h"

// A resource that is busy for this share of the time is the limit.
static const double BUSY_ENOUGH = 0.65;

// A change is not replayed if the lines that it alters have less than this share of the time.
static const double WORTH_TRYING = 0.02;

enum { SMALLEST_L1 = 16 << 10 };

void launch_describe(const Kernel *kernel, const Card *card, LaunchEstimate *estimate) {
    SimIndex grid = launch.shape.grid, block = launch.shape.block;
    Usage usage = kernel->usage;
    Occupancy fit =
        occupancy_of(card, (int)launch.block_threads, usage.registers, launch.shared_bytes);
    *estimate = (LaunchEstimate){.at = code_line_at(launch.place),
                                 .count = 1,
                                 .grid = {grid.x, grid.y, grid.z},
                                 .block = {block.x, block.y, block.z},
                                 .registers = usage.registers,
                                 .spill_store_bytes = usage.spill_store_bytes,
                                 .spill_load_bytes = usage.spill_load_bytes,
                                 .stack_bytes = usage.stack_bytes,
                                 .shared_bytes = (uint32_t)launch.shared_bytes,
                                 .blocks_per_sm = fit.blocks,
                                 .held_by = fit.held_by,
                                 .occupancy = fit.blocks * launch.block_ids / card->sm_threads,
                                 .waves = (double)launch.block_count / fit.blocks / card->sm_count};
    SET_FIELD(estimate->kernel, kernel->name);
}

static double to_ms(const Card *card, double cycles) {
    return cycles / card->clock_mhz / 1e3;
}

static double ms_with(Workload work, int change) {
    work.change = change;
    Replay replayed = replay(&work);
    free(replayed.step_shares);
    return to_ms(work.card, replayed.cycles);
}

static void fill_limits(const Workload *work, const Replay *replayed, LaunchEstimate *estimate) {
    double busy[RESOURCE_COUNT], *limit = estimate->limit_ms, *pipe = estimate->pipe_ms;
    for (int i = 0; i < RESOURCE_COUNT; i++)
        busy[i] = to_ms(work->card, replayed->busy[i]);
    pipe[PIPE_ISSUE] = busy[QUEUE_ISSUE];
    pipe[PIPE_FP32] = busy[UNIT_FP32];
    pipe[PIPE_FP64] = busy[UNIT_FP64];
    pipe[PIPE_INTEGER] = fmax(busy[UNIT_INTEGER], busy[UNIT_MULTIPLY]);
    pipe[PIPE_SPECIAL] = busy[UNIT_SPECIAL];
    for (int i = 0; i < PIPE_COUNT; i++)
        limit[LIMIT_ARITHMETIC] = fmax(limit[LIMIT_ARITHMETIC], pipe[i]);
    limit[LIMIT_DRAM] = busy[QUEUE_DRAM];
    limit[LIMIT_L2] = fmax(busy[QUEUE_L2], fmax(busy[QUEUE_FROM_L2], busy[QUEUE_TO_L2]));
    limit[LIMIT_TENSOR] = busy[UNIT_TENSOR];
    limit[LIMIT_BLOCKS] = busy[QUEUE_BLOCKS];
    // Atomics in shared memory keep the L1 busy. Its time is theirs if they are most of it.
    double shared_atomics = to_ms(work->card, replayed->shared_atomics);
    bool is_atomics = shared_atomics > busy[UNIT_L1] / 2;
    limit[LIMIT_L1] = busy[UNIT_L1] - (is_atomics ? shared_atomics : 0);
    limit[LIMIT_ATOMICS] = fmax(busy[QUEUE_ATOMICS], is_atomics ? busy[UNIT_L1] : shared_atomics);
}

static Limit busiest(const LaunchEstimate *estimate) {
    Limit most = LIMIT_BLOCKS;
    for (Limit limit = LIMIT_DRAM; limit <= LIMIT_ATOMICS; limit++)
        most = estimate->limit_ms[limit] > estimate->limit_ms[most] ? limit : most;
    return most;
}

// The same work in blocks that fill every SM to the end.
static double ms_with_more_blocks(const LaunchEstimate *estimate) {
    return fmax(estimate->limit_ms[busiest(estimate)],
                estimate->ms * estimate->waves / ceil(estimate->waves));
}

static Limit limit_of(const LaunchEstimate *estimate) {
    if (estimate->limit_ms[busiest(estimate)] >= BUSY_ENOUGH * estimate->ms)
        return busiest(estimate);
    return estimate->waves < 1 && ms_with_more_blocks(estimate) < BUSY_ENOUGH * estimate->ms
               ? LIMIT_FEW_BLOCKS
               : LIMIT_LATENCY;
}

static double share_altered(const LaunchEstimate *estimate, Change change) {
    double ms = 0;
    for (uint32_t i = 0; i < estimate->line_count; i++)
        ms += estimate->lines[i].changes >> change & 1 ? estimate->lines[i].ms : 0;
    return ms / estimate->ms;
}

static void find_savings(Workload work, uint32_t changes, LaunchEstimate *estimate) {
    double *saved = estimate->saved_ms;
    for (Change change = 0; change < CHANGE_OCCUPANCY; change++)
        if (changes >> change & 1 && share_altered(estimate, change) >= WORTH_TRYING)
            saved[change] = fmax(0, estimate->ms - ms_with(work, change));
    estimate->limit_ms[LIMIT_LATENCY] = fmin(estimate->ms, ms_with(work, CHANGE_NO_QUEUES));
    if (estimate->held_by >= HELD_BY_REGISTERS && estimate->waves > 1) {
        work.resident = occupancy_of(work.card, (int)launch.block_threads, 0, 0).blocks;
        saved[CHANGE_OCCUPANCY] = fmax(0, estimate->ms - ms_with(work, CHANGE_NOTHING));
    }
}

void launch_time(Code *code, Sample *sample, const Footprint *footprint, const Card *card,
                 bool in_detail, LaunchEstimate *estimate) {
    // The L1 and shared memory divide one store between them.
    double shared =
        estimate->blocks_per_sm * ((double)launch.shared_bytes + card->block_reserved_bytes);
    Workload work = {card,
                     code,
                     sample,
                     footprint,
                     (double)launch.block_count,
                     (int)estimate->blocks_per_sm,
                     fmax(SMALLEST_L1, card->l1_bytes - shared),
                     CHANGE_NOTHING};
    Replay replayed = replay(&work);
    estimate->ms = to_ms(card, replayed.cycles);
    estimate->dram_bytes = replayed.dram_bytes;
    estimate->l2_bytes = replayed.l2_bytes;
    fill_limits(&work, &replayed, estimate);
    estimate->limit = limit_of(estimate);
    estimate->saved_ms[CHANGE_MORE_BLOCKS] = fmax(0, estimate->ms - ms_with_more_blocks(estimate));
    estimate->limit_ms[LIMIT_FEW_BLOCKS] = estimate->saved_ms[CHANGE_MORE_BLOCKS];
    uint32_t changes = lines_describe(&work, &replayed, estimate);
    free(replayed.step_shares);
    if (in_detail)
        find_savings(work, changes, estimate);
}
