#include "runs/agreement.h"

#include "base/mem.h"
#include "base/pattern.h"
#include "model/figures.h"
#include "read/timestamp.h"

#include <ctype.h>

#define NICKNAME_DIGITS 7.0 /* from here on, a model may have a name of the owner's own */
#define DICTATED_DIGITS                                                                            \
    2.5              /* of a throughput, where the server keeps up with the rate asked for         \
                      */
#define KEEPS_UP 0.8 /* the share of that rate from which it does */
#define ROUNDED_RATE 0.0051
#define ROUNDED_REQUESTS 0.002 /* how far their mean may be off, besides half a millisecond */

enum { DAY_S = 24 * 3600, WIDEST_ZONE_S = 14 * 3600 };

/* The rate that was asked for, if the server kept up with it; else NaN. */
static double dictating_rate(const struct run *a, const struct run *b) {
    double rate = fmax(run_number(a, RUN_REQUEST_RATE), run_number(b, RUN_REQUEST_RATE));
    double served =
        fmin(run_number(a, RUN_REQUEST_THROUGHPUT), run_number(b, RUN_REQUEST_THROUGHPUT));
    return served < KEEPS_UP * rate ? NAN : rate;
}

/* Also 426.666..., whose many digits come from dividing two round numbers. */
static bool is_round(double number) {
    double scaled = number * (1000.0 * 9 * 7 * 11 * 13);
    return fabs(scaled - round(scaled)) < 1e-3;
}

static void add_agreement(struct agreement *sum, const struct figure *a, const struct figure *b,
                          double rate, bool by_finer) {
    double value = figure_value(a);
    double digits = (by_finer ? fmax : fmin)(figure_digits(a), figure_digits(b));
    if (rate > 0 && (column_has(a->column, IS_THROUGHPUT) || a->column == RUN_DURATION_S)) {
        double expected = round(value / rate) * rate;
        bool as_asked = expected >= fmin(a->low, b->low) && expected <= fmax(a->high, b->high);
        digits = as_asked ? 0 : fmax(digits - DICTATED_DIGITS, 0);
    }
    sum->figures++;
    sum->digits += digits;
    sum->identical |= digits > 0 && fmin(figure_digits(a), figure_digits(b)) > SURE_DIGITS - 0.5 &&
                      fabs(value - figure_value(b)) <= 1e-12 * value && !is_round(value);
}

struct agreement agreement_of(const struct run *a, const struct run *b) {
    const struct run *listed = run_restates(a) ? a : b;
    struct figures own = figures_of(listed);
    struct figure_search other = {listed == a ? b : a, NULL};
    struct agreement sum = {0};
    double rate = dictating_rate(a, b);
    /* A list's percentile may lie anywhere between two of its requests. That says nothing against
     * a summary of just so many requests. */
    bool sums_up_list = run_is_graded(a, GRADE_LISTED) != run_is_graded(b, GRADE_LISTED) &&
                        run_number(a, RUN_COMPLETED) == run_number(b, RUN_COMPLETED);
    for (size_t i = 0; i < own.count && !sum.contradicts; i++) {
        struct figure match;
        if (!figure_like(&other, &own.items[i], &match)) {
            continue;
        }
        if (!figures_overlap(&own.items[i], &match)) {
            sum = (struct agreement){.contradicts = true};
        } else if (!figure_is_count(&match)) {
            add_agreement(&sum, &own.items[i], &match, rate, sums_up_list);
        }
    }
    cJSON_Delete(other.extra);
    free(own.items);
    return sum;
}

bool agreement_is_telling(struct agreement agreement) {
    return agreement.identical || (agreement.figures >= 2 && agreement.digits >= LEAST_DIGITS);
}

bool records_are_twins(const struct run *a, const struct run *b) {
    const struct identity *first = &a->identity;
    const struct identity *second = &b->identity;
    return first->family && first->family == second->family && first->grade != second->grade &&
           first->count == second->count &&
           fmax(fabs(first->first_ms - second->first_ms),
                fabs(first->second_ms - second->second_ms)) <=
               fmax(first->tolerance_ms, second->tolerance_ms);
}

