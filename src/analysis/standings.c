#include "analysis/standings.h"

#include "analysis/findings.h"
#include "base/mem.h"
#include "base/order.h"
#include "model/spell.h"

#include <math.h>

/* A contest whose leader has no rival. */
struct solo {
    struct contest contest;
    const char *workload; /* NULL unless another such has it too */
};

struct solos {
    struct solo *items;
    size_t count;
    size_t capacity;
};

static const char *leaders(const struct contest *contest, const char *column) {
    return contest_text(contest, contest->first, column);
}

static void add_taken(struct rows *out, struct text *text) {
    rows_add_text(out, text->length ? text->data : NULL);
    text_free(text);
}

void standings_add_lead(struct text *out, double lead) {
    if (lead < 2) {
        text_addf(out, "%.0f%%", 100 * (lead - 1));
    } else if (isfinite(lead)) {
        spell_number(out, lead, 1);
        text_add(out, "x");
    }
}

const char *standings_short_model(const char *model) {
    const char *name = model;
    for (const char *at = model; *at; at++) {
        name = strchr("/\\", *at) && at[1] ? at + 1 : name;
    }
    return name;
}

void standings_add_contest(struct text *out, const struct standings *standings,
                           const struct rows *rows, size_t row) {
    if (standings->has_models && rows_text(rows, row, "model")) {
        text_addf(out, " for %s", standings_short_model(rows_text(rows, row, "model")));
    }
    if (standings->has_workloads && rows_text(rows, row, "workload")) {
        text_addf(out, " on %s", rows_text(rows, row, "workload"));
    }
}

/* "64 users", "batch size 8", "4 requests/s". */
static void add_load(struct text *out, const struct contest *contest, size_t row,
                     const char *column) {
    static const struct {
        const char *name;
        const char *before;
        const char *one;
        const char *several;
    } forms[] = {{"concurrency", "", " user", " users"},
                 {"request_rate", "", " request/s", " requests/s"},
                 {"requests", "", " request", " requests"},
                 {"batch_size", "batch size ", "", ""},
                 {NULL, "load ", "", ""}};
    const char *name = contest_text(contest, row, "x_name");
    double x = contest_number(contest, row, column);
    size_t form = 0;
    while (forms[form].name && !text_equal(forms[form].name, name)) {
        form++;
    }
    if (isnan(x)) {
        text_add(out, text_equal(name, "request_rate") ? "unlimited load" : "");
    } else {
        text_add(out, forms[form].before);
        spell_plain(out, x, 6);
        text_add(out, x == 1 ? forms[form].one : forms[form].several);
    }
}

/* The name of one, or the number of several. */
static void add_warnings(struct text *out, const char *codes) {
    struct strings list = strings_split(codes, ' ');
    text_add(out, out->length ? ", " : "");
    if (list.count == 1) {
        finding_add_names(out, codes);
    } else {
        text_addf(out, "%zu warnings", list.count);
    }
    strings_free(&list);
}

/* How the leader stands to the SLO. */
static void add_footing(struct text *out, const struct contest *contest) {
    const char *verdict = leaders(contest, "verdict");
    const char *limit = leaders(contest, "failing_limit");
    if (contest->within_slo) {
        text_add(out, text_equal(verdict, "likely")       ? "SLO likely met"
                      : text_equal(verdict, "borderline") ? "SLO just met"
                                                          : "");
    } else if (contest_meets(contest, contest->first)) {
        text_addf(out, "no %s", ranking_lack(contest->rows, contest->first));
    } else if (ranking_latency_name(limit)) {
        text_addf(out, "over the %s limit", ranking_latency_name(limit));
    } else if (contest_fails(contest, contest->first)) {
        text_add(out, text_equal(limit, "rate") ? "fell behind" : "requests failed");
    } else if (leaders(contest, "unjudged")) {
        ranking_add_latencies(out, leaders(contest, "unjudged"));
        text_add(out, " unknown");
    } else if (contest_likely_fails(contest, contest->first)) {
        text_add(out, "SLO likely missed");
    } else {
        text_add(out, text_equal(verdict, "unsure") ? "SLO unsure" : "not to be believed");
    }
    if (leaders(contest, "warnings") && !text_equal(text_string(out), "requests failed")) {
        add_warnings(out, leaders(contest, "warnings"));
    }
}

