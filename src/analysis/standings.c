#include "analysis/standings.h"

#include "base/mem.h"
#include "base/order.h"
#include "model/spell.h"

#include <math.h>

/* One row of the ranking, as the short form sees it. */
struct entry {
    const struct rows *rows;
    size_t row;
    bool within_slo;      /* somebody in its contest has a rank */
    const char *workload; /* for a contest of one: NULL unless another such has it too */
    double share;         /* of the winner's score; NaN without a place */
    size_t wins;
    size_t ties;
    size_t entered;
    size_t placed;
};

struct entries {
    struct entry *items;
    size_t count;
    size_t capacity;
};

static const char *score_column(const struct entry *entry) {
    return entry->within_slo ? "score" : "free_score";
}

static const char *text_of(const struct entry *entry, const char *column) {
    return rows_text(entry->rows, entry->row, column);
}

static double number_of(const struct entry *entry, const char *column) {
    return rows_number(entry->rows, entry->row, column);
}

/* With the winner, or as the winner with the next. */
static bool is_tied(const struct entry *entry, size_t other) {
    double lead = ranking_lead(entry->rows, entry->row, other, score_column(entry));
    return entry->within_slo ? number_of(entry, "tied") == 1 : fmin(lead, 1 / lead) > 0.98;
}

static void add_taken(struct rows *out, struct text *text) {
    rows_add_text(out, text->length ? text->data : NULL);
    text_free(text);
}

static void add_remark(struct rows *out, const struct entry *entry, bool alone) {
    const char *verdict = text_of(entry, "verdict");
    const char *latency = ranking_latency_name(text_of(entry, "failing_limit"));
    struct text remark = {0};
    if (entry->within_slo) {
        text_add(&remark, text_equal(verdict, "meets") ? "" : verdict);
    } else if (ranking_meets(entry->rows, entry->row)) {
        text_addf(&remark, "no %s", ranking_lack(entry->rows, entry->row));
    } else if (latency) {
        text_addf(&remark, "over the %s limit", latency);
    } else if (text_equal(verdict, "fails")) {
        text_add(&remark, text_equal(text_of(entry, "failing_limit"), "rate") ? "fell behind"
                                                                              : "requests failed");
    } else {
        text_add(&remark, text_equal(verdict, "unsure") ? "SLO unsure" : verdict);
    }
    if (text_of(entry, "warnings") && !text_equal(remark.data, "requests failed")) {
        text_join(&remark, ", ", "warnings");
    }
    size_t next = entry->row + 1;
    if (!alone && entry->within_slo && !ranking_meets(entry->rows, next)) {
        text_join(&remark, ", ", "no rival qualifies");
    } else if (!alone && rows_number(entry->rows, next, "at_top") == 1 &&
               cell_equal(rows_cell(entry->rows, next, "x_name"),
                          rows_cell(entry->rows, entry->row, "x_name")) &&
               rows_number(entry->rows, next, "x") < number_of(entry, "x")) {
        text_join(&remark, ", ", "the next stops");
        ranking_add_load(&remark, entry->rows, next, "x");
    }
    if (!alone && !text_of(entry, "model")) {
        text_join(&remark, ", ", "model unknown");
    }
    add_taken(out, &remark);
}

/* `end` is that of its contest. */
static void add_line(struct rows *out, const struct entry *entry, size_t end) {
    const struct rows *rows = entry->rows;
    bool alone = entry->row + 1 == end;
    bool placed = !isnan(number_of(entry, score_column(entry)));
    struct text cell = {0};
    rows_add_text(out, text_of(entry, "model"));
    rows_add_text(out, text_of(entry, "workload"));
    rows_add_text(out, alone    ? text_of(entry, "setup")
                       : placed ? ranking_setup(rows, entry->row)
                                : "none");
    if (placed) {
        ranking_add_score(&cell, rows, entry->row, score_column(entry));
    }
    add_taken(out, &cell);
    if (placed) {
        spell_load(&cell, rows, entry->row, entry->within_slo ? "x" : "free_x");
    }
    add_taken(out, &cell);
    double lead = alone ? NAN : ranking_lead(rows, entry->row, entry->row + 1, score_column(entry));
    if (!alone && is_tied(entry, entry->row + 1)) {
        text_add(&cell, "tied");
    } else if (lead < 2) {
        text_addf(&cell, "%.0f%%", 100 * (lead - 1));
    } else if (isfinite(lead)) {
        spell_number(&cell, lead, 1);
        text_add(&cell, "x");
    }
    add_taken(out, &cell);
    add_remark(out, entry, alone);
}

static int by_workload(const void *left, const void *right) {
    const struct entry *a = left;
    const struct entry *b = right;
    int order = order_texts(text_of(a, "figure"), text_of(b, "figure"));
    return order ? order : order_texts(a->workload, b->workload);
}

static int by_speed(const void *left, const void *right) {
    const struct entry *a = left;
    const struct entry *b = right;
    int order = !a->workload - !b->workload;
    order = order ? order : by_workload(a, b);
    order =
        order
            ? order
            : order_numbers(fmax(number_of(b, "sign") * number_of(b, score_column(b)), -INFINITY),
                            fmax(number_of(a, "sign") * number_of(a, score_column(a)), -INFINITY));
    return order ? order : order_numbers((double)a->row, (double)b->row);
}

/* Measured lengths differ a little from model to model, so workloads that no two share are listed
 * together. Where no model differs, they stay in their own order. */