bool loads_differ(const struct run *a, const struct run *b) {
    bool differ = false;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        differ |= columns[column].role & IN_POINT &&
                  fabs(run_number(a, column) - run_number(b, column)) > ROUNDED_RATE;
    }
    return differ;
}

/* Whether the letters and digits of `part` stand in `text`: together, or with `gaps` in order. */
static bool spells(const char *text, const char *part, bool gaps) {
    for (; text && *text; text++) {
        const char *wanted = part;
        for (const char *at = text; *at && *wanted;) {
            bool same = tolower((unsigned char)*at) == tolower((unsigned char)*wanted);
            if (!isalnum((unsigned char)*wanted)) {
                wanted++;
            } else if (same || gaps || !isalnum((unsigned char)*at)) {
                wanted += same;
                at++;
            } else {
                break;
            }
        }
        while (*wanted && !isalnum((unsigned char)*wanted)) {
            wanted++;
        }
        if (!*wanted || gaps) {
            return !*wanted;
        }
    }
    return false;
}

/* "h100" and "h100-pcie" may be one card, but "l4" and "l40s" are not. */
static bool is_kind_of(const char *name, const char *family) {
    return text_starts_with(name, family) && strchr("-", name[strlen(family)]);
}

/* llama-bench's table names a model by what its JSON has in `extra`. */
static bool names_differ(enum column column, const char *a, const struct run *of_a, const char *b,
                         const struct run *of_b) {
    if (column == RUN_HARDWARE) {
        return !is_kind_of(a, b) && !is_kind_of(b, a);
    }
    bool gaps = column == RUN_MODEL; /* llama8b for Llama-3.1-8B */
    return !spells(a, b, gaps) && !spells(b, a, gaps) &&
           !(gaps && (spells(of_a->extra_text, b, false) || spells(of_b->extra_text, a, false)));
}

static bool stated_labels_differ(const struct run *a, const struct run *b, bool model_too) {
    for (size_t i = 0; i < a->evidence.count; i++) {
        const struct claim *own = &a->evidence.items[i];
        const struct claim *other =
            own->rank == RANK_RECORD ? evidence_find(&b->evidence, own->key, RANK_RECORD) : NULL;
        if (!other) {
            continue;
        }
        enum column column = own->column;
        const char *first = own->value.text;
        const char *second = other->value.text;
        if (!first || !second ? fabs(own->value.number - other->value.number) > ROUNDED_RATE
            : column == COLUMN_COUNT
                ? !text_equal(first, second)
                : (model_too || column != RUN_MODEL) && names_differ(column, first, a, second, b)) {
            return true;
        }
    }
    return false;
}

bool settings_differ(const struct run *a, const struct run *b) {
    return stated_labels_differ(a, b, true);
}

/* What the user calls something of a record's run, and what its file or path does. */
struct names {
    const char *users;
    const char *files;
};

static struct names names_of(const struct record *record, enum column column) {
    const struct evidence *sources[] = {record->flags, record->was ? &record->was->said : NULL,
                                        record->merged, &record->run->evidence};
    const struct claim *best[2] = {NULL, NULL};
    for (size_t i = 0; i < COUNT(sources); i++) {
        for (size_t j = 0; sources[i] && j < sources[i]->count; j++) {
            const struct claim *claim = &sources[i]->items[j];
            const struct claim **kept = &best[!rank_is_users(claim->rank)];
            if (claim->rank < RANK_CLIENT && claim->column == column &&
                (!*kept || claim->rank < (*kept)->rank)) {
                *kept = claim;
            }
        }
    }
    return (struct names){best[0] ? best[0]->value.text : NULL,
                          best[1] ? best[1]->value.text : NULL};
}

/* Like is compared with like: a label that corrects one record's path says nothing against another
 * record's same path. */
