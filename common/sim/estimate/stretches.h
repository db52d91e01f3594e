// The simulator runs PTX, but the time depends on the machine code, which ptxas has unrolled,
// merged and put in another order. This is the map that leads from one to the other.
//
// A *stretch* is machine code with no jump into or out of it. A *landmark* is a step of the PTX
// that can be recognised in a stretch. A warp that runs the step must have run a stretch that holds
// it. Every access and barrier is a landmark. Where a piece of PTX has none, one of its steps is
// chosen.
#pragma once

#include "common/sim/estimate/instructions.h"

typedef struct Landmark {
    const Step *step;
    struct Stretch *stretch;
    uint32_t times;   // that the stretch runs the step: 4 in a loop that is unrolled by 4
    uint32_t *places; // an access's instructions, counted from the stretch's first
    uint32_t place_count;
    bool is_certain; // it has no predicate, so the stretch never runs without it
    struct Landmark *next_in_stretch, *next_of_step;
} Landmark;

typedef struct Stretch {
    uint32_t first, count; // instructions
    Landmark *landmarks;
    struct Way *ways; // see routes.c
} Stretch;

static inline const Instruction *last_of(const Code *code, const Stretch *stretch) {
    return &code->instructions[stretch->first + stretch->count - 1];
}

// Fills in the Code's stretches, and each step's landmarks.
void find_stretches(Code *code); // routes.c
void find_landmarks(Code *code); // landmarks.c

// ---- routes.c ----

// The cheapest way from one stretch to another that passes no certain landmark. Such a way is made
// of the code that ptxas adds, as when it chooses among a loop's unrolled forms.
typedef struct Way {
    bool exists;
    double cost;
    const Stretch *before; // the last stretch on the way; NULL if it is a single jump
    bool goes_back, has_called, passes_landmark;
} Way;

const Way *way_between(const Code *code, Stretch *from, const Stretch *to);
