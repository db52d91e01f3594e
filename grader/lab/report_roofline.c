// The report's "Roofline" section. It shows times from a GPU or, if no run had one, estimates.
#include "grader/lab/report_roofline.h"

#include <math.h>
#include <string.h>

#include "common/files.h"
#include "common/peak.h"
#include "grader/output/estimate_table.h"
#include "grader/output/page.h"
#include "grader/output/roofline.h"
#include "grader/run/card_choice.h"
#include "grader/run/plan.h"

// The student's own runs count, or those of any solution if there are none.
static const Run *latest_on_gpu(const Notebook *notebook) {
    const Run *latest = NULL;
    for (const Run *run = notebook->runs; run < notebook->runs + notebook->count; run++)
        if (run->copy_gbps > 0 && run->peak_gflops > 0 && run->kind != RUN_CASE &&
            (!latest || run_is_own(run) || !run_is_own(latest)))
            latest = run;
    return latest;
}

// Describes the card of the student's latest estimates as if a run had been on it.
static bool find_estimated(const Notebook *notebook, Run *card) {
    for (int i = notebook->count - 1; i >= 0; i--) {
        const Run *run = &notebook->runs[i];
        bool counts = run_is_own(run) && run->kind != RUN_CASE;
        AUTO(results_free) Results results = counts ? run_results(run) : (Results){0};
        for (const Result *row = results.rows; row < results.rows + results.count; row++) {
            AUTO_FREE char *path = card_path(row->estimate.card);
            if (isnan(row->estimate.ms) || !is_file(path))
                continue;
            Card rates = card_read(path);
            Device device = card_device(&rates);
            *card = (Run){.backend = ESTIMATED_BACKEND,
                          .solution = STUDENT_SOLUTION,
                          .copy_gbps = device.copy_gbps,
                          .peak_gflops = device.peak_gflops};
            SET_FIELD(card->device, device.name);
            return true;
        }
    }
    return false;
}

// The run's rows with their times on this card. A row that has none there has an `ms` of NaN.
static Results times_on(const Run *card, const Run *run) {
    bool estimated = run_is_estimated(card);
    Results results =
        estimated || strcmp(run->device, card->device) == 0 ? run_results(run) : (Results){0};
    for (Result *row = results.rows; estimated && row < results.rows + results.count; row++)
        *row =
            strcmp(row->estimate.card, card->device) == 0 ? estimate_as_times(row) : result_blank();
    return results;
}

static Roof roof_of(const Run *card) {
    return (Roof){card->copy_gbps, card->peak_gflops};
}

static double share_of_roof(const Result *row, const Run *card) {
    return roof_share(roof_of(card), row->bytes, row->flops, row->ms);
}

// The part's case that comes nearest the roof, from the latest run that timed it.
static bool find_best(const Notebook *notebook, const Run *card, const Stage *stage,
                      const Part *part, Result *best) {
    bool found = false;
    for (int i = notebook->count - 1; i >= 0 && !found; i--) {
        const Run *run = &notebook->runs[i];
        if (run->stage != stage->number || run->kind == RUN_CASE ||
            strcmp(run->solution, card->solution) != 0)
            continue;
        AUTO(results_free) Results results = times_on(card, run);
        for (const Result *row = results.rows; row < results.rows + results.count; row++) {
            if (strcmp(row->part, part->name) == 0 && row->verdict == VERDICT_PASS &&
                row->speed != SPEED_FLAGGED && row->ms > 0 && row->bytes > 0 &&
                (!found || share_of_roof(row, card) > share_of_roof(best, card))) {
                *best = *row;
                found = true;
            }
        }
    }
    return found;
}

static void add_row(Table *table, const Result *row, const Run *card) {
    table_row(table);
    table_set(table, 0, INK_PLAIN, "%s", row->part);
    table_set(table, 1, INK_PLAIN, "%s", row->label);
    table_set(table, 2, INK_PLAIN, "%.0f", row->bytes / row->ms / 1e6);
    if (row->flops > 0) {
        table_set(table, 3, INK_PLAIN, "%.0f", row->flops / row->ms / 1e6);
        table_set(table, 4, INK_PLAIN, "%.*f", row->flops < row->bytes ? 2 : 0,
                  row->flops / row->bytes);
    }
    WorkPrecision precision = roof_precision_of(row);
    if (precision != PRECISION_FP32) {
        table_set(table, 5, INK_PLAIN, "%s: see make explain", peak_name(precision));
        return;
    }
    table_set(table, 5, INK_PLAIN, "%s", roof_limit(roof_of(card), row->bytes, row->flops));
    table_set(table, 6, INK_PLAIN, "%.1f%%", 100 * share_of_roof(row, card));
}

void report_add_roofline(Text *page, const Notebook *notebook) {
    text_add_element(page, "h2", "Roofline");
    const Run *card = latest_on_gpu(notebook);
    Run estimated;
    if (!card && find_estimated(notebook, &estimated))
        card = &estimated;
    if (!card) {
        text_add_element(page, "p class=aside",
                         "It needs times, and no run has been on a GPU yet. With nvcc, make stageN "
                         "estimates them.");
        return;
    }
    AUTO(text_free) Text label = {0};
    if (run_is_estimated(card)) {
        estimate_add_label(&label, card->device);
        text_add_element(page, "p class=notice", "%s", text_of(&label));
    }
    AUTO_FREE char *device = formatted("%s%s", card->device, label.length ? " (estimated)" : "");
    Plot plot = roofline_open("roofline", device);
    Table table = {.align = "llrrrlr"};
    table_heading(&table, "part|case|GB/s|GFLOP/s|operations / byte|roof|of roof");
    for (int i = 0; stage_at(i); i++) {
        for (const Part *part = stage_at(i)->parts; part->name; part++) {
            // A part with no rate has no fixed amount of work, and one on the host times the bus.
            Result best;
            if (part->on_host || part->rate == RATE_NONE ||
                !plan_assignment_has_part(stage_at(i), part->name) ||
                !find_best(notebook, card, stage_at(i), part, &best))
                continue;
            add_row(&table, &best, card);
            if (best.flops > 0 && roof_precision_of(&best) == PRECISION_FP32)
                roofline_mark(&plot, part->name, best.bytes, best.flops, best.ms);
        }
    }

    AUTO_FREE char *caption = formatted(
        "The slope is the card's measured copy rate, %.0f GB/s, and the flat roof its FP32 peak, "
        "%.0f GFLOP/s. Each part%s%s stands at its best case. Bytes count each input and output "
        "once; parts with no FP32 work are in the table only.",
        card->copy_gbps, card->peak_gflops, run_is_own(card) ? "" : " of the solution ",
        run_is_own(card) ? "" : card->solution);
    roofline_draw(&plot, roof_of(card), page, caption);
    page_add_records(page, &table);
}
