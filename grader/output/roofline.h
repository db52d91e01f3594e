// The roofline model. A kernel can be no faster than the card moves its bytes, and no faster than
// the card does its arithmetic. The slower of these two limits is the kernel's roof.
#pragma once

#include "common/stage.h"
#include "grader/output/plot.h"
#include "grader/score/result.h"

// A card's measured copy rate, and its peak rate of arithmetic.
typedef struct {
    double gbps, gflops;
} Roof;

// The time that the roof allows for this work, as a share of the `ms` that it took.
double roof_share(Roof roof, double bytes, double flops, double ms);

// "memory" or "arithmetic": the limit that this work would meet first.
const char *roof_limit(Roof roof, double bytes, double flops);

// Start with roofline_open, add a mark for each kernel, and end with roofline_draw.
Plot roofline_open(const char *file_name, const char *device);
void roofline_mark(Plot *plot, const char *name, double bytes, double flops, double ms);
void roofline_draw(Plot *plot, Roof roof, Text *page, const char *caption);

// Which of the card's peaks is the roof of a row's case.
WorkPrecision roof_precision_of(const Result *row);
