// The totals of one estimate, and the file in which the reference's are stored. They name no kernel
// and no line, so a students' copy can have them without having the answer.
//
// The file has a header, and a row for each case with tabs between the cells.
#pragma once

#include "common/case.h"
#include "common/estimate.h"
#include "common/text.h"

typedef struct {
    double ms;        // NaN if there are no figures
    bool is_measured; // `ms` is a GPU's recorded time, and nothing else is known
    Limit limit;
    double launches, dram_bytes, instructions;
    double threads;             // in a launch, on average over the kernels' time
    double use_ms[LIMIT_COUNT]; // what each limit would take if it were the only cost
    double saved_ms[CHANGE_COUNT];
} Figures;

Figures figures_of(const Estimate *estimate);

double launch_blocks(const LaunchEstimate *launch);
double launch_block_threads(const LaunchEstimate *launch);

typedef struct {
    int stage;
    char part[64], settings[CASE_TEXT_SIZE];
    char source_hash[20], model_hash[20]; // of what was estimated, and of the model and the card
    Figures figures;
} StoredRow;

// Start from {0}.
typedef struct {
    StoredRow *rows;
    int count;
} StoredFigures;

// A row that is damaged, or of another format, is left out: it can always be made again.
StoredFigures figures_parse(const char *text);
void figures_format(const StoredFigures *stored, Text *text);

// NULL if that case is not there.
StoredRow *figures_find(const StoredFigures *stored, int stage, const char *part,
                        const char *settings);

// Replaces the row of the same case, or else adds one.
void figures_store(StoredFigures *stored, const StoredRow *row);
void figures_free(StoredFigures *stored);
