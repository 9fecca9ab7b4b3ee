#include "analysis/history.h"

#include "analysis/history_tracks.h"
#include "base/mem.h"
#include "model/spell.h"
#include "model/variant.h"
#include "stats/changes.h"
#include "stats/summary.h"
#include "stats/welch.h"

#include <math.h>

#define FALSE_ALARMS 0.01 /* the chance of any, over all tracks and metrics together */
#define LEAST_NOISE 0.001
#define LEAST_CHANGE_PCT 1.0

static const char shown_labels[] =
    "profile,sweep,config,variant,model,framework,precision,hardware,gpus,workload,setup,x_name,x";
static const char computed[] =
    "metric,measured_at,commit_id,previous_commit_id,before,after,change_pct,p_value,verdict,"
    "framework_version,previous_framework_version,before_n,after_n,settings";

struct inquiry {
    const struct rows *points; /* of sql/queries/history_points.sql, by point_id */
    const struct rows *runs;   /* of history_runs.sql: point_id, day, measured_at and the metrics */
    const struct column_list *metrics;
    bool usual; /* a metric that stands in for another counts only where that is missing */
    double fail_over_pct;
    bool with_levels;
};

/* The occasions of a track that have one metric. */
struct trace {
    const struct column_info *metric;
    const struct entry **entries;
    double *values;
    size_t count;
};

static void fill_trace(struct trace *trace, const struct track *track, const struct rows *runs,
                       const char *metric) {
    size_t column = rows_find(runs, metric);
    trace->count = 0;
    for (size_t p = 0; p < track->count; p++) {
        const struct occasion *at = &track->items[p];
        double *repeats = trace->values + trace->count; /* there is room for every run */
        size_t known = 0;
        for (size_t i = 0; i < at->count; i++) {
            repeats[known] = cell_number(rows_at(runs, at->first[i].run, column));
            known += isnan(repeats[known]) ? 0 : 1;
        }
        if (known) {
            *repeats = known == 1 ? *repeats : stats_median(repeats, known);
            trace->entries[trace->count++] = at->first;
        }
    }
}

/* Whether the track's last occasions, at which it worked, all lack the metric. */
static bool has_ended(const struct trace *trace, const struct track *track,
                      const struct rows *runs) {
    size_t without = 0;
    for (size_t i = track->count;
         i-- && (!trace->count || track->items[i].first != trace->entries[trace->count - 1]);) {
        without += rows_number(runs, track->items[i].first->run, "worked") > 0;
    }
    return without >= CHANGES_LEAST_RUN;
}

/* False if the track has too little of the metric, or has one that it stands in for, or if the
 * metric is about failures that it never had. */
static bool take_trace(struct trace *trace, const struct inquiry *request,
                       const struct track *track, const struct column_info *metric) {
    trace->metric = metric;
    for (size_t i = 0; request->usual && metric->stands_in_for && i < request->metrics->count;
         i++) {
        if (text_in(request->metrics->items[i]->name, metric->stands_in_for)) {
            fill_trace(trace, track, request->runs, request->metrics->items[i]->name);
            if (trace->count >= ENOUGH_OCCASIONS && !has_ended(trace, track, request->runs)) {
                return false;
            }
        }
    }
    fill_trace(trace, track, request->runs, metric->name);
    bool tells = !request->usual || !text_equal(metric->name, HISTORY_OWN_METRIC);
    for (size_t i = 0; i < trace->count; i++) {
        tells = tells || trace->values[i] < 100;
    }
    return tells && trace->count >= ENOUGH_OCCASIONS;
}

/* Noise and changes go by ratio. A 0 counts as a thousandth of the largest value. */
static struct changes find_changes(const struct trace *trace, double alpha) {
    double *logarithms = mem_zeroed(trace->count, sizeof *logarithms);
    double most = 1e-300;
    for (size_t i = 0; i < trace->count; i++) {
        most = trace->values[i] > most ? trace->values[i] : most;
    }
    for (size_t i = 0; i < trace->count; i++) {
        logarithms[i] = log(trace->values[i] > 0 ? trace->values[i] : most / 1000);
    }
    struct changes changes = changes_find(logarithms, trace->count, alpha, LEAST_NOISE);
    free(logarithms);
    return changes;
}

