// make bench: the reference, the expert solution (or SOLUTION=), the vendor library and the card's
// floor, side by side. It is an ordinary grading of the stages' USE_BENCH cases.
#include <math.h>
#include <stdlib.h>

#include "common/peak.h"
#include "common/settings.h"
#include "grader/output/roofline.h"
#include "grader/output/score_table.h"
#include "grader/run/grading.h"
#include "grader/score/results_file.h"
#include "grader/system/progress.h"

enum { CASE, REFERENCE_MS, EXPERT_MS, VENDOR_MS, FLOOR_MS, RATE, SPEED_UP, OF_VENDOR, OF_FLOOR };

// Not the grader's floor, which nothing may beat, but one that a perfect kernel would meet: the
// least bytes at the measured copy rate, or the least arithmetic at the card's peak.
static double attainable_ms(const Result *row, const Device *device) {
    double gflops = peak_roof_gflops(device, roof_precision_of(row));
    return fmax(row->bytes / device->copy_gbps, row->flops / gflops) / 1e6;
}

static void add_row(Table *table, const Result *row, const Part *part, const Device *device) {
    table_row(table);
    table_set(table, CASE, INK_PLAIN, "%s %s", row->part, row->label);
    if (isnan(row->ms)) {
        table_set(table, EXPERT_MS, INK_BAD, "%s",
                  row->verdict == VERDICT_PASS ? "not measured" : result_shown_verdict(row));
        return;
    }
    double floor_ms = attainable_ms(row, device);
    score_table_set_ms(table, REFERENCE_MS, row->reference_ms);
    score_table_set_ms(table, EXPERT_MS, row->ms);
    score_table_set_ms(table, VENDOR_MS, row->vendor_ms);
    score_table_set_ms(table, FLOOR_MS, floor_ms);
    if (part->rate != RATE_NONE)
        table_set(table, RATE, INK_PLAIN, "%.0f %s", score_table_rate(row, row->ms),
                  score_table_rate_unit(part->rate));
    if (!isnan(row->reference_ms))
        table_set(table, SPEED_UP, INK_PLAIN, "%.2fx", row->reference_ms / row->ms);
    if (!isnan(row->vendor_ms))
        table_set(table, OF_VENDOR, INK_PLAIN, "%.0f%%", 100 * row->vendor_ms / row->ms);
    table_set(table, OF_FLOOR, INK_PLAIN, "%.0f%%", 100 * floor_ms / row->ms);
}

// Returns false if a row failed.
static bool print_stage(const Stage *stage, const Result *rows, int count, const Device *device) {
    const char *vendor = stage->vendor ? stage->vendor : "vendor";
    char *heading = formatted("case|reference ms|expert ms|%s ms|floor ms|rate|on reference|of %s|"
                              "of floor",
                              vendor, vendor);
    Table table = {.align = "lrrrrrrrr"};
    table_heading(&table, heading);
    free(heading);
    for (int i = 0; i < count; i++)
        add_row(&table, &rows[i], stage_part(stage, rows[i].part), device);
    score_table_print_title(stdout, stage, NULL);
    table_print(&table, stdout);
    bool passed = true;
    for (int i = 0; i < count; i++) {
        print_indented(stdout, 4, rows[i].message);
        passed = passed && rows[i].verdict == VERDICT_PASS;
    }
    return passed;
}

int main(int argc, char **argv) {
    settings_load(argc, argv);
    if (!setting("SOLUTION", NULL))
        setting_override("SOLUTION", EXPERT);
    if (has_word("sim", setting("BACKEND", "gpu")))
        die("make bench needs a GPU: the simulator does not measure speed");
    setting_override("BACKEND", "gpu");

    Grading grading;
    grading_open(&grading, USE_BENCH);
    progress_clear();
    if (!grading.backend.works)
        die("make bench needs a GPU. %s", grading.backend.note);
    const Device *device = &grading.backend.device;
    printf("%s on the %s (%s): copies at %.0f GB/s, computes at up to %.0f GFLOP/s in FP32.\n",
           grading.solution, device->name, grading.backend.compiler, device->copy_gbps,
           device->peak_gflops);
    grading_build(&grading);

    Results results = {0};
    bool passed = true;
    for (int i = 0; i < grading.count; i++) {
        int first = results.count;
        grading_run(&grading, &grading.entries[i], &results);
        if (results.count > first && !print_stage(grading.entries[i].stage, &results.rows[first],
                                                  results.count - first, device))
            passed = false;
    }
    if (setting("RESULTS", NULL))
        results_write(&results, setting("RESULTS", NULL));
    results_free(&results);
    grading_close(&grading);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
