// Takes what it can from the cache, and shares the other cases among the cores. Making a large
// case's inputs can take longer than estimating it, so parts with the same inputs share them.
#include "grader/run/estimator.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "common/parallel.h"
#include "grader/run/card_choice.h"
#include "grader/run/case_run.h"
#include "grader/run/estimate_cache.h"
#include "grader/run/stage_run.h"
#include "grader/system/progress.h"
#include "kit_version.h"

enum { MOST_IN_A_BATCH = 4 }; // any more, and one core would finish long after the others

static const double BYTES_FOR_A_BATCH = 2e9, SMALL_CASES_IN_A_SAMPLE = 4;

Estimator estimator_open(Card card) {
    enum { OLDEST_DECODED = 70 }; // the model cannot read the machine code of older cards
    AUTO_FREE char *arch = formatted("sm_%d", (int)fmax(card.architecture, OLDEST_DECODED));
    Estimator estimator = {card, backend_open_compiled(arch)};
    if (!estimator.backend.works)
        SET_FIELD(estimator.backend.note,
                  "Estimates of speed need nvcc, but no GPU. Install it: make toolkit");
    return estimator;
}

Estimator estimator_choose(const Device *at_hand) {
    if (card_is_available())
        return estimator_open(card_choose(at_hand));
    Estimator none = {0};
    SET_FIELD(none.backend.note, NO_CARD);
    return none;
}

Subject subject_open(const Estimator *estimator, const Stage *stage, const char *solution,
                     bool trusted) {
    Subject subject = {.estimator = estimator,
                       .build = {.backend = &estimator->backend,
                                 .stage = stage,
                                 .solution = solution,
                                 .fallback = trusted ? REFERENCE : NULL,
                                 .trusted = trusted}};
    subject.is_built = !compile_read_sources(&subject.build);
    AUTO(text_free) Text key = {0};
    text_add(&key, "estimates %d %s %s\n", stage->number, KIT_VERSION, estimator->backend.compiler);
    card_format(&estimator->card, &key);
    job_open(&subject.cache, &subject.build.source, text_of(&key), false);
    return subject;
}

void subject_close(Subject *subject) {
    job_close(&subject->cache);
    build_free(&subject->build);
}

const Build *subject_build(Subject *subject) {
    if (subject->is_built)
        return &subject->build;
    progress("Compiling for the %s", subject->estimator->card.name);
    subject->is_built = true;
    char before[HASH_TEXT_SIZE], after[HASH_TEXT_SIZE];
    source_hash(&subject->build.source, before);
    build_run(&subject->build);
    source_hash(&subject->build.source, after);
    // The build reads the files again. After a save, its estimates are not this cache's to keep.
    if (strcmp(before, after) != 0) {
        job_close(&subject->cache);
        job_open(&subject->cache, &subject->build.source, "estimates", true);
    }
    job_remove_old();
    return &subject->build;
}

Result subject_row(const Subject *subject, const Part *part, const Case *c, uint64_t seed) {
    Result row = result_blank();
    row.stage = subject->build.stage->number;
    row.seed = seed;
    row.bytes = part->work(c).bytes;
    row.flops = part->work(c).flops;
    row.points = row.max_points = row.speed_points = row.max_speed_points = NAN;
    row.extra_credit = part->extra_credit;
    SET_FIELD(row.part, part->name);
    SET_FIELD(row.backend, backend_name(subject->build.backend));
    SET_FIELD(row.device, "simulator");
    SET_FIELD(row.kit, KIT_VERSION);
    SET_FIELD(row.solution_hash, subject->build.hash);
    SET_FIELD(row.compiler, subject->build.backend->compiler);
    stage_run_name_case(&row, subject->build.stage, c, false);
    return row;
}

// Cases that have the same inputs.
typedef struct {
    EstimatedCase *cases[MOST_IN_A_BATCH];
    int count;
} Batch;

typedef struct {
    const Subject *subject;
    Batch *batches;
    int count, taken;
    pthread_mutex_t lock;
} Queue;

static void enqueue(Queue *queue, EstimatedCase *wanted) {
    Batch *batch = queue->batches;
    while (batch->count == MOST_IN_A_BATCH ||
           (batch->count > 0 && (batch->cases[0]->part->setup != wanted->part->setup ||
                                 strcmp(batch->cases[0]->c.settings, wanted->c.settings) != 0)))
        batch++;
    queue->count += batch->count == 0;
    batch->cases[batch->count++] = wanted;
}

// The last first, since a stage lists its largest cases last. NULL when none is left.
static const Batch *dequeue(Queue *queue) {
    pthread_mutex_lock(&queue->lock);
    const Batch *batch = NULL;
    if (queue->taken < queue->count) {
        batch = &queue->batches[queue->count - ++queue->taken];
        progress("Stage %d at full size, %d of %d", queue->subject->build.stage->number,
                 queue->taken, queue->count);
    }
    pthread_mutex_unlock(&queue->lock);
    return batch;
}

// Most blocks were skipped, so memory holds values that no real run would leave there. A worker
// that dies or hangs may have met one of those. Only a fault that the model names is certain.
static void take_failure(const WorkerClient *client, EstimatedCase *estimated) {
    Verdict verdict = client->verdict;
    if (client->gave_verdict &&
        (verdict == VERDICT_TODO || verdict == VERDICT_CRASH || verdict == VERDICT_OUT_OF_BOUNDS))
        estimated->verdict = verdict;
    if (verdict == VERDICT_TIMEOUT)
        text_add(&estimated->message, "The model ran out of time. That need not be the code's "
                                      "fault: try again when this machine is less busy.");
    else
        text_add(&estimated->message, "%s", text_of(&client->message));
}