static bool named_apart(const struct record *a, const struct record *b, enum column column,
                        double digits) {
    struct names first = names_of(a, column);
    struct names second = names_of(b, column);
    bool by_files = first.files && second.files && !(first.users && second.users);
    const char *own = first.users && !by_files ? first.users : first.files;
    const char *other = second.users && !by_files ? second.users : second.files;
    if (!own || !other) {
        return false;
    }
    /* A model's real name has its size or version in it. */
    bool is_nickname = column == RUN_MODEL && digits >= NICKNAME_DIGITS &&
                       !(strpbrk(own, "0123456789") && strpbrk(other, "0123456789"));
    return !is_nickname && names_differ(column, own, a->run, other, b->run);
}

/* When a run was measured: a moment, or a whole day. */
struct period {
    double start_s; /* NaN if unknown */
    double length_s;
};

static struct period period_of(const struct run *run, bool by_path_too) {
    static struct pattern date = {
        .source = "(?<!\\d)20\\d\\d(-?)(?:0[1-9]|1[0-2])\\1(?:0[1-9]|[12]\\d|3[01])(?!\\d)"};
    const char *stated = run_text(run, RUN_MEASURED_AT);
    struct match match;
    bool is_named =
        !stated && by_path_too && run->place.path && pattern_find(&date, run->place.path, &match);
    char *named = is_named ? match_text(&match, 0) : NULL;
    const char *text = stated ? stated : named ? named : "";
    struct timestamp time = {NAN, false};
    bool known =
        timestamp_parse(text, &(enum date_order){DATE_ORDER_UNKNOWN}, &time) == TIMESTAMP_VALID;
    free(named);
    return (struct period){known ? time.seconds : NAN, fmod(time.seconds, DAY_S) == 0 ? DAY_S : 0};
}

/* A table is often written after its runs, and by a clock in another zone. So where the figures are
 * sure, a date in a path and a few hours make no difference. */
static bool dates_differ(const struct run *a, const struct run *b, bool sure) {
    struct period first = period_of(a, !sure);
    struct period second = period_of(b, !sure);
    double gap_s = fmax(first.start_s - second.start_s - second.length_s,
                        second.start_s - first.start_s - first.length_s);
    return gap_s >= (first.length_s > 0 && second.length_s > 0 ? 0 : sure ? WIDEST_ZONE_S : 60);
}

/* Repeats may agree by chance in the few figures of their summaries, but not in their requests. */
static bool requests_differ(const struct record *a, const struct record *b) {
    static const enum column means[] = {RUN_MEAN_TTFT_MS, RUN_MEAN_E2E_MS};
    bool differ = false;
    for (size_t i = 0; a->requests && a->requests == b->requests && i < COUNT(means); i++) {
        double first = run_number(a->run, means[i]);
        differ |= fabs(first - run_number(b->run, means[i])) > ROUNDED_REQUESTS * first + 0.5;
    }
    return differ;
}

bool labels_forbid(const struct record *a, const struct record *b, struct agreement agreement) {
    static const enum column names[] = {RUN_HARDWARE, RUN_FRAMEWORK, RUN_MODEL};
    if (loads_differ(a->run, b->run)) {
        return true;
    }
    bool sure = agreement.digits >= SURE_DIGITS;
    bool forbid = false;
    for (size_t i = 0; i < COUNT(names) && !forbid && !agreement.identical; i++) {
        forbid = named_apart(a, b, names[i], agreement.digits);
    }
    return forbid ||
           (!agreement.identical &&
            (dates_differ(a->run, b->run, sure) ||
             (!sure && (requests_differ(a, b) || stated_labels_differ(a->run, b->run, false)))));
}

bool records_are_resaved(const struct record *a, const struct record *b) {
    return a->file != b->file &&
           text_equal(run_text(a->run, RUN_MEASURED_AT), run_text(b->run, RUN_MEASURED_AT)) &&
           agreement_of(a->run, b->run).identical && !labels_forbid(a, b, (struct agreement){0});
}
