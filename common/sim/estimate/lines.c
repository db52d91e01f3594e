// Sums a launch's time and counts for each line of the source (launch_time.h).
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/sim/compiled/places.h"
#include "common/sim/estimate/launch_time.h"

CodeLine code_line_at(uintptr_t place) {
    SourceLine found = place ? engine->line_at(place) : (SourceLine){0};
    CodeLine line = {.line = found.line};
    SET_FIELD(line.file, found.file ? found.file : "");
    return line;
}

static void add_counts(LineEstimate *sum, const LineEstimate *line, double times) {
    sum->limit = line->ms * times > sum->ms ? line->limit : sum->limit;
    sum->changes |= line->changes;
    sum->ms += line->ms * times;
    sum->instructions += line->instructions * times;
    sum->sectors += line->sectors * times;
    sum->ideal_sectors += line->ideal_sectors * times;
    sum->shared_passes += line->shared_passes * times;
    sum->ideal_shared_passes += line->ideal_shared_passes * times;
    sum->global_loads += line->global_loads * times;
    sum->shared_loads += line->shared_loads * times;
    sum->uniform_global_loads += line->uniform_global_loads * times;
    sum->uniform_shared_loads += line->uniform_shared_loads * times;
}

static LineEstimate *find_line(LineEstimate *lines, uint32_t count, CodeLine at) {
    LineEstimate *line = lines;
    while (line < lines + count &&
           (line->at.line != at.line || strcmp(line->at.file, at.file) != 0))
        line++;
    return line;
}

static int slowest_first(const void *a, const void *b) {
    const LineEstimate *first = a, *second = b;
    return first->ms != second->ms ? (first->ms < second->ms) - (first->ms > second->ms)
                                   : first->at.line - second->at.line;
}

void lines_add(LaunchEstimate *estimate, const LineEstimate *line, double times) {
    LineEstimate *sum = find_line(estimate->lines, estimate->line_count, line->at);
    if (sum == estimate->lines + ESTIMATE_LINES)
        return;
    if (sum == estimate->lines + estimate->line_count)
        estimate->lines[estimate->line_count++] = (LineEstimate){.at = line->at};
    add_counts(sum, line, times);
    qsort(estimate->lines, estimate->line_count, sizeof *sum, slowest_first);
}

static void count_op(const Workload *work, const Op *op, const Touch *touches, double times,
                     LineEstimate *line) {
    bool loads = op->kind == STEP_LOAD || op->kind == STEP_COPY;
    line->instructions += times;
    for (Change change = 0; change < CHANGE_OCCUPANCY; change++)
        if (!(line->changes >> change & 1) && change_alters(work, change, op, touches))
            line->changes |= 1u << change;
    if (op->space == PTX_GLOBAL) {
        for (int i = 0; i < op->touch_count; i++)
            line->sectors += times * __builtin_popcount(touches[i].sectors);
        line->ideal_sectors += times * op->ideal_sectors;
        line->global_loads += times * loads;
        line->uniform_global_loads += times * (loads && op->is_uniform);
    } else if (op->space == PTX_SHARED) {
        line->shared_passes += times * op->passes;
        line->ideal_shared_passes += times * op->ideal_passes;
        line->shared_loads += times * loads;
        line->uniform_shared_loads += times * (loads && op->is_uniform);
    }
}

static void count_steps(const Workload *work, LineEstimate *steps, LaunchEstimate *estimate) {
    const Sample *sample = work->sample;
    double traced = 0;
    for (const BlockTrace *block = sample->blocks; block < sample->blocks + sample->count;
         block++) {
        estimate->flops += block->flops * block->stands;
        for (const WarpTrace *warp = block->warps; warp < block->warps + block->warp_count;
             warp++) {
            traced += warp->count;
            for (const Op *op = warp->ops; op < warp->ops + warp->count; op++) {
                double times = op->weight * block->stands;
                count_op(work, op, warp->touches + op->first_touch, times, &steps[op->step]);
                estimate->instructions += times;
                estimate->lanes += times * op->lanes;
            }
        }
    }
    estimate->lanes /= estimate->instructions;
    estimate->sampled = fmin(1, traced / estimate->instructions);
}

// A warp that waits for memory waits for the launch's limit, if that is a part of memory.
static Limit limit_of(const Step *step, const LineEstimate *counts, Limit launch_limit) {
    if (step->kind == STEP_ATOMIC)
        return LIMIT_ATOMICS;
    if (step->kind <= STEP_COMPUTE && step->unit != UNIT_L1)
        return step->unit == UNIT_TENSOR ? LIMIT_TENSOR : LIMIT_ARITHMETIC;
    if (counts->sectors > 0)
        return launch_limit <= LIMIT_L1 ? launch_limit : LIMIT_LATENCY;
    return step->kind <= STEP_COPY ? LIMIT_L1 : LIMIT_LATENCY;
}

// An instruction that nvcc merged from several lines has none. The one before it is the best guess.
static CodeLine line_of(const Code *code, const Step *step) {
    CodeLine line = {0};
    for (; step >= code->steps && !line.line; step--)
        line = code_line_at(place_of(&(PtxEvent){.instruction = step->at}));
    return line;
}

uint32_t lines_describe(const Workload *work, const Replay *replayed, LaunchEstimate *estimate) {
    const Code *code = work->code;
    AUTO_FREE LineEstimate *steps = allocate(code->step_count, sizeof *steps);
    AUTO_FREE LineEstimate *lines = allocate(code->step_count, sizeof *lines);
    uint32_t count = 0, changes = 0;
    count_steps(work, steps, estimate);
    for (uint32_t i = 0; i < code->step_count; i++) {
        if (steps[i].instructions == 0)
            continue;
        steps[i].ms = replayed->step_shares[i] * estimate->ms;
        steps[i].limit = limit_of(&code->steps[i], &steps[i], estimate->limit);
        CodeLine at = line_of(code, &code->steps[i]);
        LineEstimate *line = find_line(lines, count, at);
        count += line == lines + count;
        line->at = at;
        add_counts(line, &steps[i], 1);
        changes |= steps[i].changes;
    }
    qsort(lines, count, sizeof *lines, slowest_first);
    estimate->line_count = count < ESTIMATE_LINES ? count : ESTIMATE_LINES;
    memcpy(estimate->lines, lines, estimate->line_count * sizeof *lines);
    return changes;
}
