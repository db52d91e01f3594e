// Sums an estimate over its launches, and writes and reads such sums.
#include "grader/run/figures.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "grader/system/tsv.h"

// Raise it when a column changes, or when a Limit or a Change is added anywhere but at the end.
enum { FORMAT_VERSION = 1 };

double launch_blocks(const LaunchEstimate *launch) {
    return (double)launch->grid[0] * launch->grid[1] * launch->grid[2];
}

double launch_block_threads(const LaunchEstimate *launch) {
    return (double)launch->block[0] * launch->block[1] * launch->block[2];
}

Figures figures_of(const Estimate *estimate) {
    Figures figures = {.ms = estimate->ms, .limit = estimate->limit};
    memcpy(figures.saved_ms, estimate->saved_ms, sizeof figures.saved_ms);
    double kernels_ms = 0;
    for (uint32_t i = 0; i < estimate->launch_count; i++) {
        const LaunchEstimate *launch = &estimate->launches[i];
        figures.threads += launch_blocks(launch) * launch_block_threads(launch) * launch->ms;
        kernels_ms += launch->ms;
        figures.launches += launch->count;
        figures.dram_bytes += launch->dram_bytes;
        figures.instructions += launch->instructions;
        for (Limit limit = 0; limit < LIMIT_COPIES; limit++)
            figures.use_ms[limit] += launch->limit_ms[limit];
    }
    figures.threads = kernels_ms > 0 ? round(figures.threads / kernels_ms) : 0;
    for (Limit limit = LIMIT_COPIES; limit < LIMIT_COUNT; limit++)
        figures.use_ms[limit] = estimate->limit_ms[limit];
    return figures;
}

// A list is one cell, with spaces between its numbers. Any that it lacks stay 0.
static void read_list(TsvRow *row, double *values, int count) {
    char *rest = tsv_cell(row);
    for (int i = 0; i < count && rest; i++)
        row->broken |= !parse_real(strsep(&rest, " "), &values[i]) || values[i] < 0;
}

static void add_list(Text *text, const double *values, int count) {
    for (int i = 0; i < count; i++)
        text_add(text, "%s%.4g", i ? " " : "\t", values[i]);
}

static StoredRow read_row(TsvRow *cells) {
    StoredRow row = {0};
    tsv_integer(cells, FORMAT_VERSION, FORMAT_VERSION);
    row.stage = (int)tsv_integer(cells, 0, INT_MAX);
    tsv_text(cells, row.part, sizeof row.part);
    tsv_text(cells, row.settings, sizeof row.settings);
    tsv_text(cells, row.source_hash, sizeof row.source_hash);
    tsv_text(cells, row.model_hash, sizeof row.model_hash);
    row.figures.ms = tsv_real(cells);
    row.figures.limit = (Limit)tsv_integer(cells, 0, LIMIT_COUNT - 1);
    row.figures.launches = tsv_real(cells);
    row.figures.dram_bytes = tsv_real(cells);
    row.figures.instructions = tsv_real(cells);
    row.figures.threads = tsv_real(cells);
    read_list(cells, row.figures.use_ms, LIMIT_COUNT);
    read_list(cells, row.figures.saved_ms, CHANGE_COUNT);
    return row;
}

StoredFigures figures_parse(const char *text) {
    StoredFigures stored = {0};
    AUTO_FREE char *copy = formatted("%s", text);
    for (char *rest = copy; rest;) {
        TsvRow cells = {.rest = strsep(&rest, "\n")};
        StoredRow row = read_row(&cells);
        if (!cells.broken)
            figures_store(&stored, &row);
    }
    return stored;
}

void figures_format(const StoredFigures *stored, Text *text) {
    text_add(text, "format\tstage\tpart\tsettings\tsource_hash\tmodel_hash\testimated_ms\tlimit\t"
                   "launches\tdram_bytes\tinstructions\tthreads\tuse_ms\tsaved_ms\n");
    for (const StoredRow *row = stored->rows; row < stored->rows + stored->count; row++) {
        const Figures *figures = &row->figures;
        text_add(text, "%d\t%d\t%s\t%s\t%s\t%s\t%.6g\t%d\t%.0f\t%.4g\t%.4g\t%.0f", FORMAT_VERSION,
                 row->stage, row->part, row->settings, row->source_hash, row->model_hash,
                 figures->ms, figures->limit, figures->launches, figures->dram_bytes,
                 figures->instructions, figures->threads);
        add_list(text, figures->use_ms, LIMIT_COUNT);
        add_list(text, figures->saved_ms, CHANGE_COUNT);
        text_add(text, "\n");
    }
}

StoredRow *figures_find(const StoredFigures *stored, int stage, const char *part,
                        const char *settings) {
    for (StoredRow *row = stored->rows; row < stored->rows + stored->count; row++)
        if (row->stage == stage && strcmp(row->part, part) == 0 &&
            strcmp(row->settings, settings) == 0)
            return row;
    return NULL;
}

void figures_store(StoredFigures *stored, const StoredRow *row) {
    StoredRow *place = figures_find(stored, row->stage, row->part, row->settings);
    if (!place) {
        stored->rows = reallocate(stored->rows, stored->count + 1, sizeof *row);
        place = &stored->rows[stored->count++];
    }
    *place = *row;
}

void figures_free(StoredFigures *stored) {
    free(stored->rows);
    *stored = (StoredFigures){0};
}