static void list_solos(struct standings *standings, struct entries *solos) {
    for (size_t i = 1; i < solos->count; i++) {
        standings->models_vary |=
            !text_equal(text_of(&solos->items[i], "model"), text_of(solos->items, "model"));
    }
    if (solos->count && standings->models_vary) {
        qsort(solos->items, solos->count, sizeof *solos->items, by_workload);
        for (size_t first = 0, end = 0; first < solos->count; first = end) {
            while (end < solos->count && !by_workload(&solos->items[first], &solos->items[end])) {
                end++;
            }
            solos->items[first].workload = end - first > 1 ? solos->items[first].workload : NULL;
        }
        qsort(solos->items, solos->count, sizeof *solos->items, by_speed);
    }
    for (size_t i = 0; i < solos->count; i++) {
        add_line(&standings->solos, &solos->items[i], solos->items[i].row + 1);
    }
}

static int by_name(const void *left, const void *right) {
    return order_texts(text_of(left, "setup"), text_of(right, "setup"));
}

static int by_wins(const void *left, const void *right) {
    const struct entry *a = left;
    const struct entry *b = right;
    int order = order_numbers((double)b->wins, (double)a->wins);
    order = order ? order : order_numbers(b->share, a->share);
    return order ? order : by_name(a, b);
}

static void count_wins(struct rows *tally, struct entries *rivals) {
    if (!rivals->count) {
        return;
    }
    qsort(rivals->items, rivals->count, sizeof *rivals->items, by_name);
    size_t names = 0;
    for (size_t first = 0, end = 0; first < rivals->count; first = end) {
        struct entry total = {.rows = rivals->items[first].rows, .row = rivals->items[first].row};
        double logarithms = 0;
        for (; end < rivals->count && !by_name(&total, &rivals->items[end]); end++) {
            const struct entry *entry = &rivals->items[end];
            total.wins += entry->wins;
            total.ties += entry->ties;
            total.entered++;
            total.placed += entry->share > 0;
            logarithms += entry->share > 0 ? log(entry->share) : 0;
        }
        total.share = exp(logarithms / (double)total.placed);
        rivals->items[names] = total;
        names += total.entered > 1;
    }
    qsort(rivals->items, names, sizeof *rivals->items, by_wins);
    for (const struct entry *total = rivals->items; total < rivals->items + names; total++) {
        rows_add_text(tally, ranking_setup(total->rows, total->row));
        rows_add_integer(tally, (int64_t)total->wins);
        rows_add_integer(tally, (int64_t)total->ties);
        rows_add_integer(tally, (int64_t)total->entered);
        rows_add_integer(tally, (int64_t)total->placed);
        rows_add_real(tally, total->share);
    }
}

struct standings standings_make(const struct ranking *ranking) {
    const struct rows *rows = ranking->rows;
    struct standings standings = {
        .winners.names = strings_split("model,workload,winner,figure,load,lead,remark", ','),
        .solos.names = strings_split("model,workload,set-up,figure,load,lead,remark", ','),
        .tally.names = strings_split("set-up,wins,ties,entered,placed,share", ',')};
    struct entries solos = {0};
    struct entries rivals = {0};
    for (size_t first = 0, end; first < rows_count(rows); first = end, standings.contests++) {
        end = ranking_contest_end(rows, first);
        struct entry entry = {.rows = rows,
                              .row = first,
                              .within_slo = !isnan(rows_number(rows, first, "rank")),
                              .workload = rows_text(rows, first, "workload")};
        if (end == first + 1) {
            *LIST_PUSH(&solos) = entry;
            continue;
        }
        add_line(&standings.winners, &entry, end);
        for (; entry.row < end; entry.row++) {
            entry.share = ranking_lead(rows, entry.row, first, score_column(&entry));
            entry.ties = is_tied(&entry, entry.row == first ? first + 1 : first);
            entry.wins = !entry.ties &&
                         number_of(&entry, entry.within_slo ? "rank" : "rank_without_slo") == 1;
            *LIST_PUSH(&rivals) = entry;
        }
    }
    list_solos(&standings, &solos);
    count_wins(&standings.tally, &rivals);
    free(solos.items);
    free(rivals.items);
    return standings;
}

void standings_free(struct standings *standings) {
    rows_free(&standings->winners);
    rows_free(&standings->solos);
    rows_free(&standings->tally);
}

char *standings_tell(const struct standings *standings) {
    const struct rows *tally = &standings->tally;
    if (!(rows_number(tally, 0, "wins") + rows_number(tally, 0, "ties") > 0)) {
        return NULL;
    }
    struct text out = {0};
    for (size_t row = 0; row < 2 && rows_number(tally, row, "placed") > 0; row++) {
        double wins = rows_number(tally, row, "wins");
        double entered = rows_number(tally, row, "entered");
        text_addf(&out, "%s%s wins %.0f of %s%.0f workload%s", row ? " " : "",
                  rows_text(tally, row, "set-up"), wins,
                  entered < (double)rows_count(&standings->winners) ? "its " : "", entered,
                  entered == 1 ? "" : "s");
        double ties = rows_number(tally, row, "ties");
        if (ties > 0) {
            text_addf(&out, " and ties in %.0f", ties);
        }
        if (wins + ties < rows_number(tally, row, "placed")) {
            text_addf(&out, ", averaging %.0f%% of the winner",
                      floor(100 * rows_number(tally, row, "share") + 0.5));
        }
        text_add(&out, ".");
    }
    return text_take(&out);
}