/* What the demand takes: "3 replicas, $4.20/h". */
static void add_size(struct text *out, const struct contest *contest) {
    double replicas = contest_number(contest, contest->first, "replicas");
    double dollars = contest_number(contest, contest->first, "usd_per_hour");
    if (!isnan(replicas)) {
        ranking_add_number(out, "", replicas, replicas == 1 ? " replica" : " replicas");
    }
    if (!isnan(dollars)) {
        text_add(out, ", $");
        spell_number(out, dollars, 2);
        text_add(out, "/h");
    }
}

/* For lack of a figure, or since it can't be believed. */
static bool is_left_out(const struct contest *contest, size_t row) {
    return contest_is_doubted(contest, row) ||
           (contest_meets(contest, row) && !contest_is_ranked(contest, row));
}

/* What its lead doesn't say. */
static void add_rivalry(struct text *out, const struct contest *contest) {
    size_t first = contest->first;
    size_t next = first + 1;
    size_t fastest = contest_fastest_in_all(contest);
    size_t left_out = contest_count(contest, is_left_out);
    if (left_out) {
        text_addf(out, "%s%zu could not be ranked", out->length ? ", " : "", left_out);
    } else if (contest_stops_early(contest, next)) {
        text_join(out, ", ", "the next ran only to ");
        add_load(out, contest, next, contest->load);
    } else if (!contest_count(contest, contest_is_rival)) {
        text_join(out, ", ", "others not on equal terms");
    } else if (contest->within_slo && !contest_is_ranked(contest, next)) {
        text_join(out, ", ", "no rival shown to meet the SLO");
    }
    if (fastest < contest->end &&
        (fastest != first || contest_number(contest, first, "gpus") > 1)) {
        text_join(out, ", ", "in total");
        if (fastest != first) {
            text_addf(out, " %s has", contest_name(contest, fastest));
        }
        ranking_add_number(out, " ", contest_score_in_all(contest, fastest), "");
    }
}

static void add_line(struct rows *out, const struct contest *contest) {
    size_t first = contest->first;
    bool alone = contest_is_solo(contest);
    bool placed = contest_is_placed(contest, first);
    struct text cell = {0};
    rows_add_text(out, leaders(contest, "model"));
    rows_add_text(out, leaders(contest, "workload"));
    rows_add_text(out, alone    ? leaders(contest, "setup")
                       : placed ? contest_name(contest, first)
                                : "none");
    if (placed) {
        ranking_add_score(&cell, contest->rows, first, contest->score);
    }
    add_taken(out, &cell);
    if (placed) {
        add_load(&cell, contest, first, contest->load);
    }
    add_taken(out, &cell);
    bool has_rival = contest_count(contest, contest_is_rival);
    if (has_rival && contest_is_tied(contest, first)) {
        text_add(&cell, "tied");
    } else if (has_rival) {
        standings_add_lead(&cell, contest_lead(contest));
    }
    add_taken(out, &cell);
    add_size(&cell, contest);
    add_taken(out, &cell);
    add_footing(&cell, contest);
    if (placed && !alone) {
        add_rivalry(&cell, contest);
    }
    add_taken(out, &cell);
}

static int by_workload(const void *left, const void *right) {
    const struct solo *a = left;
    const struct solo *b = right;
    int order = order_texts(leaders(&a->contest, "figure"), leaders(&b->contest, "figure"));
    return order ? order : order_texts(a->workload, b->workload);
}

static double merit_of(const struct contest *contest) {
    return fmax(contest_number(contest, contest->first, "sign") *
                    contest_number(contest, contest->first, contest->score),
                -INFINITY);
}

