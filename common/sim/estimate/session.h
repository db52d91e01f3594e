// The time model, which handouts/guides/estimates.md explains. While a session is open it takes the
// engine's place, and hears of every call of the runtime. A launch goes through these steps:
//
//     code.h         the kernel's PTX is matched with the machine code that ptxas made of it
//     sample.h       a few blocks run, at the launch's full size, and leave traces
//     arrays.h       the traces show how much memory the whole grid uses
//     replay.h       they are replayed on one SM, with the card's rates and latencies
//     ledger.h       the launch takes its place among the call's copies and waits
#pragma once

#include "common/card.h"
#include "common/estimate.h"

typedef struct {
    bool has_head_start; // see timeline.h
    bool faults_only;    // run only each launch's first and last block, and time nothing
    bool is_repeat;      // an earlier session has skipped blocks in the same memory

    // Up to this many launches run whole, so that their outputs are right, for as long as their
    // instructions add up to no more than `whole_budget`.
    uint64_t whole_launches;
    double whole_budget;
} SessionPlan;

// What a session found out for a second try.
typedef struct {
    bool has_kept_something;    // memory or streams, which a second call may use again
    uint64_t steering_launches; // the estimate would not be rough if this many had run whole,
    double steering_cost;       // which takes about this many instructions
} SessionFindings;

void session_open(const Card *card, SessionPlan plan, Estimate *estimate);
SessionFindings session_close(void);

// For a whole program: opens a session if the variables of program/report.h ask for one.
void session_open_for_program(void);
