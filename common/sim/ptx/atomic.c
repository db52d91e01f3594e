// atom and red. The lanes take their turns from the lowest up. One that changes nothing has only
// read, which is how a thread polls a flag or a lock.
#include <math.h>
#include <string.h>

#include "common/sim/ptx/memory.h"
#include "common/sim/ptx/opcodes.h"
#include "common/sim/ptx/rounding.h"

static uint64_t apply_real(const PtxInstruction *at, PtxType type, uint64_t old, uint64_t value,
                           bool is_global) {
    if (type == TYPE_f64 && is_global && (isnan(double_from(value)) || isnan(double_from(old))))
        return isnan(double_from(value)) ? value : old;
    if (type == TYPE_f64)
        return ptx_double_result(double_from(old) + double_from(value), value, old, 0);
    if (type == TYPE_f32 && is_global) { // the adders beside the L2 cache have no subnormals
        old = ptx_flush(old, type);
        value = ptx_flush(value, type);
    }
    if (!HAS(at, add))
        return ptx_pick(old, value, type, HAS(at, max));
    uint64_t sum = ptx_round_sum(ptx_widen(old, type), ptx_widen(value, type), type, ROUND_NEAREST);
    return type == TYPE_f32 && is_global ? ptx_flush(sum, type) : sum;
}

static uint64_t apply(const PtxInstruction *at, uint64_t old, uint64_t value, uint64_t swap,
                      bool is_global) {
    PtxType type = at->types[0], half = TYPES[type].half;
    if (half)
        return apply_real(at, half, old & 0xffff, value & 0xffff, is_global) |
               apply_real(at, half, old >> 16, value >> 16, is_global) << 16;
    if (is_real(type))
        return apply_real(at, type, old, value, is_global);
    if (HAS(at, min) || HAS(at, max)) {
        bool is_less = is_signed(type) ? (int64_t)value < (int64_t)old : value < old;
        return is_less == HAS(at, min) ? value : old;
    }
    if (HAS(at, inc))
        return old >= value ? 0 : old + 1;
    if (HAS(at, dec))
        return old == 0 || old > value ? value : old - 1;
    if (HAS(at, cas))
        return old == value ? swap : old;
    return HAS(at, add)   ? old + value
           : HAS(at, and) ? old & value
           : HAS(at, or)  ? old | value
           : HAS(at, xor) ? old ^ value
                          : value;
}

// A GPU's warps reach an atomic in no particular order, so code must not get away with counting on
// one. Each warp stops before its first atomic since the last barrier. Then they go on, last first.
static bool hold_for_other_warps(PtxWarp *warp) {
    PtxBlock *block = warp->block;
    if (!block->launch->reverse_atomics || block->backwards || block->warp_count == 1)
        return false;
    block->is_held = true;
    (--warp->next)->executed--;
    warp->yield = YIELD_WARP;
    warp->limit = 0;
    return true;
}

// Changes one lane's bytes in `memory`, element by element if they are a vector.
INLINE void update(const PtxWarp *warp, const PtxInstruction *at, uint32_t lane, uint8_t *memory,
                   size_t size, size_t count, bool is_global) {
    const PtxOperand *values = inputs_of(at) + 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t old = 0, swap = HAS(at, cas) ? read_lane(warp, &values[1], lane) : 0;
        memcpy(&old, memory + i * size, size);
        uint64_t result = apply(at, as_type(old, at->types[0]), read_lane(warp, &values[i], lane),
                                swap, is_global);
        memcpy(memory + i * size, &result, size);
    }
}

// Each lane has `count` elements of `element` bytes.
INLINE void run_sized(PtxWarp *warp, const PtxInstruction *at, uint32_t lanes, size_t element,
                      size_t count) {
    uint64_t addresses[PTX_LANES], where[PTX_LANES];
    uint8_t before[PTX_LANES][MAX_ACCESS_BYTES], after[PTX_LANES * MAX_ACCESS_BYTES];
    size_t size = element * count;
    PtxAccess access = access_of(warp, at, lanes, PTX_ATOMIC_READ, size);
    access.addresses = addresses;
    access.is_exchange = HAS(at, exch);
    ptx_read_addresses(warp, inputs_of(at), addresses);
    ptx_reach(warp, &access, where);

    uint32_t changed = 0;
    PTX_EACH_LANE(lane, lanes) {
        uint8_t *memory = (uint8_t *)pointer_from(where[lane]);
        PtxSpace space = at->space ? at->space : space_of(addresses[lane]);
        memcpy(before[lane], memory, size);
        update(warp, at, lane, memory, element, count, space == PTX_GLOBAL);
        memcpy(after + lane * size, memory, size);
        changed |= (uint32_t)(memcmp(before[lane], memory, size) != 0) << lane;
    }
    // Only now is it known who writes. The host must see that first, so the writes are taken back.
    if (changed && warp->hooks->access) {
        for (int lane = PTX_LANES - 1; lane >= 0; lane--)
            if (changed >> lane & 1)
                memcpy(pointer_from(where[lane]), before[lane], size);
        access.kind = PTX_ATOMIC_WRITE;
        access.event.lanes = changed;
        access.data = after;
        ptx_reach(warp, &access, where);
        PTX_EACH_LANE(lane, changed) {
            memcpy(pointer_from(where[lane]), after + lane * size, size);
        }
    }
    for (size_t i = 0; i < at->result_count; i++) {
        PTX_EACH_LANE(lane, lanes) {
            uint64_t old = 0;
            memcpy(&old, before[lane] + i * element, element);
            write_lane(warp->frame, &at->operands[i], lane, old);
        }
    }
    if (!changed && at->result_count)
        ptx_poll(warp, at, addresses[lowest_lane(lanes)]);
}

// Nearly all atomics are of one word. With that size as a constant, no memcpy is a call.
static void run_atomic(PtxWarp *warp, const PtxInstruction *at, uint32_t lanes) {
    size_t element = bits_of(at->types[0]) / 8;
    if (hold_for_other_warps(warp))
        return;
    if (element == sizeof(uint32_t) && at->detail == 1)
        run_sized(warp, at, lanes, sizeof(uint32_t), 1);
    else
        run_sized(warp, at, lanes, element, at->detail);
}

// `detail` is the length of the vector.
static bool prepare(PtxInstruction *at) {
    at->detail = at->counts[at->result_count ? 2 : 1];
    at->order = at->order == PTX_WEAK ? PTX_RELAXED : at->order;
    size_t bits = bits_of(at->types[0]), size = bits / 8 * at->detail;
    size_t inputs = at->operand_count - at->result_count - HAS(at, cache_hint);
    return bits >= 16 && size <= 16 && (size & (size - 1)) == 0 &&
           (!at->result_count || at->result_count == at->detail) &&
           inputs == 1u + at->detail + HAS(at, cas);
}

const PtxOpcode PTX_ATOMICS[] = {
    {"atom", KIND_NUMBER, "*0=a*0?0l", .run = run_atomic, .prepare = prepare},
    {"red", KIND_NUMBER, "a*0?l", .run = run_atomic, .prepare = prepare},
    {0},
};
