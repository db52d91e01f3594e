// Sorts a sample's accesses into arrays, and counts each array's different sectors (arrays.h).
#include "common/sim/estimate/arrays.h"

#include <math.h>
#include <stdlib.h>

#include "common/sim/check/launch.h"
#include "common/sim/cost/profile.h"
#include "common/sim/estimate/cache.h"
#include "common/sim/ptx/storage.h"

// Runs the statement after it for each request to global memory in a block, as `op` of `warp`.
#define EACH_GLOBAL_OP(block)                                                                      \
    for (const WarpTrace *warp = (block)->warps; warp < (block)->warps + (block)->warp_count;      \
         warp++)                                                                                   \
        for (const Op *op = warp->ops; op < warp->ops + warp->count; op++)                         \
            if (op->space == PTX_GLOBAL && op->touch_count)

// ---- Where each array lies ----

static const Region *region_at(uintptr_t address) {
    return region_near(pointer_from(address));
}

static void widen(Array *array, uintptr_t start, uintptr_t end) {
    if (array->end && region_at(start) != region_at(array->start))
        return;
    array->start = !array->end || start < array->start ? start : array->start;
    array->end = end > array->end ? end : array->end;
}

static void find_spans(const BlockTrace *block, Array *spans) {
    EACH_GLOBAL_OP(block) {
        for (const Touch *touch = warp->touches + op->first_touch, *end = touch + op->touch_count;
             touch < end; touch++) {
            uintptr_t line = (uintptr_t)touch->line * LINE_BYTES | ARENA_BIT;
            widen(&spans[op->step], line + (uintptr_t)__builtin_ctz(touch->sectors) * SECTOR_BYTES,
                  line + (uintptr_t)(32 - __builtin_clz(touch->sectors)) * SECTOR_BYTES);
        }
    }
}

static int by_start(const void *a, const void *b) {
    uintptr_t first = (*(Array *const *)a)->start, second = (*(Array *const *)b)->start;
    return (first > second) - (first < second);
}

// Instructions whose addresses overlap use one array.
static void find_arrays(const Code *code, const Sample *sample, Footprint *footprint) {
    AUTO_FREE Array *spans = allocate(code->step_count, sizeof *spans);
    AUTO_FREE Array **sorted = allocate(code->step_count, sizeof(Array *));
    size_t count = 0;
    for (int i = 0; i < sample->count; i++)
        find_spans(&sample->blocks[i], spans);
    for (uint32_t i = 0; i < code->step_count; i++)
        if (spans[i].end)
            sorted[count++] = &spans[i];
    qsort(sorted, count, sizeof(Array *), by_start);
    footprint->arrays = allocate(count, sizeof(Array));
    Array *array = NULL;
    for (size_t i = 0; i < count; i++) {
        const Step *step = &code->steps[sorted[i] - spans];
        if (!array || sorted[i]->start >= array->end)
            array = &footprint->arrays[footprint->count++];
        widen(array, sorted[i]->start, sorted[i]->end);
        array->is_scattered |= step->is_steered || sample->has_waited;
        array->has_atomics |= step->kind == STEP_ATOMIC;
        footprint->of_step[sorted[i] - spans] = array;
    }
}

// ---- How much of it is used ----

// What the sample's blocks have done to one line.
typedef struct {
    uint32_t line;
    uint8_t block;                 // the last to touch it, plus one
    uint8_t read, written;         // its sectors,
    uint8_t was_read, was_written; // and those of the block before it
    uint8_t atomic_blocks;
    bool has_atomics;
    float atomic_cycles;
} Use;

typedef struct {
    Use *uses;
    uint32_t mask;
} Uses;

static Use *use_of(const Uses *uses, uint32_t line, int block) {
    uint32_t slot = line * 0x9e3779b1u >> 7;
    while (uses->uses[slot & uses->mask].block && uses->uses[slot & uses->mask].line != line)
        slot++;
    Use *use = &uses->uses[slot & uses->mask];
    if (use->block != block + 1) {
        bool is_next = use->block == block;
        *use = (Use){line,
                     block + 1,
                     .was_read = is_next ? use->read : 0,
                     .was_written = is_next ? use->written : 0,
                     use->atomic_blocks,
                     .atomic_cycles = use->atomic_cycles};
    }
    return use;
}

// The L2 does one line's atomics in turn: a sector at a time, and one lane at a time on an address.
// But where all lanes add integers to one address, nvcc makes them add up first.
static double atomic_cycles(const Step *step, const Op *op, const Touch *touch, const Card *card) {
    const double SECTORS_HIT_IN_BINS = 2.55; // 4 x (1 - (31/32)^32), as in that rate's benchmark
    bool is_float = is_real(step->at->types[0]);
    double steps = op->is_uniform && !is_float && !step->is_steered ? 1 : touch->steps;
    double in_turn = steps / (is_float ? card->atomic_same_float_per_ns : card->atomic_same_per_ns);
    double by_sector = __builtin_popcount(touch->sectors) / SECTORS_HIT_IN_BINS * PTX_LANES /
                       card->atomic_bins_per_ns;
    return fmax(in_turn, op->is_uniform ? 0 : by_sector) * card->clock_mhz / 1e3;
}

