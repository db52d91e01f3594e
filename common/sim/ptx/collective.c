// Shuffles, votes and __syncwarp. Each lane leaves an offer. The operation completes when every
// live lane in its mask has made an offer of the same kind, even from another line of the program.
#include "common/sim/ptx/opcodes.h"
#include "common/sim/ptx/waits.h"

typedef enum { SYNC, SHUFFLE, VOTE, MATCH, REDUCE, ELECT } Operation;

enum { OUT_OF_RANGE = PTX_LANES }; // added to a shuffle's source if the lane keeps its own value

// `control` holds the last lane of a segment in bits 0 to 4, and the segment's mask in 8 to 12.
static uint32_t source_lane(const PtxInstruction *at, int lane, int step, uint32_t control) {
    int segment = (int)(control >> 8 & 31), first = lane & segment;
    int bound = first | (int)(control & 31 & ~segment);
    int source = HAS(at, up)     ? lane - step
                 : HAS(at, down) ? lane + step
                 : HAS(at, bfly) ? lane ^ step
                                 : first | (step & ~segment);
    bool is_in_range = HAS(at, up) ? source >= bound : source <= bound;
    return is_in_range ? source : lane + OUT_OF_RANGE;
}

static uint32_t lanes_offering(const PtxWarp *warp, uint32_t group, uint64_t value) {
    uint32_t lanes = 0;
    PTX_EACH_LANE(lane, group) {
        lanes |= (uint32_t)(warp->offers[lane].value == value) << lane;
    }
    return lanes;
}

// Signed values were extended to 64 bits and unsigned ones are small, so one comparison serves
// both.
static uint64_t combine(const PtxInstruction *at, uint64_t a, uint64_t b) {
    if (HAS(at, min) || HAS(at, max))
        return ((int64_t)a < (int64_t)b) == HAS(at, min) ? a : b;
    return HAS(at, add) ? a + b : HAS(at, and) ? a & b : HAS(at, or) ? a | b : a ^ b;
}

// The result of an operation that gives every lane the same.
static uint64_t common_result(const PtxWarp *warp, const PtxInstruction *at, uint32_t group) {
    uint64_t result = warp->offers[lowest_lane(group)].value;
    if (at->detail == VOTE) {
        uint32_t yes = lanes_offering(warp, group, 1);
        return HAS(at, ballot) ? yes
               : HAS(at, any)  ? yes != 0
                               : yes == group || (HAS(at, uni) && !yes);
    }
    if (at->detail == MATCH)
        return lanes_offering(warp, group, result) == group ? group : 0;
    if (at->detail == ELECT)
        return lowest_lane(group);
    PTX_EACH_LANE(lane, at->detail == REDUCE ? group & (group - 1) : 0) {
        result = combine(at, result, warp->offers[lane].value);
    }
    return result;
}

static uint64_t shuffled(const PtxWarp *warp, const PtxEvent *event, uint32_t lane) {
    uint32_t source = warp->offers[lane].source % PTX_LANES;
    if (event->lanes >> source & 1)
        return warp->offers[source].value;
    PtxFault fault = {*event, .kind = PTX_FAULT_ABSENT_LANE, .value = source};
    fault.event.lanes = 1u << lane;
    ptx_warn(&fault);
    return warp->block->launch->garbage;
}

// For each lane, the lanes of the group that offer its value. A radix sort does this for every key.
WIDE_LOOPS static void find_matches(const PtxWarp *warp, uint32_t group,
                                    uint32_t *restrict matches) {
    uint32_t low[PTX_LANES], high[PTX_LANES];
    ALL_32(lane) {
        low[lane] = (uint32_t)warp->offers[lane].value;
        high[lane] = (uint32_t)(warp->offers[lane].value >> 32);
        matches[lane] = 0;
    }
    PTX_EACH_LANE(other, group) {
        uint32_t bit = 1u << other, other_low = low[other], other_high = high[other];
        ALL_32(lane) {
            matches[lane] |=
                -(uint32_t)((low[lane] == other_low) & (high[lane] == other_high)) & bit;
        }
    }
}

// Lanes that have waited may each be at a different instruction, with different registers.
static void complete(PtxWarp *warp, const PtxEvent *event, bool have_waited) {
    const PtxInstruction *kind = event->instruction;
    uint64_t common = common_result(warp, kind, event->lanes);
    bool matches_any = kind->detail == MATCH && HAS(kind, any);
    uint32_t matches[PTX_LANES] = {0};
    if (matches_any)
        find_matches(warp, event->lanes, matches);
    PTX_EACH_LANE(lane, kind->detail == SYNC ? 0 : event->lanes) {
        const PtxInstruction *at = have_waited ? warp->places[lane] - 1 : kind;
        const PtxFrame *frame = have_waited ? warp->frames[lane] : warp->frame;
        uint64_t result = common;
        bool flag = kind->detail == ELECT ? lane == common : common != 0;
        if (kind->detail == SHUFFLE) {
            result = shuffled(warp, event, lane);
            flag = warp->offers[lane].source < OUT_OF_RANGE;
        } else if (matches_any) {
            result = matches[lane];
        }
        write_lane(frame, &at->operands[0], lane, result);
        if (at->result_count > 1)
            write_lane(frame, &at->operands[1], lane, flag);
    }
    ptx_meet(warp, event, kind->detail == SYNC ? PTX_MEET_SYNC : PTX_MEET_VALUES);
}

