// The way of one request through the SM's L1, the link to the L2, the L2 and DRAM (replay.h).
#include <math.h>

#include "common/sim/cost/profile.h"
#include "common/sim/estimate/replay.h"

// How far a queue may fall behind before the warps that feed it have to stop, in cycles.
enum { L1_BACKLOG = 32, STORE_BACKLOG = 1000 };

static const double VARYING_SHARE = 0.2; // of a latency
enum { LINES_TOGETHER = 4 };

// What one request needs. Those for the card's L2 and DRAM are in nanoseconds of the whole card.
typedef struct {
    double l1, from_l2, to_l2, l2_ns, dram_ns, atomic_ns;
    double dram_bytes, waited_bytes;
    bool goes_to_l2;
    double earliest; // when lines that others have asked for arrive
    CacheLine *filled[PTX_LANES];
    int filled_count;
} Needs;

static const Array LOCAL_MEMORY = {.parts = UINT32_MAX};

static double random_fraction(Sm *sm) {
    sm->random = sm->random * 6364136223846793005u + 1442695040888963407u;
    return (double)(sm->random >> 11) * 0x1p-53;
}

static double bytes_in(unsigned sectors) {
    return __builtin_popcount(sectors) * SECTOR_BYTES;
}

// Whole lines go at the first rate, lone sectors at the second.
static double ns_for(double bytes, double gbps, double scattered_gbps) {
    return fmax(bytes / gbps, SECTOR_BYTES / scattered_gbps);
}

static void read_l2(Sm *sm, const Array *array, uint64_t key, unsigned sectors, double chance,
                    Needs *needs) {
    const Card *card = sm->workload->card;
    CacheLine *line = cache_find(&sm->l2, key);
    unsigned missing = in_pairs(sectors & ~line->sectors) & ~line->sectors;
    line->sectors |= missing;
    if (!missing)
        return;
    double bytes = bytes_in(missing);
    double ns = array->is_on_host
                    ? bytes / card->pinned_upload_gbps
                    : ns_for(bytes, card->dram_read_gbps, card->dram_scattered_read_gbps);
    needs->dram_ns += ns * array->pays_read;
    needs->dram_bytes += bytes * array->pays_read;
    needs->waited_bytes += chance < array->waits ? bytes : 0;
}

static void load_line(Sm *sm, const Array *array, uint64_t key, unsigned sectors, bool skips_l1,
                      double chance, Needs *needs) {
    const Card *card = sm->workload->card;
    if (!skips_l1) {
        CacheLine *line = cache_find(&sm->l1, key);
        if (sectors & line->sectors)
            needs->earliest = fmax(needs->earliest, line->ready);
        sectors &= ~line->sectors;
        line->sectors |= sectors;
        if (!sectors)
            return;
        if (needs->filled_count < PTX_LANES)
            needs->filled[needs->filled_count++] = line;
        needs->l1 += bytes_in(sectors) / card->l1_bytes_per_cycle;
    }
    needs->goes_to_l2 = true;
    needs->from_l2 += bytes_in(sectors);
    needs->l2_ns += ns_for(bytes_in(sectors), card->l2_read_gbps, card->l2_scattered_read_gbps);
    read_l2(sm, array, key, sectors, chance, needs);
}

static void write_l2(Sm *sm, const Array *array, uint64_t key, unsigned sectors, double stored,
                     Needs *needs) {
    const Card *card = sm->workload->card;
    // A large L2 has two halves, and a written line takes room in both.
    cache_find(&sm->l2, ~key);
    CacheLine *line = cache_find(&sm->l2, key);
    double opened = array->fills_sectors ? bytes_in(sectors & ~line->sectors) : 0;
    // The rest of a sector that is written in part has to come from DRAM.
    double rest = fmax(0, opened - stored) * array->pays_write;
    needs->dram_ns += fmax(rest / card->dram_read_gbps,
                           fmin(rest, SECTOR_BYTES) / card->dram_scattered_read_gbps);
    double bytes = bytes_in(sectors & ~line->written) * array->pays_write;
    line->written |= sectors;
    line->sectors |= sectors;
    needs->dram_bytes += bytes;
    needs->dram_ns += bytes / (array->is_on_host  ? card->pinned_download_gbps
                               : array->is_sparse ? card->dram_scattered_write_gbps
                                                  : card->dram_write_gbps);
}

