// Puts an analysis into words and figures, once, so that the terminal and the page always agree.
#include "grader/explain/wording.h"

#include <math.h>
#include <string.h>

#include "common/peak.h"
#include "grader/output/time_tables.h"

// Transactions as a multiple of the ideal. A warp that starts in mid-sector has 1.25.
static const double FINE_RATIO = 1.1;

// Shares of the part's traffic. An access is coloured by what it costs the whole part. So a rare
// one is never red, however badly it is done, and one on a heavy line is never green.
static const double SOME_WASTE = 0.02, MUCH_WASTE = 0.1, HEAVY = 0.5;

Phrase phrase_place(const Analysis *analysis, const LineAccess *access) {
    return phrase_line(analysis->stage, access->file, access->line);
}

static Phrase cost_of(const LineAccess *access) {
    double requests = (double)access->counts.requests;
    if (!access_is_shared(access))
        return phrase(
            "%s, ideal %s",
            phrase_count((double)access->counts.transactions / requests, "sector", "sectors").text,
            phrase_number((double)access->counts.ideal / requests).text);
    if (access_waste(access) <= 0)
        return phrase("no bank conflict");
    if (access_ratio(access) < FINE_RATIO)
        return phrase("rare bank conflicts");
    return phrase("%s-way bank conflict", phrase_number(access_ratio(access)).text);
}

// The traffic of all the accesses on this access's line.
static double line_transactions(const Counts *counts, const LineAccess *access) {
    double sum = 0;
    for (int i = 0; i < counts->access_count; i++) {
        const LineAccess *other = &counts->accesses[i];
        if (other->line == access->line && strcmp(other->file, access->file) == 0)
            sum += (double)other->counts.transactions;
    }
    return sum;
}

Annotation annotation_of(const Analysis *analysis, const LineAccess *access) {
    double traffic = counts_transactions(&analysis->counted.counts);
    double share = (double)access->counts.transactions / traffic,
           waste = access_waste(access) / traffic;
    bool is_fine = access_ratio(access) < FINE_RATIO;
    bool is_heavy = line_transactions(&analysis->counted.counts, access) / traffic >= HEAVY;
    return (Annotation){
        .what = phrase("%s %s", access_is_store(access) ? "store" : "load", access->array),
        .cost = cost_of(access),
        .lanes = phrase_count(access_lanes(access), "lane", "lanes"),
        .requests = phrase_count((double)access->counts.requests, "request", "requests"),
        .share = share,
        .ink = waste >= MUCH_WASTE               ? INK_BAD
               : waste >= SOME_WASTE || is_heavy ? INK_NOTICE
               : is_fine                         ? INK_GOOD
                                                 : INK_PLAIN,
    };
}

static void add_global_pattern(const LineAccess *access, const Buffer *buffer, Text *text) {
    const WarpRequest *request = &access->worst;
    long long stride = request_stride(request);
    long long row = buffer ? (long long)(buffer->columns * buffer_element_bytes(buffer)) : 0;
    if (request_lanes(request) == 1)
        text_add(text, "A single lane is active, and a whole sector moves for it.");
    else if (request->transactions <= request->ideal)
        text_add(text, "The lanes' bytes lie together, so no fewer sectors could hold them.");
    else if (request_is_contiguous(request))
        text_add(text, "The lanes' bytes lie together but start in mid-sector, so they reach into "
                       "one sector more.");
    else if (stride > request->size && stride == row)
        text_add(text, "Neighbouring lanes go down a column of %s, %lld bytes apart.",
                 access->array, stride);
    else if (stride > request->size)
        text_add(text, "Neighbouring lanes are %lld bytes apart, and each wants %d.", stride,
                 request->size);
    else if (stride == request->size)
        text_add(text, "The lanes fall into several runs, whose ends fill their sectors in part.");
    else
        text_add(text, "The lanes' bytes lie in separate places, and fill their sectors in part.");
}

