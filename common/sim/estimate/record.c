// Turns the steps that a block runs into its trace (trace.h).
#include <stdlib.h>

#include "common/sim/estimate/trace.h"

typedef struct {
    float flops;           // since the last Op
    const Step *accessing; // the step of the last Op, if its requests are still to come
} Recorder;

static Code *code;
static BlockTrace *block;
static Recorder recorders[PTX_MAX_WARPS];

void record_begin(Code *of, BlockTrace *trace, uint64_t number, uint32_t warp_count) {
    code = of;
    block = trace;
    *trace = (BlockTrace){.number = number, .warp_count = warp_count};
    for (uint32_t i = 0; i < warp_count; i++)
        recorders[i] = (Recorder){0};
}

Op *trace_add(WarpTrace *warp, Op op) {
    if (warp->count == warp->capacity) {
        warp->capacity = 2 * warp->capacity + 64;
        warp->ops = reallocate(warp->ops, warp->capacity, sizeof(Op));
    }
    warp->ops[warp->count] = op;
    return &warp->ops[warp->count++];
}

static uint8_t different_values(const PtxEvent *event) {
    const PtxWarp *warp = &event->block->warps[event->warp];
    uint32_t values[PTX_LANES];
    ALL_32(lane) {
        values[lane] = (uint32_t)read_lane(warp, inputs_of(event->instruction), lane);
    }
    return (uint8_t)count_different(values, event->lanes);
}

void record_step(const Step *step, const PtxEvent *event) {
    Recorder *recorder = &recorders[event->warp];
    WarpTrace *warp = &block->warps[event->warp];
    int lanes = __builtin_popcount(event->lanes);
    block->op_count += step->kind != STEP_FREE;
    recorder->flops += step->flops * (float)lanes;
    recorder->accessing = step_uses_memory(step) ? step : NULL;
    if (!step->landmarks && !recorder->accessing && step->kind != STEP_BARRIER)
        return;
    trace_add(warp, (Op){(uint32_t)(step - code->steps), code->instruction_count, .weight = 1,
                         .flops = recorder->flops, .first_touch = warp->touch_count,
                         .kind = step->kind, .lanes = (uint8_t)lanes,
                         .steps = step->compares_lanes ? different_values(event) : 0,
                         .is_diverged = event->block->warps[event->warp].active != event->live});
    recorder->flops = 0;
}

void record_access(const PtxAccess *access) {
    const Step *step = recorders[access->event.warp].accessing;
    WarpTrace *warp = &block->warps[access->event.warp];
    if (step && step->at == access->event.instruction)
        request_describe(access, step, warp, &warp->ops[warp->count - 1]);
}

void record_end(void) {
    for (uint32_t i = 0; i < block->warp_count; i++) {
        WarpTrace *warp = &block->warps[i];
        block->flops += recorders[i].flops;
        for (uint32_t j = 0; j < warp->count; j++)
            block->flops += (double)warp->ops[j].flops * warp->ops[j].weight;
        trace_translate(code, warp, i);
        for (uint32_t j = 0; j < warp->count; j++)
            block->work += warp->ops[j].weight;
    }
}

void trace_weigh(WarpTrace *warp, uint32_t first, double factor) {
    for (uint32_t i = first; i < warp->count; i++)
        warp->ops[i].weight *= (float)factor;
}

void trace_free(BlockTrace *trace) {
    for (uint32_t i = 0; i < trace->warp_count; i++) {
        free(trace->warps[i].ops);
        free(trace->warps[i].touches);
    }
    trace->warp_count = 0;
}
