/* The first answer: which set-up of each workload serves the most at the page's speed. */
#include "base/mem.h"
#include "report/page/sections.h"

#include <math.h>

enum { OPEN_WORKLOADS = 3, MOST_WORKLOADS = 60, OPEN_ROWS = 5, MOST_ROWS = 48 };

static bool has_frontier(const struct html_setup *setup) {
    return !isnan(setup->fastest);
}

static void fill_figure(cJSON *row, const char *name, const struct html_setup *setup,
                        double figure) {
    struct text text = {0};
    if (!isnan(figure)) {
        text_add(&text, setup->at_least ? "≥ " : "");
        html_number(&text, figure);
    }
    fill_take(row, name, &text);
}

static void write_basis(struct text *out, const struct html_setup *setup) {
    if (!has_frontier(setup)) {
        text_add(out, "no TPOT or no output throughput");
        return;
    }
    bool spans = !setup->at_least && !isnan(setup->throughput);
    text_add(out, spans             ? "frontier from "
                  : setup->at_least ? "measured at "
                                    : "too slow: at best ");
    html_number(out, spans || setup->at_least ? setup->slowest : setup->fastest);
    if (spans) {
        text_add(out, " to ");
        html_number(out, setup->fastest);
    }
    text_add(out, " tok/s per user");
    text_add(out, !isnan(setup->throughput) && isnan(setup->per_gpu) ? "; no GPU count" : "");
}

/* The codes of the warnings on any of its points. The caller frees them. */
static struct text warnings_of(const struct html_data *data, const struct html_setup *setup) {
    struct text all = {0};
    for (size_t row = setup->points.first; row < setup->points.end; row++) {
        const char *warnings = rows_text(&data->rows[HTML_POINTS], row, "warnings");
        struct strings codes = warnings ? strings_split(warnings, ' ') : (struct strings){0};
        for (size_t i = 0; i < codes.count; i++) {
            if (!text_in(codes.items[i], text_string(&all))) {
                text_join(&all, " ", codes.items[i]);
            }
        }
        strings_free(&codes);
    }
    return all;
}

static void fill_row(cJSON *row, const struct html_data *data, const struct html_workload *workload,
                     const struct html_setup *setup) {
    double share = setup->per_gpu / workload->setups[0].per_gpu;
    struct text warnings = warnings_of(data, setup);
    struct text basis = {0};
    write_basis(&basis, setup);
    fill_text(row, "name", setup->name);
    fill_figure(row, "per_gpu", setup, setup->per_gpu);
    fill_figure(row, "throughput", setup, setup->throughput);
    if (share > 0 && workload->count > 1) {
        fill_format(row, "share", "%.0f", 100 * share);
    }
    fill_take(row, "basis", &basis);
    fill_take(row, "warnings", &warnings);
}

/* Without GPU counts there is no best, since a larger deployment would win by its size alone. */
static void fill_verdict(cJSON *card, const struct html_workload *workload) {
    const struct html_setup *best = workload->setups;
    if (isnan(best->throughput)) {
        return;
    }
    bool per_gpu = !isnan(best->per_gpu);
    size_t rivals = 0;
    size_t bounded = 0;
    size_t uncounted = per_gpu ? 0 : 1;
    for (const struct html_setup *other = best + 1; other < best + workload->count; other++) {
        rivals += isnan(other->per_gpu) ? 0 : 1;
        bounded += !isnan(other->per_gpu) && other->at_least;
        uncounted += isnan(other->per_gpu) && !isnan(other->throughput);
    }
    cJSON *winner = fill_object(card, "winner");
    struct text figure = {0};
    text_add(&figure, best->at_least ? "at least " : "");
    html_number(&figure, per_gpu ? best->per_gpu : best->throughput);
    text_addf(&figure, " output tok/s %s", per_gpu ? "per GPU" : "in all");
    fill_take(winner, "figure", &figure);
    fill_text(winner, "name", best->name);
    fill_flag(winner, "uncounted", !per_gpu && uncounted > 1);
    fill_flag(winner, "has_rivals", rivals);
    if (bounded) {
        FILL_NOTE(card,
                  "A set-up marked ≥ further down might win at a higher load than was measured.");
    }
    if (uncounted) {
        FILL_NOTE(
            card,
            "Not ranked for lack of a GPU count: %zu set-up%s. Give it with \"benchdb label gpus=N\" and a filter.",
            uncounted, html_plural(uncounted));
    }
}

static void fill_doubts(cJSON *card, const struct html_data *data,
                        const struct html_workload *workload) {
    const struct rows *points = &data->rows[HTML_POINTS];
    size_t row = workload->setups->points.first;
    bool no_model = !rows_text(points, row, "model");
    bool no_lengths = isnan(rows_number(points, row, "isl") + rows_number(points, row, "osl"));
    if (workload->count > 1) {
        fill_format(card, "unrecorded", "%s%s%s", no_model ? "model" : "",
                    no_model && no_lengths ? " or " : "",
                    no_lengths ? "input and output lengths" : "");
    }
}

static void fill_card(cJSON *card, const struct html_data *data,
                      const struct html_workload *workload) {
    fill_text(card, "title", workload->title);
    fill_text(card, "shared", workload->shared);
    fill_verdict(card, workload);
    fill_doubts(card, data, workload);
    for (size_t i = 0; i < workload->count && i < MOST_ROWS; i++) {
        fill_row(fill_foldable(card, i, OPEN_ROWS), data, workload, &workload->setups[i]);
    }
    if (workload->count > MOST_ROWS) {
        FILL_NOTE(card, "Left out: the last %zu of %zu set-ups.", workload->count - MOST_ROWS,
                  workload->count);
    }
}

void html_fill_best(cJSON *section, const struct html_data *data) {
    size_t count = 0;
    for (size_t i = 0; i < data->workloads.count; i++) {
        if (has_frontier(data->workloads.items[i].setups) && ++count <= MOST_WORKLOADS) {
            fill_card(fill_foldable(section, count - 1, OPEN_WORKLOADS), data,
                      &data->workloads.items[i]);
        }
    }
    if (!count) {
        return;
    }
    fill_format(section, "speed", "%g", data->speed);
    fill_flag(section, "speed_chosen", data->speed_chosen);
    if (count > MOST_WORKLOADS) {
        FILL_NOTE(section, "Left out: the %zu smallest of %zu workloads.", count - MOST_WORKLOADS,
                  count);
    }
    if (count < data->workloads.count) {
        FILL_NOTE(section,
                  "Not ranked for lack of TPOT or output throughput: %zu of %zu workloads.",
                  data->workloads.count - count, data->workloads.count);
    }
}