struct level {
    size_t first;
    size_t count;
    double median;
};

static struct level level_of(const struct trace *trace, const struct changes *changes,
                             size_t index) {
    size_t first = index ? changes->items[index - 1].index : 0;
    size_t count = (index < changes->count ? changes->items[index].index : trace->count) - first;
    return (struct level){first, count, stats_quantile(trace->values + first, count, 0.5)};
}

static double loss_pct(const struct trace *trace, struct level before, struct level after) {
    return 100 * (after.median / before.median - 1) * (trace->metric->better == HIGHER ? -1 : 1);
}

/* Adds "max_num_seqs 256 → 8" for each setting of `ours` that differs in `theirs`. */
static void add_settings(struct text *out, const char *ours, const char *theirs, bool only_gone) {
    struct strings pairs = variant_pairs(ours);
    for (size_t i = 0; i < pairs.count; i++) {
        char *equals = variant_is_measured(pairs.items[i]) ? NULL : strchr(pairs.items[i], '=');
        if (!equals) {
            continue;
        }
        *equals = '\0';
        char *other = variant_value(theirs, pairs.items[i]);
        if (only_gone ? !other : !text_equal(other, equals + 1)) {
            text_addf(out, "%s%s %s → %s", out->length ? ", " : "", pairs.items[i],
                      only_gone ? equals + 1
                      : other   ? other
                                : "unset",
                      only_gone ? "unset" : equals + 1);
        }
        free(other);
    }
    strings_free(&pairs);
}

static void add_changed_settings(struct rows *out, const struct rows *points, size_t then,
                                 size_t now) {
    struct text variants[2] = {0};
    for (size_t i = 0; i < COUNT(variants); i++) {
        const char *variant = rows_text(points, i ? now : then, "variant");
        tracks_add_timeless(&variants[i], variant ? variant : "", points, i ? now : then);
    }
    struct text settings = {0};
    add_settings(&settings, variants[1].data, variants[0].data, false);
    add_settings(&settings, variants[0].data, variants[1].data, true);
    rows_add_text(out, settings.data);
    text_free(&settings);
    text_free(&variants[0]);
    text_free(&variants[1]);
}

static void add_row(struct rows *out, const struct inquiry *request, const struct trace *trace,
                    struct level before, struct level after, double p_value) {
    const struct rows *points = request->points;
    const struct entry *now = trace->entries[after.first];
    const struct entry *then = trace->entries[after.first - 1];
    for (size_t i = 0; i < rows_find(out, "metric"); i++) {
        const struct cell *cell = rows_cell(points, now->point, out->names.items[i]);
        if (cell->type == CELL_TEXT &&
            text_in(out->names.items[i], "profile sweep config variant setup")) {
            struct text label = {0};
            tracks_add_timeless(&label, cell->text, points, now->point);
            rows_add_text(out, label.length ? label.data : NULL);
            text_free(&label);
        } else {
            rows_add_copy(out, cell);
        }
    }
    rows_add_text(out, trace->metric->name);
    rows_add_text(out, rows_text(request->runs, now->run, "measured_at"));
    rows_add_text(out, rows_text(points, now->point, "commit_id"));
    rows_add_text(out, rows_text(points, then->point, "commit_id"));
    rows_add_real(out, before.median);
    rows_add_real(out, after.median);
    rows_add_real(out, 100 * (after.median / before.median - 1));
    rows_add_real(out, p_value);
    rows_add_text(out, loss_pct(trace, before, after) > 0 ? "worse" : "better");
    rows_add_text(out, rows_text(points, now->point, "framework_version"));
    rows_add_text(out, rows_text(points, then->point, "framework_version"));
    rows_add_integer(out, (int64_t)before.count);
    rows_add_integer(out, (int64_t)after.count);
    add_changed_settings(out, points, then->point, now->point);
}

/* "vllm h100 c=8" */
static void add_track_name(struct text *out, const struct rows *points, size_t point) {
    const char *setup = rows_text(points, point, "setup");
    size_t start = out->length;
    tracks_add_timeless(out, setup ? setup : "", points, point);
    text_add(out, out->length > start ? " " : "");
    spell_load(out, points, point, "x");
}