// The L1 passes every store on to the L2, where merging part of a sector is slower than replacing
// it. `stored` is the number of bytes that the lanes give.
static void store_line(Sm *sm, const Array *array, uint64_t key, unsigned sectors, double stored,
                       Needs *needs) {
    const Card *card = sm->workload->card;
    double bytes = bytes_in(sectors), missing = fmax(0, 1 - stored / bytes);
    if (missing == 0)
        cache_find(&sm->l1, key)->sectors |= sectors;
    needs->l1++; // to pack the line for the link
    needs->to_l2 += fmax(bytes, 2 * SECTOR_BYTES);
    double gbps =
        card->l2_write_gbps - (card->l2_write_gbps - card->l2_scattered_write_gbps) * missing / 2;
    needs->l2_ns += ns_for(bytes, gbps, card->l2_scattered_write_gbps);
    write_l2(sm, array, key, sectors, stored, needs);
}

static void update_line(Sm *sm, const Array *array, uint64_t key, const Touch *touch, double chance,
                        Needs *needs) {
    const Card *card = sm->workload->card;
    needs->goes_to_l2 = true;
    needs->to_l2 += fmax(bytes_in(touch->sectors), 2 * SECTOR_BYTES);
    needs->atomic_ns +=
        fmax(1 / card->atomic_spread_per_ns, touch->lanes / card->atomic_coalesced_per_ns);
    read_l2(sm, array, key, touch->sectors, chance, needs);
    write_l2(sm, array, key, touch->sectors, LINE_BYTES, needs);
}

// As if its bytes lay side by side, and no block read any of them from the L2 twice.
static void need_ideally(Sm *sm, const Op *op, const Array *array, double chance, Needs *needs) {
    const Card *card = sm->workload->card;
    double bytes = op->ideal_sectors * SECTOR_BYTES;
    needs->l1 = op->ideal_passes;
    if (op->kind == STEP_STORE) {
        needs->to_l2 = bytes;
        needs->l2_ns = bytes / card->l2_write_gbps;
        needs->dram_ns = bytes * fmin(1, array->written * array->pays_write / array->stored) /
                         card->dram_write_gbps;
        return;
    }
    double missing = fmin(1, array->read / array->asked);
    needs->from_l2 = bytes * missing;
    needs->l1 += needs->from_l2 / card->l1_bytes_per_cycle;
    needs->l2_ns = needs->from_l2 / card->l2_read_gbps;
    needs->dram_ns =
        bytes * fmin(1, array->read * array->pays_read / array->asked) / card->dram_read_gbps;
    needs->goes_to_l2 = chance < missing;
    needs->waited_bytes = chance < missing * array->waits ? bytes : 0;
}

static void find_needs(Sm *sm, const Op *op, const Touch *touches, uint32_t copy, Needs *needs) {
    const Workload *work = sm->workload;
    const Step *step = &work->code->steps[op->step];
    const Array *array =
        op->space == PTX_LOCAL ? &LOCAL_MEMORY : work->footprint->of_step[op->step];
    double chance = random_fraction(sm);
    if ((work->change == CHANGE_COALESCE || work->change == CHANGE_REUSE_GLOBAL) &&
        change_alters(work, work->change, op, touches)) {
        need_ideally(sm, op, array, chance, needs);
        needs->l1 /= work->change == CHANGE_REUSE_GLOBAL && op->size <= BANK_BYTES ? 2 : 1;
        return;
    }
    needs->l1 = fmax(op->passes, op->touch_count / work->card->l1_lines_per_cycle);
    uint64_t part = (copy * 0x9e3779b1u >> 8) % array->parts;
    for (const Touch *touch = touches; touch < touches + op->touch_count; touch++) {
        uint64_t key = touch->line | (part + 1) << 32;
        if (op->kind == STEP_STORE)
            store_line(sm, array, key, touch->sectors, touch->lanes * op->size, needs);
        else if (op->kind == STEP_ATOMIC)
            update_line(sm, array, key, touch, chance, needs);
        else
            load_line(sm, array, key, touch->sectors, step->skips_l1, chance, needs);
    }
}

// Returns when it has been served.
static double pass(Sm *sm, Resource resource, double now, double cycles, double weight) {
    if (cycles <= 0 || sm->workload->change == CHANGE_NO_QUEUES)
        return now;
    return queue_up(sm->queues[resource], now, cycles, weight) + cycles;
}

// The card's latencies are averages. Some requests go to the far side of the chip, or find their
// bank busy. That matters, because a warp waits for its slowest load, and a block for its slowest
// warp. `extra` is more delay of the same kind.
static double varied(double luck, double average, double extra) {
    double varying = average * VARYING_SHARE;
    return average - varying - (varying + extra) * log(1 - luck);
}

