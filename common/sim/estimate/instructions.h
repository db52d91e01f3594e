// A kernel's machine instructions, as far as their time goes. ptxas has put them in order, and has
// written into each one how its warp must wait:
//
//   - After an instruction, the warp stalls for a fixed number of cycles. That covers arithmetic.
//   - A slow instruction, such as a load, names one of six *scoreboards*. Any instruction that
//     needs its result then waits for that scoreboard.
#pragma once

#include "common/sim/estimate/code.h"

enum { SCOREBOARDS = 6, NO_SCOREBOARD = 7 };

typedef enum { FLOW_ON, FLOW_JUMP, FLOW_CALL, FLOW_RETURN, FLOW_EXIT } Flow;

typedef struct Instruction {
    Step *step; // that it was made from
    StepKind kind;
    PtxSpace space; // of an access
    Unit unit;
    float busy, latency; // cycles of its unit, and until its scoreboard is free
    uint8_t stall;
    uint8_t waits;       // a bit for each scoreboard
    uint8_t sets;        // the scoreboard of its result,
    uint8_t holds;       // and the one that is busy until it has read its registers
    uint8_t size;        // the bytes that each lane loads or stores
    bool is_guarded;     // it has a predicate
    bool compares_lanes; // __match_any_sync
    Flow flow;
    uint32_t target;       // the index of the instruction that it jumps to or calls
    uint32_t displacement; // of an access
} Instruction;

// Fills in the Code's instructions. It has none if ptxas left no machine code.
void decode_instructions(Code *code, const Card *card);
