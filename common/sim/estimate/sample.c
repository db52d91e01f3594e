// Chooses the blocks of a sample (sample.h). block_run.c runs each of them.
#include "common/sim/estimate/sample.h"

#include <math.h>
#include <stdlib.h>

#include "common/sim/check/launch.h"
#include "common/sim/estimate/block_run.h"
#include "common/sim/estimate/gaps.h"

enum { LEADING = 2, FEWEST_SPREAD = 3, CHEAP_SPREAD = 16 };

// One SM's resident warps share this many instructions, in each of a loop's windows (laps.h).
static const double WINDOW_FOR_AN_SM = 160e3, SHORTEST_WINDOW = 1500, LONGEST_WINDOW = 40e3;

static const double CHEAP = 200e3; // instructions that are not worth saving
static const double ALIKE = 1.03;

// Steps of the golden ratio fill the grid evenly, however many of them are taken.
static uint64_t spread_block(int turn) {
    double fraction = fmod(0.5 + turn * (sqrt(5) - 1) / 2, 1);
    return LEADING + (uint64_t)(fraction * (double)(launch.block_count - LEADING - 1));
}

static bool is_at_an_end(uint64_t number) {
    return number < LEADING || number == launch.block_count - 1;
}

static bool has_block(const Sample *sample, uint64_t number) {
    for (int i = 0; i < sample->count; i++)
        if (sample->blocks[i].number == number)
            return true;
    return false;
}

static BlockEnd trace(BlockRun *run, Sample *sample, uint64_t number) {
    BlockTrace *block = &sample->blocks[sample->count];
    BlockEnd end = block_run(run, number, block);
    sample->has_waited |= end == BLOCK_IS_STUCK;
    if (end == BLOCK_IS_DONE)
        sample->count++;
    else
        trace_free(block);
    return end;
}

static bool are_alike(const Sample *sample) {
    double least = INFINITY, most = 0;
    for (int i = 1; i < sample->count; i++) {
        if (sample->blocks[i].number != launch.block_count - 1) {
            least = fmin(least, sample->blocks[i].work);
            most = fmax(most, sample->blocks[i].work);
        }
    }
    return most <= ALIKE * least;
}

static void run_some(BlockRun *run, Effort effort, Sample *sample) {
    if (launch.block_count > LEADING && !effort.faults_only)
        trace(run, sample, 1);
    gaps_note_skip();
    if (launch.block_count > 1)
        trace(run, sample, launch.block_count - 1);
    for (int turn = 0; turn < MOST_SAMPLES - LEADING - 1; turn++) {
        bool is_cheap = run->spent < CHEAP && turn < CHEAP_SPREAD;
        bool has_enough = turn >= FEWEST_SPREAD && !is_cheap && are_alike(sample);
        if (launch.block_count <= LEADING + 1 || effort.faults_only || sample->has_waited ||
            has_enough || (turn > 0 && run->spent > effort.traced))
            return;
        if (!has_block(sample, spread_block(turn)))
            trace(run, sample, spread_block(turn));
    }
}

static bool run_all(BlockRun *run, Effort effort, Sample *sample) {
    double affordable = effort.traced / (double)(sample->blocks[0].op_count + 1);
    int spread = (int)fmax(FEWEST_SPREAD, fmin(affordable, MOST_SAMPLES - LEADING - 1));
    uint64_t chosen[MOST_SAMPLES];
    for (int turn = 0; turn < spread; turn++)
        chosen[turn] = launch.block_count > LEADING + 1 ? spread_block(turn) : 0;
    for (uint64_t number = 1; number < launch.block_count; number++) {
        bool is_chosen = is_at_an_end(number) || launch.block_count <= (uint64_t)spread;
        for (int turn = 0; turn < spread; turn++)
            is_chosen |= chosen[turn] == number;
        run->most = 2 * effort.whole + CHEAP; // the first block may have been a light one
        if ((is_chosen ? trace(run, sample, number) : block_run(run, number, NULL)) !=
            BLOCK_IS_DONE)
            return false;
    }
    return true;
}

// The blocks at the ends are often unlike the rest, so they stand only for themselves.
static void weigh_blocks(Sample *sample) {
    int ends = 0;
    for (int i = 0; i < sample->count; i++)
        ends += is_at_an_end(sample->blocks[i].number);
    for (int i = 0; i < sample->count; i++) {
        BlockTrace *block = &sample->blocks[i];
        block->stands = is_at_an_end(block->number)
                            ? 1
                            : (double)(launch.block_count - ends) / (sample->count - ends);
    }
    if (ends == sample->count && ends > 0)
        sample->blocks[ends > 1].stands += (double)(launch.block_count - ends);
}

// A first block that runs all its laps and proves too long is started again, with jumps. One that
// waits for other blocks, as at grid.sync(), is started again and does not wait.
static BlockEnd run_first(BlockRun *run, Effort effort, Sample *sample) {
    run->laps.runs_all = effort.whole > CHEAP;
    run->most = run->laps.runs_all ? effort.whole / (double)launch.block_count : INFINITY;
    run->most = fmax(run->most, CHEAP);
    BlockEnd end = trace(run, sample, 0);
    run->most = INFINITY;
    if (end != BLOCK_IS_TOO_LONG && end != BLOCK_IS_STUCK)
        return end;
    if (!run->laps.runs_all && end == BLOCK_IS_TOO_LONG)
        return end;
    gaps_note_skip();
    run->laps.runs_all = sample->has_waited = false;
    run->laps.has_jumped = true;
    run->laps.leaves_polls = end == BLOCK_IS_STUCK;
    return trace(run, sample, 0);
}

void sample_launch(Code *code, Effort effort, Sample *sample) {
    double window = fmax(SHORTEST_WINDOW, WINDOW_FOR_AN_SM / effort.resident_warps);
    AUTO(block_run_close) BlockRun run = block_run_open(code);
    run.laps.window =
        (uint32_t)(effort.faults_only ? SHORTEST_WINDOW / 10 : fmin(window, LONGEST_WINDOW));
    *sample = (Sample){0};
    if (run_first(&run, effort, sample) == BLOCK_IS_DONE) {
        if (!run.laps.has_jumped && run.spent * (double)launch.block_count <= effort.whole) {
            sample->is_whole = run_all(&run, effort, sample) && !run.laps.has_jumped;
        } else {
            run.laps.runs_all = false;
            run_some(&run, effort, sample);
        }
    }
    sample->is_whole |= launch.block_count == 1 && sample->count == 1 && !run.laps.has_jumped;
    if (!sample->is_whole)
        gaps_note_skip();
    weigh_blocks(sample);
    sample->spent = run.spent;
    sample->doubt = run.doubt;
    double ops = 1;
    for (int i = 0; i < sample->count; i++) {
        ops += (double)sample->blocks[i].op_count;
        sample->in_all += sample->blocks[i].work * sample->blocks[i].stands;
    }
    sample->in_all = sample->is_whole ? run.spent : sample->in_all * run.spent / ops;
}

void sample_free(Sample *sample) {
    for (int i = 0; i < sample->count; i++)
        trace_free(&sample->blocks[i]);
    sample->count = 0;
}