// From 0 to 1. Lines that lie close together take the same way, so they have the same luck.
static double luck_of(const Touch *touch, uint32_t copy) {
    uint64_t mixed = ((uint64_t)copy << 32 | touch->line / LINES_TOGETHER) * 0x9e3779b97f4a7c15u;
    return (double)((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9u >> 11) * 0x1p-53;
}

// Other SMs' requests get in the way, and more so the busier DRAM is.
static double dram_latency(const Sm *sm, double luck, double now) {
    const Card *card = sm->workload->card;
    double load = fmin(1, sm->dram_cycles / (now + card->dram_cycles));
    double extra = fmax(0, card->dram_loaded_cycles - card->dram_cycles) * load * load;
    double cycles = varied(luck, card->dram_cycles, extra);
    return sm->workload->change == CHANGE_WIDE_LOADS ? cycles / 4 : cycles;
}

static Served serve_global(Sm *sm, const Op *op, const Touch *touches, uint32_t copy, double now) {
    const Workload *work = sm->workload;
    const Card *card = work->card;
    Needs needs;
    needs.l1 = needs.from_l2 = needs.to_l2 = needs.l2_ns = needs.dram_ns = needs.atomic_ns = 0;
    needs.dram_bytes = needs.waited_bytes = needs.earliest = 0;
    needs.goes_to_l2 = false;
    needs.filled_count = 0;
    find_needs(sm, op, touches, copy, &needs);

    double weight = op->weight, per_ns = card->clock_mhz / 1e3 / sm->share;
    double dram = needs.dram_ns * per_ns * work->footprint->dram_slowdown;
    double atomics = needs.atomic_ns * per_ns;
    if (op->kind == STEP_ATOMIC && work->change != CHANGE_NO_CONTENTION)
        atomics = fmax(atomics, work->footprint->hot_cycles / work->footprint->atomics / sm->share);
    double sent = pass(sm, (Resource)UNIT_L1, now, needs.l1, weight);
    double served =
        pass(sm, QUEUE_FROM_L2, now, needs.from_l2 / card->sm_read_bytes_per_cycle, weight);
    served = fmax(served,
                  pass(sm, QUEUE_TO_L2, now, needs.to_l2 / card->sm_write_bytes_per_cycle, weight));
    served = fmax(served, pass(sm, QUEUE_L2, now, needs.l2_ns * per_ns, weight));
    served = fmax(served, pass(sm, QUEUE_ATOMICS, now, atomics, weight));
    served = fmax(served,
                  pass(sm, QUEUE_IN_FLIGHT, now,
                       needs.waited_bytes * card->dram_cycles / card->sm_bytes_in_flight, weight));
    served = fmax(fmax(served, sent), pass(sm, QUEUE_DRAM, now, dram, weight));
    sm->dram_cycles += work->change == CHANGE_NO_QUEUES ? 0 : dram;
    sm->dram_bytes += needs.dram_bytes * weight;
    sm->l2_bytes += (needs.from_l2 + needs.to_l2) * weight;

    double luck = luck_of(touches, copy);
    double latency = needs.waited_bytes > 0    ? dram_latency(sm, luck, now)
                     : op->kind == STEP_ATOMIC ? card->atomic_cycles
                     : needs.goes_to_l2        ? varied(luck, card->l2_cycles, 0)
                                               : card->l1_cycles;
    double done = fmax(served + latency, needs.earliest);
    for (int i = 0; i < needs.filled_count; i++)
        needs.filled[i]->ready = done;
    if (op->kind == STEP_STORE)
        done = served;
    return (Served){fmax(sent - L1_BACKLOG, served - STORE_BACKLOG), done, sent};
}

// Lanes on one address take turns. A float's turn is a whole loop of compare and swap.
static double shared_atomic_cycles(const Workload *work, const Op *op) {
    const Card *card = work->card;
    const Step *step = &work->code->steps[op->step];
    bool is_loop = is_real(step->at->types[0]) || op->size > BANK_BYTES;
    double alone =
        PTX_LANES / (is_loop ? card->shared_atomic_float_per_cycle : card->shared_atomic_per_cycle);
    double together = PTX_LANES / (is_loop ? card->shared_atomic_same_float_per_cycle
                                           : card->shared_atomic_same_per_cycle);
    double turns = step->counts_lanes || work->change == CHANGE_NO_CONTENTION ? 1 : op->steps;
    return fmax(alone * op->passes, alone + (together - alone) * (turns - 1) / (PTX_LANES - 1));
}

Served memory_serve(Sm *sm, const Op *op, const Touch *touches, uint32_t copy, double now) {
    const Workload *work = sm->workload;
    if (op->touch_count)
        return serve_global(sm, op, touches, copy, now);
    double cycles = work->change == CHANGE_NO_CONFLICTS ? op->ideal_passes : op->passes;
    if (op->kind == STEP_ATOMIC && op->lanes) {
        cycles = shared_atomic_cycles(work, op);
        sm->shared_atomics += cycles * op->weight;
    }
    double served = pass(sm, (Resource)UNIT_L1, now, cycles, op->weight);
    return (Served){served - L1_BACKLOG, served + work->card->shared_cycles - 1, served};
}
