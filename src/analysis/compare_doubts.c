#include "analysis/compare_doubts.h"

#include "analysis/compare_evidence.h"
#include "base/mem.h"

#include <math.h>

#define UNLIKE_LENGTHS 0.1

/* Returns whether one says that a cache may have served the prompts. */
static bool add_findings(const struct rows *checks, const struct side_point *point,
                         const char *side, struct text *findings) {
    struct strings codes = {0};
    bool is_cached = false;
    for (size_t i = 0; i < point->count; i++) {
        double run_id = rows_number(point->repeats, point->items[i], "run_id");
        for (size_t row = rows_search(checks, "run_id", run_id);
             rows_number(checks, row, "run_id") == run_id; row++) {
            const char *code = rows_text(checks, row, "code");
            is_cached |= text_in(code, "cache_unknown warm_cache server_cache reused_prompts");
            if (!strings_contain(&codes, code)) {
                text_addf(findings, "%s%s %s", codes.count || !findings->length ? "" : "; ",
                          codes.count ? "" : side, code);
                strings_add(&codes, code);
            }
        }
    }
    strings_free(&codes);
    return is_cached;
}

static void check_lengths(struct comparison *result, const struct side_point *base,
                          struct text *findings) {
    static const char *const lengths[][2] = {{"mean_input_tokens", "input"},
                                             {"mean_output_tokens", "output"}};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        double before = side_median(base, lengths[i][0]);
        double after = side_median(base->match, lengths[i][0]);
        if (fabs(after - before) > UNLIKE_LENGTHS * fmax(before, after)) {
            char *name = side_describe(base);
            strings_adopt(
                &result->notes,
                text_format(
                    "warning: at %s the measured %s lengths differ, %.0f against %.0f tokens, so the workloads do too",
                    name, lengths[i][1], before, after));
            text_addf(findings, "%s%s lengths differ", findings->length ? "; " : "", lengths[i][1]);
            free(name);
        }
    }
}

bool doubts_of_point(struct comparison *result, const struct side_point *base,
                     const struct rows *checks, struct text *findings) {
    bool is_cached = add_findings(checks, base, "base:", findings);
    is_cached |= add_findings(checks, base->match, "candidate:", findings);
    check_lengths(result, base, findings);
    return is_cached;
}

void doubts_of_tools(struct comparison *result, const struct side_point *base, const char *metric) {
    const char *before = rows_text(base->repeats, base->items[0], "tool");
    const char *after = rows_text(base->match->repeats, base->match->items[0], "tool");
    const char *difference = evidence_of_tools(metric, before, after);
    char *note = difference ? text_format("warning: %s and %s measure differently: %s", before,
                                          after, difference)
                            : NULL;
    if (note && !strings_contain(&result->notes, note)) {
        strings_add(&result->notes, note);
    }
    free(note);
}

/* Of the requests that the point's runs sent, the percentage that failed; NaN if none is counted.
 */
static double failed_pct(const struct side_point *point) {
    double failed = 0;
    double completed = 0;
    double shares = NAN; /* the sum of those that files give in place of counts */
    for (size_t i = 0; i < point->count; i++) {
        double share = rows_number(point->repeats, point->items[i], "failed_share");
        shares = isnan(share) ? shares : fmax(shares, 0) + share;
        failed += fmax(rows_number(point->repeats, point->items[i], "failed"), 0);
        completed += fmax(rows_number(point->repeats, point->items[i], "completed"), 0);
    }
    return 100 * fmax(failed / (failed + completed), shares / (double)point->count);
}

void doubts_of_failures(struct comparison *result, const struct side_point *base, double limit) {
    double before = fmax(failed_pct(base), 0);
    double after = failed_pct(base->match);
    char *name = side_describe(base->match);
    if (side_median(base->match, "worked") == 0 && side_median(base, "worked") > 0) {
        strings_adopt(isnan(limit) ? &result->notes : &result->regressions,
                      text_format("most or all runs failed at %s", name));
    } else if (after - before > fmin(limit, LEAST_CHANGE_PCT)) {
        strings_adopt(
            after - before > limit ? &result->regressions : &result->notes,
            text_format("failed requests rose from %.1f%% to %.1f%% at %s", before, after, name));
    }
    free(name);
}

size_t doubts_of_unmatched(const struct side *side, struct strings *lines) {
    size_t count = 0;
    for (size_t i = 0; i < side->points.count; i++) {
        const struct side_point *point = &side->points.items[i];
        if (!point->match) {
            char *name = side_describe(point);
            strings_adopt(lines,
                          text_format(point->ambiguous ? "%s has several matches; name more labels"
                                                       : "%s has no match on the other side",
                                      name));
            free(name);
            count++;
        }
    }
    return count;
}
