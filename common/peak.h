// A card's peak rate of arithmetic in each precision. A time that beats the peak is flagged, so
// where cards of one architecture differ, the fastest of them sets the number.
#pragma once

#include "common/device.h"
#include "common/stage.h"

// In GFLOP/s, on dense data. 0 if it is not known, as for an architecture newer than the kit.
double peak_gflops(const Device *device, WorkPrecision precision);

// The same for a roofline or a table, which needs a number. An architecture that is not known gets
// the highest ratio of any that is, so that no kernel is wrongly told that it has reached the roof.
double peak_roof_gflops(const Device *device, WorkPrecision precision);

// As "FP16".
const char *peak_name(WorkPrecision precision);