static void estimate_one(const Subject *subject, WorkerClient *client, EstimatedCase *estimated) {
    Estimate *estimate = allocate(1, sizeof *estimate);
    if (!client_estimate(client, estimated->part, &subject->estimator->card, estimated->faults_only,
                         estimate)) {
        take_failure(client, estimated);
        free(estimate);
        return;
    }
    estimated->estimate = estimate;
    estimate_cache_write(subject->cache.folder, estimated->part, &estimated->c,
                         estimated->faults_only ? NULL : estimate);
}

static void estimate_batch(const Subject *subject, WorkerClient *client, const Batch *batch) {
    const EstimatedCase *first = batch->cases[0];
    Result refusal = result_blank();
    CaseRun run;
    bool is_shared = case_run_open(&run, first->part, &first->c, ESTIMATE_SEED, &refusal) &&
                     client_share(client, first->part, &run.problem, (Work){0});
    case_run_close(&run);
    client->limits.seconds *= SMALL_CASES_IN_A_SAMPLE; // the empty Work gave the limit of one
    for (int i = 0; i < batch->count; i++) {
        if (is_shared)
            estimate_one(subject, client, batch->cases[i]);
        else
            text_add(&batch->cases[i]->message, "%s%s", refusal.message, text_of(&client->message));
    }
}

static void work_through(size_t begin, size_t end, void *context) {
    (void)begin, (void)end;
    Queue *queue = context;
    // One client takes all this thread's batches. Its shared memory is slow to get, and quick to
    // reuse.
    WorkerClient client = client_for(&queue->subject->build);
    for (const Batch *batch; (batch = dequeue(queue));)
        estimate_batch(queue->subject, &client, batch);
    client_close(&client);
}

static bool is_for_card(const Subject *subject, EstimatedCase *wanted) {
    const Card *card = &subject->estimator->card;
    const char *needed = wanted->part->arch;
    if (!needed || strtol(needed + strlen("sm_"), NULL, 10) <= (long)card->architecture)
        return true;
    text_add(&wanted->message, "%s needs %s, and the %s is older.", wanted->part->name, needed,
             card->name);
    return false;
}

static bool is_built(Subject *subject, EstimatedCase *wanted) {
    const Build *build = subject_build(subject);
    if (build->verdict == VERDICT_TODO)
        wanted->verdict = VERDICT_TODO;
    if (build->verdict != VERDICT_PASS)
        text_add(&wanted->message, "%s", text_of(&build->message));
    return build->verdict == VERDICT_PASS;
}

static void drop_if_empty(EstimatedCase *estimated) {
    const Estimate *estimate = estimated->estimate;
    if (!estimate || (!estimated->faults_only && estimate->trust != TRUST_NONE))
        return;
    if (!estimated->faults_only)
        text_add(&estimated->message, "%s", estimate->doubt);
    free(estimated->estimate);
    estimated->estimate = NULL;
}

void subject_estimate(Subject *subject, EstimatedCase *cases, int count) {
    Queue queue = {.subject = subject,
                   .batches = allocate(count, sizeof(Batch)),
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    for (EstimatedCase *wanted = cases; wanted < cases + count; wanted++) {
        const char *cache = subject->cache.folder;
        wanted->estimate = estimate_cache_read(cache, wanted->part, &wanted->c);
        bool is_known = wanted->estimate || (wanted->faults_only &&
                                             estimate_cache_has(cache, wanted->part, &wanted->c));
        if (!is_known && is_for_card(subject, wanted) && is_built(subject, wanted))
            enqueue(&queue, wanted);
    }
    double at_once = fmin(queue.count, case_run_available_bytes() / BYTES_FOR_A_BATCH);
    parallel_for((size_t)fmax(1, at_once), 1, work_through, &queue);
    free(queue.batches);
    for (int i = 0; i < count; i++)
        drop_if_empty(&cases[i]);
    progress_clear();
}

void estimated_case_free(EstimatedCase *estimated) {
    free(estimated->estimate);
    estimated->estimate = NULL;
    text_free(&estimated->message);
}

void estimated_case_fill_row(const EstimatedCase *estimated, const Card *card, Result *row) {
    const Estimate *estimate = estimated->estimate;
    if (estimated->verdict != VERDICT_PASS)
        result_set(row, estimated->verdict, "%s", text_of(&estimated->message));
    else if (!estimate && !estimated->faults_only)
        result_remark(row, "There is no estimate. %s", text_of(&estimated->message));
    if (!estimate)
        return;
    row->estimate.ms = estimate->ms;
    row->estimate.is_rough = estimate->trust == TRUST_ROUGH;
    SET_FIELD(row->estimate.settings, estimated->c.settings);
    SET_FIELD(row->estimate.card, card->name);
    SET_FIELD(row->estimate.limit, limit_name(estimate->limit));
    if (row->estimate.is_rough)
        result_remark(row, "The estimate is rough. %s", estimate->doubt);
}

void estimator_fill_rows(Subject *subject, Result *rows, int count) {
    const Stage *stage = subject->build.stage;
    AUTO_FREE EstimatedCase *cases = allocate(count, sizeof *cases);
    for (int i = 0; i < count; i++) {
        AUTO(text_free) Text why = {0};
        cases[i].part = stage_part(stage, rows[i].part);
        if (!cases[i].part || !case_parse(&cases[i].c, stage->knobs, rows[i].settings, &why))
            die("stage %d has no case %s for %s. %s", stage->number, rows[i].settings, rows[i].part,
                text_of(&why));
    }
    subject_estimate(subject, cases, count);
    for (int i = 0; i < count; i++) {
        estimated_case_fill_row(&cases[i], &subject->estimator->card, &rows[i]);
        estimated_case_free(&cases[i]);
    }
}
