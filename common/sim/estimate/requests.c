// What one request of a warp asks of memory: its passes over the banks (cost/cost.h), and the lines
// and sectors that it touches.
#include "common/sim/check/memory.h"
#include "common/sim/cost/cost.h"
#include "common/sim/estimate/trace.h"
#include "common/sim/ptx/warp.h"

enum { REMEMBERED_BITS = 10, LOCAL_LINES_A_WARP = 1 << 14 };

// Most requests have the same shape as an earlier one, so each shape is worked out only once.
typedef struct {
    uint64_t key;
    Cost passes;
    uint8_t ideal_sectors, steps;
    bool is_uniform;
} Shape;

WIDE_LOOPS static uint64_t shape_key(const uint32_t *offsets, uint32_t lanes, uint32_t kind) {
    uint32_t first = offsets[lowest_lane(lanes)] & ~(uint32_t)(BANK_BYTES - 1), low = 0, high = 0;
    ALL_32(lane) {
        uint32_t step = (offsets[lane] - first) & -(uint32_t)((lanes & PTX_LANE_BITS[lane]) != 0);
        uint32_t mixed = (step + 0x9e3779b9u * (uint32_t)(lane + 1)) * 0x85ebca6bu;
        mixed ^= mixed >> 15;
        low += mixed;
        high += mixed * mixed;
    }
    return (((uint64_t)high << 32 | low) + ((uint64_t)kind << 32 | lanes) * 0x9e3779b97f4a7c15u) |
           1;
}

static const Shape *shape_of(const uint32_t *offsets, uint32_t lanes, uint32_t size,
                             bool never_pairs, bool is_atomic) {
    static Shape shapes[1 << REMEMBERED_BITS];
    uint64_t key = shape_key(offsets, lanes, size << 2 | (uint32_t)is_atomic << 1 | never_pairs);
    Shape *shape = &shapes[key * 0x9e3779b97f4a7c15u >> (64 - REMEMBERED_BITS)];
    if (shape->key == key)
        return shape;
    *shape = (Shape){key, cost_in_passes(offsets, lanes, size, never_pairs),
                     (uint8_t)cost_in_sectors(offsets, lanes, size).ideal,
                     (uint8_t)(is_atomic ? cost_in_steps(offsets, lanes) : 1), true};
    PTX_EACH_LANE(lane, lanes) {
        shape->is_uniform &= offsets[lane] == offsets[lowest_lane(lanes)];
    }
    return shape;
}

void request_add_touch(WarpTrace *warp, Op *op, Touch touch) {
    if (warp->touch_count == warp->touch_capacity) {
        warp->touch_capacity = 2 * warp->touch_capacity + 64;
        warp->touches = reallocate(warp->touches, warp->touch_capacity, sizeof(Touch));
    }
    warp->touches[warp->touch_count++] = touch;
    op->touch_count++;
}

WIDE_LOOPS static void add_touches(const uint32_t *lines, const uint32_t *offsets, uint32_t lanes,
                                   WarpTrace *warp, Op *op) {
    while (lanes) {
        uint32_t line = lines[lowest_lane(lanes)], alike = 0, sectors = 0;
        ALL_32(lane) {
            uint32_t here = bit_if(lines[lane] == line, lane) & lanes;
            alike |= here;
            sectors |= (uint32_t)(here != 0) << offsets[lane] % LINE_BYTES / SECTOR_BYTES;
        }
        uint32_t steps = op->steps > 1 ? cost_in_steps(offsets, alike) : 1;
        request_add_touch(warp, op, (Touch){line, sectors, __builtin_popcount(alike), steps});
        lanes &= ~alike;
    }
}

// A GPU interleaves the lanes' local memory: word w of every lane is in line w.
static void describe_local(const PtxAccess *access, WarpTrace *warp, Op *op) {
    uint32_t lines[PTX_LANES], offsets[PTX_LANES];
    for (uint32_t word = 0; word * BANK_BYTES < access->size; word++) {
        ALL_32(lane) {
            uint32_t index = (uint32_t)access->addresses[lane] / BANK_BYTES + word;
            lines[lane] =
                LOCAL_LINE | (access->event.warp * LOCAL_LINES_A_WARP + index % LOCAL_LINES_A_WARP);
            offsets[lane] = lane * BANK_BYTES;
        }
        add_touches(lines, offsets, access->event.lanes, warp, op);
        op->passes = ++op->ideal_passes;
        op->ideal_sectors += LINE_BYTES / SECTOR_BYTES;
    }
}

uint32_t count_different(const uint32_t *values, uint32_t lanes) {
    uint32_t count = 0;
    for (; lanes; count++) {
        uint32_t first = values[lowest_lane(lanes)];
        ALL_32(lane) {
            lanes &= ~bit_if(values[lane] == first, lane);
        }
    }
    return count;
}

void request_describe(const PtxAccess *access, const Step *step, WarpTrace *warp, Op *op) {
    if (access->kind == PTX_ATOMIC_WRITE || access->kind >= PTX_COPY_LAND)
        return;
    uint32_t offsets[PTX_LANES], lines[PTX_LANES], lanes = access->event.lanes;
    uint32_t size = step->joined_size ? step->joined_size : access->size;
    size = size > WIDEST_ACCESS ? WIDEST_ACCESS : size;
    ALL_32(lane) {
        offsets[lane] = (uint32_t)access->addresses[lane] & ~(size - 1);
        lines[lane] = (uint32_t)((access->addresses[lane] & ~ARENA_BIT) / LINE_BYTES);
    }
    if (access->kind != PTX_COPY_START) {
        op->space = access->space;
        op->size = (uint8_t)size;
    }
    if (access->space == PTX_LOCAL) {
        describe_local(access, warp, op);
        return;
    }
    bool never_pairs = access->kind != PTX_LOAD || access->is_matrix;
    const Shape *shape = shape_of(offsets, lanes, size, never_pairs, step->kind == STEP_ATOMIC);
    op->is_uniform = shape->is_uniform;
    op->steps = shape->steps;
    if (access->space == PTX_CONST) { // the constant cache serves one address at a time
        op->passes = op->ideal_passes = (uint16_t)count_different(offsets, lanes);
        return;
    }
    // A copy's data passes over the banks only once, on its way into shared memory.
    if (access->kind != PTX_COPY_READ) {
        op->passes += shape->passes.transactions;
        op->ideal_passes += shape->passes.ideal;
    }
    if (access->space == PTX_GLOBAL) {
        op->ideal_sectors += shape->ideal_sectors;
        add_touches(lines, offsets, lanes, warp, op);
    }
}