static void add_shared_pattern(const WarpRequest *request, Text *text) {
    long long stride = request_stride(request);
    if (request->transactions <= request->ideal && request->ideal > 1)
        text_add(text,
                 "Each lane wants %d bytes and a pass carries %d, so the lanes go in %d groups. "
                 "None of them has a conflict.",
                 request->size, BANK_COUNT * BANK_BYTES, request->ideal);
    else if (request->transactions <= request->ideal)
        text_add(text, "No bank is asked for two different words, so one pass serves every lane.");
    else if (stride > request->size && stride % BANK_BYTES == 0)
        text_add(text,
                 "Neighbouring lanes are %lld words apart, so they come round to the same "
                 "banks and must take turns.",
                 stride / BANK_BYTES);
    else
        text_add(text, "Some lanes want different words of one bank, and must take turns.");
}

void wording_add_pattern(const Analysis *analysis, const LineAccess *access, Text *text) {
    if (access_is_shared(access))
        add_shared_pattern(&access->worst, text);
    else
        add_global_pattern(access, analysis_buffer(analysis, access), text);
}

void wording_add_listing_key(const Analysis *analysis, double listed_share, Text *text) {
    const Estimated *estimated = &analysis->estimated;
    if (estimated->estimate)
        text_add(text,
                 "Beside each line is its share of the estimated time, %s in all. The rest goes on "
                 "launches, calls of the host and lines that take very little.",
                 phrase_percent(listed_share).text);
    else
        text_add(text, "Beside each line is its share of the traffic.");
    if (estimated->estimate && analysis->counted.found)
        text_add(text, " Below it are its accesses, counted at %s.", analysis->counted.row.label);
}

void wording_add_estimate(const Analysis *analysis, Text *text) {
    const Estimated *estimated = &analysis->estimated;
    if (analysis->stage)
        text_add(text, "At %s: ", estimated->row.label);
    time_add_summary(text, estimated->estimate, &estimated->reference);
    if (analysis->stage && estimated->rows.count > 1)
        text_add(text, " To explain another case, name it as for make stage%d.",
                 analysis->stage->number);
}

static void add_fact(Facts *facts, const char *name, Phrase value, Phrase detail) {
    facts->facts[facts->count++] = (Fact){name, value, detail};
}

static Phrase launch_shape(const Counts *counts) {
    if (counts->launch_count != 1)
        return phrase("in %d shapes", counts->launch_count);
    const int *grid = counts->launches[0].grid, *block = counts->launches[0].block;
    Phrase blocks = phrase_count((double)grid[0] * grid[1] * grid[2], "block", "blocks");
    if (block[1] == 1 && block[2] == 1)
        return phrase("%s of %d", blocks.text, block[0]);
    return phrase("%s of %d x %d%s", blocks.text, block[0], block[1],
                  block[2] > 1 ? phrase(" x %d", block[2]).text : "");
}

static Phrase against_minimum(double moved, double least) {
    if (least == 0)
        return phrase("by loads and stores of global memory");
    Phrase times = phrase_number(moved / least), minimum = phrase_bytes(least);
    if (strcmp(times.text, "1") == 0)
        return phrase("which is the minimum");
    if (moved < least)
        return phrase("the minimum is %s, but textures and copies are not counted", minimum.text);
    return phrase("%s times the minimum of %s", times.text, minimum.text);
}

