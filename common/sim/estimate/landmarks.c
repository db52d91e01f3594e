// Chooses the landmarks of stretches.h. The line table is nearly always right about an access. For
// arithmetic it is right only on the whole, since ptxas merges such instructions and moves them
// far.
#include <stdlib.h>

#include "common/sim/estimate/stretches.h"

// A *piece* is PTX with no branch into or out of it: the steps from `first` up to `end`.
typedef struct {
    Step *first, *end;
} Piece;

static bool ends_piece(const Code *code, const Step *step) {
    const Step *next = step + 1;
    return step->kind == STEP_BRANCH || next == code->steps + code->step_count || next->is_target ||
           next->at->rank == 0;
}

static Landmark *landmark_in(Stretch *stretch, Step *step) {
    if (step->landmarks && step->landmarks->stretch == stretch)
        return step->landmarks;
    Landmark *mark = allocate(1, sizeof *mark);
    *mark = (Landmark){step, stretch, .next_in_stretch = stretch->landmarks,
                       .next_of_step = step->landmarks};
    return stretch->landmarks = step->landmarks = mark;
}

// ---- Accesses and barriers ----

static bool needs_its_step(const Instruction *it) {
    return kind_uses_memory(it->kind) || it->kind == STEP_BARRIER || it->compares_lanes;
}

static bool could_be(const Instruction *it, const Step *step) {
    PtxSpace space = step->at->space;
    if (it->compares_lanes)
        return step->compares_lanes;
    return it->kind == step->kind && (it->kind >= STEP_COPY || it->space == space ||
                                      (space == PTX_GENERIC && it->space != PTX_LOCAL));
}

static uint32_t bytes_of(const Step *step) {
    return bits_of(step->at->types[0]) / 8 * (step->at->operand_count - 1U);
}

static void add_place(Stretch *stretch, Instruction *it, uint32_t place) {
    Landmark *mark = landmark_in(stretch, it->step);
    mark->places = reallocate(mark->places, mark->place_count + 1, sizeof place);
    mark->places[mark->place_count++] = place;
    mark->times++;
    mark->is_certain |= !it->is_guarded;
    bool is_plain = it->space == PTX_SHARED && step_is(it->step, "ld st");
    if (is_plain && it->size > bytes_of(it->step) && it->size > it->step->joined_size)
        it->step->joined_size = it->size;
}

// A step of wmma becomes several instructions. The last of them stands for all.
static void group_places(Step *step) {
    uint32_t each = UINT32_MAX;
    for (const Landmark *mark = step->landmarks; mark; mark = mark->next_of_step)
        each = mark->times < each ? mark->times : each;
    for (Landmark *mark = step->landmarks; mark; mark = mark->next_of_step) {
        mark->times = mark->place_count = mark->times / each;
        for (uint32_t i = 0; i < mark->times; i++)
            mark->places[i] = mark->places[(i + 1) * each - 1];
    }
}

static void find_accesses(Code *code) {
    for (Stretch *stretch = code->stretches; stretch < code->stretches + code->stretch_count;
         stretch++) {
        for (uint32_t i = 0; i < stretch->count; i++) {
            Instruction *it = &code->instructions[stretch->first + i];
            if (needs_its_step(it) && could_be(it, it->step))
                add_place(stretch, it, i);
        }
    }
    for (Step *step = code->steps; step < code->steps + code->step_count; step++)
        if (step_is(step, "wmma"))
            group_places(step);
}

// ---- Pieces that have neither ----

// How many instructions of the stretch came from each of the piece's steps. Returns how many steps
// have any.
static uint32_t count_votes(const Code *code, const Stretch *stretch, Piece piece,
                            uint32_t *votes) {
    uint32_t voters = 0;
    for (int i = 0; i < piece.end - piece.first; i++)
        votes[i] = 0;
    for (uint32_t i = 0; i < stretch->count; i++) {
        const Instruction *it = &code->instructions[stretch->first + i];
        if (it->step >= piece.first && it->step < piece.end && it->step->kind == STEP_COMPUTE &&
            it->kind == STEP_COMPUTE)
            voters += votes[it->step - piece.first]++ == 0;
    }
    return voters;
}

static int ascending(const void *a, const void *b) {
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

static bool is_two_instructions(const Step *step) {
    return bits_of(step->at->types[0]) == 64 && !is_real(step->at->types[0]);
}

// The median of the votes. Steps on floats become one instruction each, so they decide if they can.
static uint32_t times_run(Piece piece, const uint32_t *votes) {
    AUTO_FREE uint32_t *sorted = allocate(piece.end - piece.first, sizeof *sorted);
    size_t count = 0;
    for (int floats_only = 1; floats_only >= 0 && count == 0; floats_only--)
        for (const Step *step = piece.first; step < piece.end; step++)
            if (votes[step - piece.first] &&
                (!floats_only || (step->flops > 0 && !step_is(step, "wmma"))))
                sorted[count++] = is_two_instructions(step) ? (votes[step - piece.first] + 1) / 2
                                                            : votes[step - piece.first];
    qsort(sorted, count, sizeof *sorted, ascending);
    return count ? sorted[(count - 1) / 2] : 1;
}

// The stretches that hold at least half as much of the piece as the fullest one does.
static void choose_landmark(Code *code, Piece piece) {
    AUTO_FREE uint32_t *votes = allocate(piece.end - piece.first, sizeof *votes);
    Stretch *end = code->stretches + code->stretch_count;
    uint32_t most = 0;
    Step *chosen = NULL;
    for (const Stretch *stretch = code->stretches; stretch < end; stretch++) {
        uint32_t voters = count_votes(code, stretch, piece, votes);
        if (voters <= most)
            continue;
        most = voters;
        chosen = NULL;
        for (Step *step = piece.first; step < piece.end; step++)
            if (votes[step - piece.first] && (!chosen || (step->flops > 0 && chosen->flops == 0)))
                chosen = step;
    }
    for (Stretch *stretch = code->stretches; chosen && stretch < end; stretch++)
        if (2 * count_votes(code, stretch, piece, votes) >= most && votes[chosen - piece.first])
            landmark_in(stretch, chosen)->times = times_run(piece, votes);
}

// In an unrolled loop, one wide access may do the work of several laps. The rest of the piece tells
// how many laps a stretch holds.
static void count_joined_laps(const Code *code, Piece piece, const Step *step) {
    AUTO_FREE uint32_t *votes = allocate(piece.end - piece.first, sizeof *votes);
    for (Landmark *mark = step->landmarks; mark; mark = mark->next_of_step) {
        count_votes(code, mark->stretch, piece, votes);
        uint32_t laps = times_run(piece, votes);
        for (const Landmark *other = mark->stretch->landmarks; other;
             other = other->next_in_stretch)
            if (other->step >= piece.first && other->step < piece.end && other->place_count > laps)
                laps = other->place_count;
        mark->times = laps > mark->times ? laps : mark->times;
    }
}

void find_landmarks(Code *code) {
    find_accesses(code);
    for (Piece piece = {.end = code->steps}; piece.end < code->steps + code->step_count;) {
        piece.first = piece.end;
        while (!ends_piece(code, piece.end))
            piece.end++;
        piece.end++;
        bool has_landmark = false;
        for (const Step *step = piece.first; step < piece.end; step++) {
            has_landmark |= step->landmarks != NULL;
            if (step->joined_size)
                count_joined_laps(code, piece, step);
        }
        if (!has_landmark)
            choose_landmark(code, piece);
    }
}