static void add_levels(struct rows *out, const struct rows *points, const struct trace *trace,
                       bool changed) {
    const struct entry *last = trace->entries[trace->count - 1];
    const char *workload = rows_text(points, last->point, "workload");
    struct text name = {0};
    add_track_name(&name, points, last->point);
    text_join(&name, " ", workload ? workload : "");
    for (size_t i = 0; i < trace->count; i++) {
        rows_add_text(out, trace->metric->name);
        rows_add_integer(out, (int64_t)last->track);
        rows_add_text(out, name.data);
        rows_add_real(out, trace->entries[i]->day);
        rows_add_real(out, trace->values[i]);
        rows_add_integer(out, changed);
    }
    text_free(&name);
}

/* Holds the latest level against the best before it. One that was made good again passes. */
static void apply_gate(struct history *history, const struct inquiry *request,
                       const struct trace *trace, const struct changes *changes) {
    struct level now = level_of(trace, changes, changes->count);
    double worst = fmax(request->fail_over_pct, LEAST_CHANGE_PCT);
    const struct entry *since = NULL;
    for (size_t i = 0; i < changes->count; i++) {
        struct level then = level_of(trace, changes, i);
        if (loss_pct(trace, then, now) > worst &&
            (i + 1 == changes->count ||
             !(welch_on_logarithms(trace->values + then.first, then.count,
                                   trace->values + now.first, now.count) >= FALSE_ALARMS))) {
            worst = loss_pct(trace, then, now);
            since = trace->entries[then.first + then.count];
        }
    }
    if (since) {
        struct text line = {0};
        text_addf(&line, "%s is %.1f%% worse than before %s, at ", trace->metric->name, worst,
                  rows_text(request->runs, since->run, "measured_at"));
        add_track_name(&line, request->points, since->point);
        strings_adopt(&history->regressions, text_take(&line));
    }
}

/* A gate can't vouch for a metric that the files no longer give, and fails if it was told to watch
 * that. */
static void check_ended(struct history *history, const struct inquiry *request,
                        const struct trace *trace, const struct track *track) {
    if (!isnan(request->fail_over_pct) && has_ended(trace, track, request->runs)) {
        struct text line = {0};
        text_addf(&line, "the latest runs lack %s, at ", trace->metric->name);
        add_track_name(&line, request->points, trace->entries[trace->count - 1]->point);
        strings_adopt(request->usual ? &history->notes : &history->regressions, text_take(&line));
    }
}

static void follow(struct history *history, const struct inquiry *request,
                   const struct trace *trace, double watched) {
    struct changes changes = find_changes(trace, FALSE_ALARMS / watched);
    for (size_t i = 0; i < changes.count; i++) {
        struct level before = level_of(trace, &changes, i);
        struct level after = level_of(trace, &changes, i + 1);
        if (fabs(loss_pct(trace, before, after)) >= LEAST_CHANGE_PCT) {
            add_row(&history->changes, request, trace, before, after,
                    changes.items[i].p_value * watched);
            rows_add_integer(&history->change_tracks, (int64_t)trace->entries[0]->track);
        }
    }
    if (request->with_levels) {
        add_levels(&history->levels, request->points, trace, changes.count);
    }
    if (changes.count && !isnan(request->fail_over_pct)) {
        apply_gate(history, request, trace, &changes);
    }
    free(changes.items);
}

static void list_members(struct history *history, const struct rows *points,
                         const struct tracks *tracks) {
    bool *listed = mem_zeroed(rows_count(points), sizeof *listed);
    for (size_t t = 0; t < tracks->count; t++) {
        const struct track *track = &tracks->items[t];
        history->followed += track->count >= ENOUGH_OCCASIONS;
        for (size_t i = 0; track->count >= ENOUGH_OCCASIONS && i < track->count; i++) {
            const struct occasion *occasion = &track->items[i];
            for (const struct entry *at = occasion->first; at < occasion->first + occasion->count;
                 at++) {
                if (!listed[at->point]) {
                    rows_add_copy(&history->members, rows_at(points, at->point, 0));
                    rows_add_integer(&history->members, (int64_t)at->track);
                }
                listed[at->point] = true;
            }
        }
    }
    free(listed);
}

