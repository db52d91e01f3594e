// A fault comes first. After that, advice goes by the estimated time, and by counts only where
// there is no estimate.
#include "grader/explain/advice.h"

#include "grader/explain/count_advice.h"
#include "grader/explain/cures.h"
#include "grader/run/estimate_checks.h"

static const double NEAR_THE_ROOF = 0.85;

static bool is_faulty(const Result *row) {
    return verdict_is_judged(row->verdict) && !checks_allow_estimate(row->verdict);
}

static Phrase note_on(const Estimated *estimated, const Suggestion *suggestion) {
    double ms = estimated->estimate->ms;
    const char *standing = "";
    if (estimated->reference.ms > 0 && !estimated->reference.is_measured)
        standing = suggestion->is_beyond
                       ? " It goes beyond the reference, so full marks do not need it."
                       : " The reference loses less time to this.";
    return phrase("It would save about %s, or %s.%s", phrase_ms(suggestion->saved_ms).text,
                  phrase_percent(suggestion->saved_ms / ms).text, standing);
}

static AdviceList by_time(const Analysis *analysis) {
    const Estimated *estimated = &analysis->estimated;
    Suggestions suggestions = suggestions_for(estimated);
    AdviceList advice = {0};
    for (; advice.count < suggestions.count && advice.count < MOST_ADVICE; advice.count++) {
        const Suggestion *suggestion = &suggestions.list[advice.count];
        cure_add_sentence(analysis, suggestion, &advice.sentences[advice.count]);
        advice.notes[advice.count] = note_on(estimated, suggestion);
    }
    if (advice.count == 0)
        text_add(
            &advice.sentences[advice.count++],
            "None that the model knows would save much. The limit is %s, so only a design that "
            "asks less of that can be faster.",
            limit_name(estimated->estimate->limit));
    return advice;
}

AdviceList advice_for(const Analysis *analysis) {
    AdviceList advice = {.count = 1};
    const Timed *timed = &analysis->timed;
    if (is_faulty(&analysis->counted.row) || is_faulty(&timed->row) ||
        is_faulty(&analysis->estimated.row)) {
        text_add(advice.sentences, "Make it right first: make stage%d PART=%s says more.",
                 analysis->stage->number, analysis->part->name);
    } else if (timed->found && timed_roof_share(timed) >= NEAR_THE_ROOF) {
        text_add(advice.sentences,
                 "None: at %.0f%% of this card's roof, there is little left to gain.",
                 100 * timed_roof_share(timed));
    } else if (analysis->estimated.estimate) {
        advice = by_time(analysis);
    } else {
        advice.sentences[0] = count_advice_for(analysis);
        if (!timed->found)
            advice.notes[0] = phrase("This goes by the counts of a small case. Less traffic is not "
                                     "always less time, above all when there are few blocks.");
    }
    return advice;
}

void advice_free(AdviceList *advice) {
    for (int i = 0; i < advice->count; i++)
        text_free(&advice->sentences[i]);
}
