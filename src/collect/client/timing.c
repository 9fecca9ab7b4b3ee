#include "collect/client/timing.h"

#include "base/mem.h"

#include <math.h>

enum { FEWEST_EVENTS_OF_A_PIECE = 8 };

/* No server makes tokens this close together, so such events had waited somewhere. */
static const double together_s = 20e-6;

/* The marks of some kinds. */
struct span {
    size_t events;
    double bytes;
    double first_bytes;
    double first;
    double last;
};

static const unsigned with_text = 1U << MARK_ANSWER | 1U << MARK_THOUGHT;

static struct span span_of(const struct testimony *testimony, size_t from, unsigned kinds) {
    struct span span = {.first = NAN, .last = NAN};
    for (size_t i = from; i < testimony->marks.count; i++) {
        const struct mark *mark = &testimony->marks.items[i];
        if (kinds & 1U << mark->kind) {
            span.first = span.events ? span.first : mark->at.time;
            span.first_bytes = span.events++ ? span.first_bytes : mark->bytes;
            span.bytes += mark->bytes;
            span.last = mark->at.time;
        }
    }
    return span;
}

/* Of `tokens` that fill the span from end to end. */
static double time_per_token(struct span span, double tokens) {
    return span.events > 1 && tokens > 1 ? (span.last - span.first) / (tokens - 1) : NAN;
}

static double mean_gap(struct span span) {
    return time_per_token(span, (double)span.events);
}

/* A blank that comes long before the rest only opens the stream. */
static bool opens_with_blank(const struct testimony *testimony) {
    const struct mark *first = testimony->marks.items;
    struct span rest = span_of(testimony, 1, with_text | 1U << MARK_BLANK);
    return testimony->marks.count && first->kind == MARK_BLANK &&
           !(rest.first - first->at.time <= 4 * mean_gap(rest));
}

/* The kinds of mark that are a token each, if the count fits any; else 0. */
static unsigned kinds_that_fit(const struct testimony *testimony, size_t from, double tokens) {
    const unsigned choices[] = {with_text, with_text | 1U << MARK_BLANK, ~0U};
    for (size_t i = 0; i < COUNT(choices); i++) {
        if ((double)span_of(testimony, from, choices[i]).events == tokens) {
            return choices[i];
        }
    }
    return 0;
}

/* There are more tokens than events with text. Those between the first text and the last do no
 * harm, but any before the first would make the rest look fast. */
static bool tokens_may_lie_outside(const struct testimony *testimony, size_t from, struct span text,
                                   double tokens) {
    struct span all = span_of(testimony, from, with_text | 1U << MARK_BLANK);
    if (all.last - all.first > 1.1 * (text.last - text.first) + mean_gap(all)) {
        return true;
    }
    double unseen = tokens - text.bytes - (double)(all.events - text.events); /* a byte at least */
    double usual_bytes = (text.bytes - text.first_bytes) / (double)(text.events - 1);
    return (unseen > 0.1 * tokens && text.first - testimony->sent > unseen * mean_gap(text) / 2) ||
           (text.first_bytes > text.bytes / 4 && text.first_bytes > 4 * usual_bytes &&
            tokens > 2 * (double)text.events);
}

/* For a reply whose events aren't one token each. May move the end of `text`. */
static double estimate_tpot(const struct testimony *testimony, size_t from, struct span *text,
                            double tokens) {
    double missing = tokens - (double)text->events;
    if (missing <= fmax(1, 0.05 * tokens)) {
        return time_per_token(*text, tokens);
    }
    struct span answer = span_of(testimony, from, 1U << MARK_ANSWER);
    double answer_tokens = tokens - testimony->reasoning_tokens;
    if (testimony->reasoning_tokens > (double)(text->events - answer.events) && answer.events > 1 &&
        answer_tokens >= (double)answer.events) {
        return time_per_token(answer, answer_tokens); /* the reasoning was hidden, or summed up */
    }
    if (text->events < 2) {
        return NAN;
    }
    /* The finish reason is known with the last token, whether or not that has text. */
    double gap = mean_gap(*text);
    double silence = span_of(testimony, from, 1U << MARK_FINISH).last - text->last;
    double at_the_end = silence > 1.5 * gap && silence < 2 * missing * gap ? silence / gap : 0;
    bool counted = testimony->first_tokens >= 1 && testimony->first_tokens < tokens;
    if (!counted && tokens_may_lie_outside(testimony, from, *text, tokens - at_the_end)) {
        return NAN;
    }
    text->last += at_the_end > 0 ? silence : 0;
    return time_per_token(*text, counted ? tokens - testimony->first_tokens + 1 : tokens);
}

/* Tokens that share a stamp came no later than the last of them, at about the reply's pace. */
static double lateness(const struct mark *mark, size_t later_in_read, double pace) {
    if (!mark->at.stamped) {
        return mark->at.slack;
    }
    return later_in_read ? fmin(mark->at.slack, pace > 0 ? (double)later_in_read * pace : INFINITY)
                         : 0;
}

/* Goes through the `span`, which is of the marks of those kinds, from its end. */
static void time_gaps(struct timing *timing, const struct testimony *testimony, unsigned kinds,
                      struct span span) {
    size_t left = span.events;
    size_t gaps = left ? left - 1 : 0;
    timing->gaps = (struct number_list){gaps ? mem_zeroed(gaps, sizeof(double)) : NULL, gaps, gaps};
    const struct mark *next = NULL;
    size_t later_in_read = 0;
    for (const struct mark *mark = testimony->marks.items + testimony->marks.count; left;) {
        if (!(kinds & 1U << (--mark)->kind)) {
            continue;
        }
        left--;
        later_in_read = next && next->at.time == mark->at.time ? later_in_read + 1 : 0;
        timing->lag = lateness(mark, later_in_read, mean_gap(span));
        if (next && timing->gaps.items) {
            timing->gaps.items[left] = next->at.time - mark->at.time;
            timing->late_gaps += timing->lag > NOTICEABLE_LAG_S;
        }
        next = mark;
    }
}

static bool starts_with_a_piece(const struct number_list *gaps) {
    size_t joined = 0;
    double waited = 0;
    while (joined < gaps->count &&
           (waited += gaps->items[joined]) < together_s * (double)(joined + 1)) {
        joined++;
    }
    return joined + 1 >= FEWEST_EVENTS_OF_A_PIECE && 4 * joined >= gaps->count;
}

struct timing timing_judge(const struct testimony *testimony) {
    size_t from = opens_with_blank(testimony);
    struct span span = span_of(testimony, from, with_text);
    double tokens = testimony->tokens;
    if (testimony->other_events) { /* the usage doesn't say which choice had how many */
        tokens =
            (double)(span.events + testimony->other_events) == tokens ? (double)span.events : NAN;
    }
    unsigned kinds = span.events ? kinds_that_fit(testimony, from, tokens) : 0;
    struct timing timing = {.tpot = NAN};
    if (kinds) {
        span = span_of(testimony, from, kinds);
        timing.tpot = time_per_token(span, tokens);
    } else if (span.events && tokens > 1) {
        timing.tpot = estimate_tpot(testimony, from, &span, tokens);
    }
    timing.first_token = span.first;
    timing.last_token = span.last;
    if (span.events) {
        time_gaps(&timing, testimony, kinds ? kinds : with_text, span);
    }
    timing.untimed = span.events && testimony->tokens > 1 && tokens != 1 && isnan(timing.tpot);
    timing.in_one_piece = starts_with_a_piece(&timing.gaps);
    return timing;
}
