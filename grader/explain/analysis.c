// Answers simple questions about an analysis. Any of its three sources may be missing.
#include "grader/explain/analysis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/peak.h"

Analysis analysis_blank(const Stage *stage, const Part *part, const Source *source) {
    return (Analysis){.stage = stage,
                      .part = part,
                      .source = source,
                      .counted.row = result_blank(),
                      .estimated = {.row = result_blank(), .reference.ms = NAN},
                      .timed.row = result_blank()};
}

void analysis_free(Analysis *analysis) {
    counts_free(&analysis->counted.counts);
    free(analysis->estimated.estimate);
    results_free(&analysis->estimated.rows);
    kernels_free(&analysis->timed.kernels);
}

// The simulator's failure comes first, because it names the line. The GPU's comes first only if the
// simulator could not run the code.
const Result *analysis_failure(const Analysis *analysis) {
    const Result *counted = &analysis->counted.row, *timed = &analysis->timed.row;
    if (timed->verdict != VERDICT_PASS && !verdict_is_judged(counted->verdict))
        return timed;
    if (counted->verdict != VERDICT_PASS)
        return counted;
    if (timed->verdict != VERDICT_PASS)
        return timed;
    return analysis->estimated.row.verdict != VERDICT_PASS ? &analysis->estimated.row : NULL;
}

bool analysis_has_figures(const Analysis *analysis) {
    return analysis->counted.found || analysis->estimated.estimate || analysis->timed.found;
}

const Buffer *analysis_buffer(const Analysis *analysis, const LineAccess *access) {
    const Problem *shapes = &analysis->counted.shapes;
    for (int i = 0; i < shapes->buffer_count && !access_is_shared(access); i++)
        if (strcmp(shapes->buffers[i].name, access->array) == 0)
            return &shapes->buffers[i];
    return NULL;
}

double counted_bytes(const Counted *counted) {
    const Traffic *traffic = &counted->traffic;
    return (double)(traffic->global_loads.transactions + traffic->global_stores.transactions) *
           SECTOR_BYTES;
}

Roof timed_roof(const Timed *timed) {
    return (Roof){timed->device.copy_gbps, peak_roof_gflops(&timed->device, timed->work.precision)};
}

double timed_roof_share(const Timed *timed) {
    return roof_share(timed_roof(timed), timed->work.bytes, timed->work.flops, timed->row.ms);
}

bool timed_is_memory_bound(const Timed *timed) {
    return strcmp(roof_limit(timed_roof(timed), timed->work.bytes, timed->work.flops), "memory") ==
           0;
}