// The waiting lanes that have the same operation and mask as `lane`.
static uint32_t partners(const PtxWarp *warp, uint32_t lane) {
    const PtxInstruction *own = warp->places[lane] - 1;
    uint32_t mask = warp->offers[lane].mask, lanes = 0;
    PTX_EACH_LANE(other, mask & warp->at_operation) {
        const PtxInstruction *at = warp->places[other] - 1;
        if (at->detail == own->detail && at->words[0] == own->words[0] &&
            at->words[1] == own->words[1] && !((warp->offers[other].mask ^ mask) & warp->live))
            lanes |= 1u << other;
    }
    return lanes;
}

void ptx_settle_operations(PtxWarp *warp) {
    for (uint32_t left = warp->at_operation; left;) {
        uint32_t lane = lowest_lane(left), group = partners(warp, lane);
        if (group == (warp->offers[lane].mask & warp->live)) {
            PtxEvent event = ptx_waiting_event(warp, group);
            complete(warp, &event, true);
            ptx_wake(warp, group, &warp->at_operation);
        }
        left &= ~group;
    }
}

void ptx_fail_operation(PtxWarp *warp) {
    uint32_t lane = lowest_lane(warp->at_operation), mask = warp->offers[lane].mask;
    uint32_t here = partners(warp, lane);
    ptx_fail(&(PtxFault){ptx_waiting_event(warp, here),
                         ptx_waiting_event(warp, mask & warp->live & ~here),
                         .kind = PTX_FAULT_MASK_WAITS, .value = mask});
}

static void run_collective(PtxWarp *warp, const PtxInstruction *at, uint32_t lanes) {
    const PtxOperand *in = inputs_of(at), *mask = &at->operands[at->operand_count - 1];
    bool is_all_here = true;
    PTX_EACH_LANE(lane, lanes) {
        PtxOffer *offer = &warp->offers[lane];
        offer->mask = read_lane(warp, mask, lane);
        offer->value = read_lane(warp, &in[0], lane);
        if (at->detail == SHUFFLE)
            offer->source = source_lane(at, (int)lane, (int)(read_lane(warp, &in[1], lane) & 31),
                                        read_lane(warp, &in[2], lane));
        if (!(offer->mask >> lane & 1))
            ptx_fail_at(warp, at, 1u << lane, PTX_FAULT_NOT_IN_MASK, offer->mask);
        is_all_here &= (offer->mask & warp->live) == lanes;
    }
    PtxEvent event = event_of(warp, at, lanes);
    if (at->mask_is_activemask && warp->activemask_is_unsure)
        ptx_warn(&(PtxFault){event, .kind = PTX_FAULT_ACTIVEMASK,
                             .value = warp->offers[lowest_lane(lanes)].mask});
    if (is_all_here) {
        complete(warp, &event, false);
    } else {
        ptx_leave(warp, lanes, &warp->at_operation, warp->next, warp->frame);
        ptx_settle_operations(warp);
    }
}

static void run_activemask(PtxWarp *warp, const PtxInstruction *at, uint32_t lanes) {
    warp->activemask_is_unsure = warp->has_diverged;
    PTX_EACH_LANE(lane, lanes) {
        write_lane(warp->frame, at->operands, lane, lanes);
    }
}

static bool prepare(PtxInstruction *at) {
    static const char *const NAMES[] = {"bar", "shfl", "vote", "match", "redux", "elect"};
    while (!starts_with(at->name, NAMES[at->detail]))
        at->detail++;
    return HAS(at, sync);
}

const PtxOpcode PTX_COLLECTIVES[] = {
    {"bar.warp", 0, "u", .run = run_collective, .prepare = prepare},
    {"shfl", 0, "0|=0uuu", .run = run_collective, .prepare = prepare},
    {"vote", 0, "0=pu", .run = run_collective, .prepare = prepare},
    {"match", 0, "u|=0u", .run = run_collective, .prepare = prepare},
    {"redux", KIND_INTEGER, "0=0u", .run = run_collective, .prepare = prepare},
    {"elect", 0, "u|=u", .run = run_collective, .prepare = prepare},
    {"activemask", 0, "0=", .run = run_activemask},
    {0},
};