static void find(struct history *history, const struct inquiry *request) {
    struct tracks tracks = tracks_make(request->points, request->runs);
    history->tracks = tracks.count;
    history->undated = rows_count(request->runs) - tracks.dated;
    list_members(history, request->points, &tracks);
    struct trace trace = {.entries = mem_zeroed(tracks.dated, sizeof(void *)),
                          .values = mem_zeroed(tracks.dated + 1, sizeof(double))};
    size_t watched = 0;
    bool seen[MOST_COLUMNS] = {false};
    /* The first round counts what is watched, which the second corrects for. */
    for (int round = 0; round < 2; round++) {
        for (size_t nth = 0; nth < tracks.count; nth++) {
            const struct track *track = &tracks.items[nth];
            for (size_t m = 0; track->count >= ENOUGH_OCCASIONS && m < request->metrics->count;
                 m++) {
                bool taken = take_trace(&trace, request, track, request->metrics->items[m]);
                watched += taken && !round;
                seen[m] |= taken;
                if (taken && round) {
                    check_ended(history, request, &trace, track);
                    follow(history, request, &trace, (double)watched);
                }
            }
        }
    }
    for (size_t m = 0; !request->usual && history->followed && m < request->metrics->count; m++) {
        if (!seen[m]) {
            strings_adopt(isnan(request->fail_over_pct) ? &history->notes : &history->regressions,
                          text_format("no load has %s on %d occasions",
                                      request->metrics->items[m]->name, ENOUGH_OCCASIONS));
        }
    }
    free(trace.entries);
    free(trace.values);
    tracks_free(&tracks);
}

/* Goodput is left out, since it follows from the others and the SLO. */
static void list_usual(struct store *store, struct column_list *list) {
    struct metrics all;
    (void)choices_of_metrics(store, NULL, NULL, &all, &(struct error){0}); /* it names none */
    list->count = 0;
    for (size_t i = 0; i < all.list.count; i++) {
        list->items[list->count] = all.list.items[i];
        list->count +=
            all.list.items[i]->role & USUAL && !text_equal(all.list.items[i]->name, "goodput_rps");
    }
    list->items[list->count++] = column_named(HISTORY_OWN_METRIC);
    choices_free_metrics(&all);
}

bool history_read(struct store *store, const struct history_request *asked, struct history *history,
                  struct error *error) {
    char *names = text_format("%s,%s", shown_labels, computed);
    *history =
        (struct history){.changes.names = strings_split(names, ','),
                         .members.names = strings_split("point_id,track", ','),
                         .levels.names = strings_split("metric,track,name,day,value,changed", ','),
                         .change_tracks.names = strings_split("track", ',')};
    free(names);
    struct column_list usual;
    list_usual(store, &usual);
    bool is_usual = !asked->metrics || asked->metrics->usual;
    struct rows points = {0};
    struct rows runs = {0};
    struct inquiry request = {&points,
                              &runs,
                              is_usual ? &usual : &asked->metrics->list,
                              is_usual,
                              asked->fail_over_pct,
                              asked->with_levels};
    struct text list = {0};
    text_add(&list, "point_id,day,measured_at,worked");
    for (size_t i = 0; i < request.metrics->count; i++) {
        text_join(&list, ",", request.metrics->items[i]->name);
    }
    bool ok = store_read(store,
                         &(struct view_request){.name = "history_points",
                                                .embedded = true,
                                                .whole = true,
                                                .unsorted = true,
                                                .sort = "point_id"},
                         &points, error) &&
              store_read(store,
                         &(struct view_request){.name = "history_runs",
                                                .embedded = true,
                                                .whole = true,
                                                .unsorted = true,
                                                .columns = list.data},
                         &runs, error);
    if (ok) {
        find(history, &request);
    }
    text_free(&list);
    rows_free(&points);
    rows_free(&runs);
    return ok;
}

void history_free(struct history *history) {
    rows_free(&history->changes);
    rows_free(&history->members);
    rows_free(&history->levels);
    rows_free(&history->change_tracks);
    strings_free(&history->regressions);
    strings_free(&history->notes);
}
