// The time model's measured error, which is printed beside every estimate. The figures come from
// kernels that were kept aside while the model was made: see handouts/guides/estimates.md.
#pragma once

// In percent of the measured time.
enum {
    ESTIMATE_MEDIAN_ERROR = 6,
    ESTIMATE_NINE_IN_TEN = 23, // nine estimates in ten are within this
};