static double bytes_in(unsigned sectors) {
    return __builtin_popcount(sectors) * SECTOR_BYTES;
}

static void count_touch(const BlockTrace *block, const Op *op, unsigned sectors, Use *use,
                        Array *array) {
    if (op->kind != STEP_STORE) {
        unsigned fresh = in_pairs(sectors) & ~use->read;
        array->read += bytes_in(fresh) * op->weight * block->stands;
        use->read |= fresh;
        if (block->number == 1)
            array->shared_reads += bytes_in(fresh & use->was_read) * op->weight;
    }
    if (op->kind == STEP_STORE || op->kind == STEP_ATOMIC) {
        unsigned fresh = sectors & ~use->written;
        array->written += bytes_in(fresh) * op->weight * block->stands;
        array->first_written += block->number <= 1 ? bytes_in(fresh) : 0;
        use->written |= fresh;
        if (block->number == 1)
            array->shared_writes += bytes_in(fresh & use->was_written) * op->weight;
    }
}

static void count_block(const Code *code, const Sample *sample, int index, const Card *card,
                        const Uses *uses, Footprint *footprint) {
    const BlockTrace *block = &sample->blocks[index];
    EACH_GLOBAL_OP(block) {
        Array *array = footprint->of_step[op->step];
        double times = op->weight * block->stands;
        if (op->kind == STEP_STORE || op->kind == STEP_ATOMIC)
            array->stored += times * op->lanes * op->size;
        else
            array->asked += times * op->ideal_sectors * SECTOR_BYTES;
        footprint->atomics += op->kind == STEP_ATOMIC ? times : 0;
        for (const Touch *touch = warp->touches + op->first_touch, *end = touch + op->touch_count;
             touch < end; touch++) {
            Use *use = use_of(uses, touch->line, index);
            count_touch(block, op, touch->sectors, use, array);
            if (op->kind != STEP_ATOMIC)
                continue;
            use->atomic_blocks += !use->has_atomics;
            use->has_atomics = true;
            use->atomic_cycles +=
                (float)(times * atomic_cycles(&code->steps[op->step], op, touch, card));
            // A line that only one or two blocks use says nothing about the blocks they stand for.
            if (use->atomic_blocks > sample->count / 2)
                footprint->hot_cycles = fmax(footprint->hot_cycles, use->atomic_cycles);
        }
    }
}

static Uses room_for(const Sample *sample) {
    size_t touches = 0, size = 64;
    for (int i = 0; i < sample->count; i++)
        for (uint32_t j = 0; j < sample->blocks[i].warp_count; j++)
            touches += sample->blocks[i].warps[j].touch_count;
    while (size < touches + touches / 2)
        size *= 2;
    return (Uses){allocate(size, sizeof(Use)), (uint32_t)size - 1};
}

// What neighbours share is counted once, and the total cannot exceed the array's size.
static double count_once(double by_block, double *shared, double size) {
    double each = by_block / (double)launch.block_count;
    *shared = each > 0 ? fmin(1, *shared / each) : 0;
    double once = each + (by_block - each) * (1 - *shared);
    return *shared > 0.9 ? fmin(by_block, size) : fmin(once, size);
}

static void finish_array(Array *array, int sampled) {
    const Region *region = region_at(array->start);
    double span = (double)(array->end - array->start);
    double size = array->is_scattered ? fmax(span, (double)region->size) : span;
    array->is_on_host = region->space == SIM_MANAGED && region->origin != FROM_DEVICE_CALL &&
                        region->origin != FROM_VARIABLE;
    array->read_once = count_once(array->read, &array->shared_reads, size + SECTOR_BYTES);
    array->written_once = count_once(array->written, &array->shared_writes, size);
    double each_block = array->read / (double)launch.block_count;
    bool is_reread = array->read > 2 * array->read_once;
    array->parts =
        is_reread ? (uint32_t)fmax(1, array->read_once / each_block / sampled) : UINT32_MAX;
    array->fills_sectors = array->stored > array->written * 0.6;
    array->is_sparse = array->stored < array->written_once * 0.6 && array->read == 0;
}

Footprint footprint_of(const Code *code, const Sample *sample, const Card *card, double wave) {
    Footprint footprint = {.of_step = allocate(code->step_count, sizeof(Array *))};
    find_arrays(code, sample, &footprint);
    Uses uses = room_for(sample);
    for (int i = 0; i < sample->count; i++)
        count_block(code, sample, i, card, &uses, &footprint);
    free(uses.uses);
    for (int i = 0; i < footprint.count; i++)
        finish_array(&footprint.arrays[i], sample->count);
    l2_serve_launch(&footprint, card, (double)launch.block_count, wave);
    return footprint;
}

void footprint_free(Footprint *footprint) {
    free(footprint->arrays);
    free(footprint->of_step);
}