static int by_speed(const void *left, const void *right) {
    const struct solo *a = left;
    const struct solo *b = right;
    int order = !a->workload - !b->workload;
    order = order ? order : by_workload(a, b);
    order = order ? order : order_numbers(merit_of(&b->contest), merit_of(&a->contest));
    return order ? order : ORDER(a->contest.first, b->contest.first);
}

/* Measured lengths differ a little from model to model, so workloads that no two share are listed
 * together. Where no model differs, they stay in their own order. */
static void list_solos(struct standings *standings, struct solos *solos) {
    for (size_t i = 1; i < solos->count; i++) {
        standings->models_vary |= !text_equal(leaders(&solos->items[i].contest, "model"),
                                              leaders(&solos->items->contest, "model"));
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
        add_line(&standings->solos, &solos->items[i].contest);
    }
}

struct standings standings_make(const struct ranking *ranking) {
    struct standings standings = {
        .ranking = ranking,

        .winners.names =
            strings_split("model,workload,winner,figure,load,lead,demand takes,remark", ','),
        .solos.names =
            strings_split("model,workload,set-up,figure,load,lead,demand takes,remark", ','),
        .leagues = leagues_find(ranking)};
    struct solos solos = {0};
    const char *last_model = NULL;
    EACH_CONTEST (contest, ranking) {
        const char *model = leaders(&contest, "model");
        standings.contests++;
        standings.has_workloads |=
            !text_equal(leaders(&contest, "workload"), rows_text(ranking->rows, 0, "workload"));
        standings.has_models |= !text_equal(model, rows_text(ranking->rows, 0, "model"));
        bool is_placed = contest_is_placed(&contest, contest.first);
        if (contest_is_solo(&contest) ||
            (is_placed && !contest_count(&contest, contest_is_rival))) {
            *LIST_PUSH(&solos) = (struct solo){contest, leaders(&contest, "workload")};
        } else {
            standings.rival_models += !standings.rival_models || !text_equal(model, last_model);
            last_model = model;
            add_line(&standings.winners, &contest);
        }
    }
    standings.noun = standings.has_models ? "case" : "workload";
    list_solos(&standings, &solos);
    free(solos.items);
    return standings;
}

void standings_free(struct standings *standings) {
    rows_free(&standings->winners);
    rows_free(&standings->solos);
    leagues_free(&standings->leagues);
}

/* Picks the first line with each value of the column, while `left` lasts. Returns what is left. */
static size_t pick_each(const struct rows *lines, const char *column, bool *picked, size_t left) {
    struct strings seen = {0};
    for (int pass = 0; pass < 2; pass++) { /* those that are picked already, then the others */
        for (size_t row = 0; row < rows_count(lines) && left; row++) {
            const char *value = rows_text(lines, row, column);
            if (picked[row] == !pass && value && !strings_contain(&seen, value)) {
                strings_add(&seen, value);
                left -= !picked[row];
                picked[row] = true;
            }
        }
    }
    strings_free(&seen);
    return left;
}

struct rows standings_pick(const struct rows *lines, size_t most) {
    size_t count = rows_count(lines);
    bool *picked = mem_zeroed(count + 1, sizeof *picked);
    size_t left = most < count
                      ? pick_each(lines, "model", picked, pick_each(lines, "winner", picked, most))
                      : count;
    size_t others = most < count ? count - (most - left) : count;
    left = most < count && 2 * left < most ? 0 : left; /* a few more would only blur the pattern */
    struct rows rows = {0};
    for (size_t column = 0; column < lines->names.count; column++) {
        strings_add(&rows.names, lines->names.items[column]);
    }
    for (size_t row = 0, passed = 0; row < count; row++) {
        if (!picked[row]) {
            picked[row] = (passed + 1) * left / others > passed * left / others;
            passed++;
        }
        for (size_t column = 0; picked[row] && column < lines->names.count; column++) {
            rows_add_copy(&rows, rows_at(lines, row, column));
        }
    }
    free(picked);
    return rows;
}
