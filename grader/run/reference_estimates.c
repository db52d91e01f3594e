// Finds, makes and stores the reference's figures. A reference that the course has swapped in comes
// first, and the kit's own supplies the parts that it lacks.
#include "grader/run/reference_estimates.h"

#include <glob.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "grader/run/baselines.h"
#include "grader/run/card_choice.h"
#include "grader/run/plan.h"
#include "grader/score/policy.h"
#include "grader/score/results_file.h"

// The model, and the code that sums up its estimates.
#define MODEL_FILES "{common/sim/estimate/*.[ch],grader/run/figures.c}"

char *reference_estimates_path(const Card *card) {
    Device device = card_device(card);
    AUTO_FREE char *times = baselines_recorded_path(&device);
    return formatted(STORED_ESTIMATES "/%s", basename(times));
}

static StoredFigures read_stored(const Card *card) {
    AUTO_FREE char *path = reference_estimates_path(card);
    AUTO(text_free) Text text = {0};
    read_text_file(path, &text);
    return figures_parse(text_of(&text));
}

static void hash_model(const Card *card, char *hash, size_t size) {
    AUTO(text_free) Text all = {0};
    card_format(card, &all);
    glob_t found = {0};
    glob(MODEL_FILES, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        read_text_file(found.gl_pathv[i], &all);
    globfree(&found);
    snprintf(hash, size, "%016" PRIx64, hash_bytes(HASH_START, all.chars, all.length));
}

// Of the stage's files and of those of the stages that it may call. False if it has no such stage.
static bool hash_reference(const char *solution, const Stage *stage, char hash[HASH_TEXT_SIZE]) {
    Build build = {.stage = stage, .solution = solution, .fallback = REFERENCE, .trusted = true};
    bool is_there = solution && compile_read_sources(&build);
    source_hash(&build.source, hash);
    build_free(&build);
    return is_there;
}

bool reference_estimates_are_of_course(const StoredRow *row) {
    const Stage *stage = stage_numbered(row->stage);
    char hash[HASH_TEXT_SIZE];
    if (!stage || !(hash_reference(policy_swapped_reference(stage), stage, hash) ||
                    hash_reference(REFERENCE, stage, hash)))
        return false;
    return strcmp(hash, row->source_hash) == 0;
}

// Estimates `solution` on each case that has no figures yet. Afterwards, `cases` holds only those
// whose part it lacks, and the others' `part` is NULL.
static void estimate_reference(const Estimator *estimator, const Stage *stage, const char *solution,
                               EstimatedCase *cases, int count, Figures *figures) {
    if (!solution || !source_exists(solution, stage_folder(stage)))
        return;
    AUTO_FREE EstimatedCase *wanted = allocate(count, sizeof *wanted);
    int wanted_count = 0;
    for (int i = 0; i < count; i++)
        if (cases[i].part)
            wanted[wanted_count++] = cases[i];
    AUTO(subject_close) Subject subject = subject_open(estimator, stage, solution, true);
    subject_estimate(&subject, wanted, wanted_count);
    for (int i = 0, next = 0; i < count; i++) {
        if (!cases[i].part)
            continue;
        EstimatedCase *made = &wanted[next++];
        if (made->estimate)
            figures[i] = figures_of(made->estimate);
        if (made->verdict != VERDICT_TODO)
            cases[i].part = NULL;
        estimated_case_free(made);
    }
}

static double recorded_ms(const Card *card, const Stage *stage, const EstimatedCase *wanted) {
    Device device = card_device(card);
    AUTO_FREE char *path = baselines_recorded_path(&device);
    AUTO(baselines_free) Baselines baselines = {0};
    AUTO(text_free) Text ignored = {0};
    results_read(path, &baselines.recorded, &ignored);
    Result row = {.stage = stage->number};
    SET_FIELD(row.part, wanted->part->name);
    SET_FIELD(row.settings, wanted->c.settings);
    return baselines_recorded_ms(&baselines, &row);
}

void reference_estimates_find(const Estimator *estimator, const Stage *stage,
                              const EstimatedCase *cases, int count, Figures *figures) {
    const Card *card = &estimator->card;
    AUTO(figures_free) StoredFigures stored = read_stored(card);
    char model[HASH_TEXT_SIZE];
    hash_model(card, model, sizeof model);
    AUTO_FREE EstimatedCase *left = allocate(count, sizeof *left);
    for (int i = 0; i < count; i++) {
        const StoredRow *row =
            figures_find(&stored, stage->number, cases[i].part->name, cases[i].c.settings);
        bool is_current =
            row && strcmp(row->model_hash, model) == 0 && reference_estimates_are_of_course(row);
        figures[i] = is_current ? row->figures : (Figures){.ms = NAN};
        if (!is_current)
            left[i] = (EstimatedCase){.part = cases[i].part, .c = cases[i].c};
    }
    estimate_reference(estimator, stage, policy_swapped_reference(stage), left, count, figures);
    estimate_reference(estimator, stage, REFERENCE, left, count, figures);
    for (int i = 0; i < count; i++) {
        if (!left[i].part)
            continue;
        const StoredRow *row =
            figures_find(&stored, stage->number, left[i].part->name, left[i].c.settings);
        figures[i] = row ? row->figures
                         : (Figures){.ms = recorded_ms(card, stage, &left[i]), .is_measured = true};
    }
}

int reference_estimates_record(const Estimator *estimator, const Stage *stage) {
    StoredRow row = {.stage = stage->number};
    if (!hash_reference(policy_swapped_reference(stage), stage, row.source_hash) &&
        !hash_reference(REFERENCE, stage, row.source_hash))
        die("stage %d has no reference here, so there is nothing to record", stage->number);
    hash_model(&estimator->card, row.model_hash, sizeof row.model_hash);

    AUTO_FREE EstimatedCase *cases = NULL;
    int count = 0, recorded = 0;
    for (const Part *part = stage->parts; part->name; part++) {
        Plan plan = plan_listed_cases(stage, part, BACKEND_GPU, USE_SCORE);
        cases = reallocate(cases, count + plan.count, sizeof *cases);
        for (int i = 0; i < plan.count && plan_has_part(part) && policy_gives_points(stage, part);
             i++)
            cases[count++] = (EstimatedCase){.part = part, .c = plan.cases[i].c};
        free(plan.cases);
    }
    AUTO_FREE Figures *figures = allocate(count, sizeof *figures);
    reference_estimates_find(estimator, stage, cases, count, figures);

    AUTO(figures_free) StoredFigures stored = read_stored(&estimator->card);
    for (int i = 0; i < count; i++) {
        if (isnan(figures[i].ms) || figures[i].is_measured)
            continue;
        SET_FIELD(row.part, cases[i].part->name);
        SET_FIELD(row.settings, cases[i].c.settings);
        row.figures = figures[i];
        figures_store(&stored, &row);
        recorded++;
    }
    AUTO_FREE char *path = reference_estimates_path(&estimator->card);
    AUTO(text_free) Text text = {0};
    figures_format(&stored, &text);
    write_file(path, text.chars, text.length);
    return recorded;
}