Facts facts_of_counts(const Counted *counted) {
    const Traffic *t = &counted->traffic;
    double moved = counted_bytes(counted), least = counted->work.bytes, flops = counted->work.flops;
    double passes = (double)(t->shared_loads.transactions + t->shared_stores.transactions);
    double ideal_passes = (double)(t->shared_loads.ideal + t->shared_stores.ideal);
    double lanes = 0, requests = 0;
    for (int i = 0; i < counted->counts.access_count; i++) {
        lanes += (double)counted->counts.accesses[i].counts.lanes;
        requests += (double)counted->counts.accesses[i].counts.requests;
    }

    Facts facts = {0};
    add_fact(&facts, "Bytes moved", phrase_bytes(moved), against_minimum(moved, least));
    if (flops > 0 && moved >= least)
        add_fact(&facts, "Arithmetic intensity",
                 phrase("%s flop/byte", phrase_number(flops / moved).text),
                 phrase("the problem allows %s", phrase_number(flops / least).text));
    if (passes > 0)
        add_fact(&facts, "Shared memory", phrase_count(passes, "pass", "passes"),
                 phrase("%.0f%% of them for conflicts", 100 * (1 - ideal_passes / passes)));
    if (requests > 0)
        add_fact(&facts, "Active lanes", phrase("%s of 32", phrase_number(lanes / requests).text),
                 phrase("in the average request"));
    if (t->atomics > 0)
        add_fact(&facts, "Atomics", phrase_number((double)t->atomics), phrase("by single threads"));
    add_fact(&facts, "Launches", phrase_number((double)t->launches),
             phrase("%s, %s in all", launch_shape(&counted->counts).text,
                    phrase_count((double)t->threads, "thread", "threads").text));
    return facts;
}

Facts facts_of_times(const Timed *timed) {
    double ms = timed->row.ms;
    Facts facts = {0};
    add_fact(&facts, "Time", phrase("%.3g ms", ms), phrase("measured as in a grading"));
    add_fact(&facts, "Useful bytes",
             phrase("%s GB/s", phrase_number(timed->work.bytes / ms / 1e6).text),
             phrase("this card copies at %s", phrase_number(timed->device.copy_gbps).text));
    if (timed->work.flops > 0)
        add_fact(&facts, "Arithmetic",
                 phrase("%s GFLOP/s", phrase_number(timed->work.flops / ms / 1e6).text),
                 phrase("this card's %s peak is %s", peak_name(timed->work.precision),
                        phrase_number(timed_roof(timed).gflops).text));
    add_fact(&facts, "Roofline",
             phrase("%s%% of the roof", phrase_number(100 * timed_roof_share(timed)).text),
             phrase("at best, %s would be the limit",
                    timed_is_memory_bound(timed) ? "memory" : "arithmetic"));
    return facts;
}

enum { NAME, TIME, BLOCKS, THREADS, REGISTERS, SPILLS, LOCAL, SHARED, OCCUPANCY, LIMIT, WAVES };

static void add_kernel(Table *table, const Kernel *kernel, const Device *device) {
    double waves = kernel_waves(kernel, device);
    table_row(table);
    table_set(table, NAME, INK_PLAIN, "%s%s", kernel->name,
              kernel->launches > 1 ? phrase(" (%d times)", kernel->launches).text : "");
    table_set(table, TIME, INK_PLAIN, "%.3g", kernel->ms);
    table_set(table, BLOCKS, INK_PLAIN, "%lld", kernel->blocks);
    table_set(table, THREADS, INK_PLAIN, "%d", kernel->threads);
    table_set(table, REGISTERS, INK_PLAIN, "%d", kernel->registers);
    table_set(table, SPILLS, kernel->spill_bytes ? INK_BAD : INK_PLAIN, "%d B",
              kernel->spill_bytes);
    if (kernel->local_bytes > 0)
        table_set(table, LOCAL, INK_NOTICE, "%d B", kernel->local_bytes);
    table_set(table, SHARED, INK_PLAIN, "%d B", kernel->shared_bytes);
    table_set(table, OCCUPANCY, INK_PLAIN, "%.0f%%", 100 * kernel_occupancy(kernel, device));
    table_set(table, LIMIT, INK_PLAIN, "%s", kernel_limit(kernel, device));
    table_set(table, WAVES, waves < 1 ? INK_NOTICE : INK_PLAIN, "%s", phrase_number(waves).text);
}

Table kernels_table(const Timed *timed) {
    Table table = {.align = "lrrrrrrrrlr"};
    table_heading(&table,
                  "kernel|ms|blocks|threads|registers|spills|local|shared|occupancy|set by|waves");
    for (int i = 0; i < timed->kernels.count; i++)
        add_kernel(&table, &timed->kernels.kernels[i], &timed->device);
    return table;
}
