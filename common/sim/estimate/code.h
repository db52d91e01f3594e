// A kernel in both its forms. The simulator runs its PTX, and a Step is one instruction of that.
// The card would run its machine code (instructions.h), and stretches.h ties the two together.
#pragma once

#include "common/card.h"
#include "common/sim/compiled/modules.h"
#include "common/sim/ptx/warp.h"

typedef enum {
    STEP_FREE, // a step that seldom becomes a machine instruction, or an Op that does nothing
    STEP_COMPUTE,
    STEP_LOAD,
    STEP_STORE,
    STEP_ATOMIC,
    STEP_COPY,   // cp.async
    STEP_COMMIT, // it closes a group of such copies
    STEP_AWAIT,  // it waits for them
    STEP_BRANCH,
    STEP_BARRIER,
    STEP_FENCE,
} StepKind;

// Each of an SM's four schedulers has its own units, except that all four share UNIT_L1.
typedef enum {
    UNIT_FP32,
    UNIT_FP64,
    UNIT_INTEGER,
    UNIT_MULTIPLY,
    UNIT_SPECIAL,
    UNIT_TENSOR,
    UNIT_L1,
    UNIT_COUNT
} Unit;

enum { SCHEDULERS = 4, WIDEST_ACCESS = 16 };

typedef struct Loop Loop;

typedef struct Step {
    const PtxInstruction *at;
    StepKind kind;
    Unit unit;                  // UNIT_TENSOR or UNIT_L1, if it uses those
    float flops;                // for each lane
    uint32_t *outputs, *inputs; // registers, by number. The guard is among the inputs
    uint8_t output_count, input_count;
    uint32_t address; // the register that holds it; 0 if there is none

    bool is_target;      // of a branch
    bool is_division;    // or a remainder, or a root
    bool is_matrix;      // wmma or ldmatrix, whose lanes' addresses are not the program's choice
    bool compares_lanes; // __match_any_sync
    bool skips_l1;       // a global load that always goes to the L2
    bool counts_lanes;   // an atomic that adds 1, which a GPU does once for all lanes on an address
    uint8_t joined_size; // if ptxas has joined it with its neighbours: the bytes of them all
    struct Landmark *landmarks;

    // For a load or an atomic: what its value decides. See flow.c.
    bool steers, steers_time;
    bool is_steered; // its address depends on what was loaded from global memory

    Loop *begins, *closes; // the loop whose head it is, and the one that it branches back to
} Step;

typedef struct {
    uint32_t writes; // the steps that write it
    const PtxOperand *operand;
} Register;

typedef struct Code {
    const Kernel *kernel;
    Step *steps; // the kernel's, and then those of every function that it could call
    uint32_t step_count;
    Step **step_of;      // by PtxInstruction.id
    Register *registers; // they count from 1
    uint32_t register_count, loop_count;
    struct Instruction *instructions; // and after them one that stands in for any that is not found
    struct Stretch *stretches;
    uint32_t instruction_count, stretch_count;
    struct Code *next;
} Code;

// Made on first use, and kept.
Code *code_of(const Kernel *kernel, const Card *card);

// Whether its opcode is one of `names`, which have spaces between them: "add sub cp.async".
bool step_is(const Step *step, const char *names);

// The number of the register that an operand of this step names; 0 for a literal.
uint32_t step_register(const Code *code, const Step *step, const PtxOperand *operand);
int64_t literal_of(const Code *code, const PtxOperand *operand);

static inline bool kind_uses_memory(StepKind kind) {
    return kind >= STEP_LOAD && kind <= STEP_COPY;
}

static inline bool step_uses_memory(const Step *step) {
    return kind_uses_memory(step->kind);
}

// Some of the stages of code_of.
void describe_step(const Code *code, Step *step); // steps.c
void find_steering(Code *code);                   // flow.c
void find_loops(Code *code);                      // loops.c
