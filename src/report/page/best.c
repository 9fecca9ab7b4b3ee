/* The first answer: which set-up of each workload serves the most at the page's speed. */
#include "base/mem.h"
#include "report/page/sections.h"

#include <math.h>

enum { OPEN_WORKLOADS = 3, MOST_WORKLOADS = 60, OPEN_ROWS = 5, MOST_ROWS = 48 };

static bool has_frontier(const struct html_setup *setup) {
    return !isnan(setup->fastest);
}

static void write_figure(struct text *out, const struct html_setup *setup, double figure) {
    text_add(out, "<td class=\"n\">");
    if (!isnan(figure)) {
        text_add(out, setup->at_least ? "≥ " : "");
        html_number(out, figure);
    }
    text_add(out, "</td>");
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
static char *warnings_of(const struct html_data *data, const struct html_setup *setup) {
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
    return text_take(&all);
}

static void write_rows(struct text *out, const struct html_data *data,
                       const struct html_workload *workload, struct html_span span) {
    text_add(
        out,
        "<div class=\"scroll\"><table class=\"ranking\"><thead><tr><th>set-up</th>"
        "<th class=\"n\">output per GPU<small>tok/s</small></th><th></th>"
        "<th class=\"n\">output<small>tok/s</small></th><th>basis</th><th>warnings</th></tr></thead>\n");
    for (size_t i = span.first; i < span.end; i++) {
        const struct html_setup *setup = &workload->setups[i];
        double share = setup->per_gpu / workload->setups[0].per_gpu;
        char *warnings = warnings_of(data, setup);
        text_add(out, "<tr>");
        html_element(out, "td class=\"words\"", setup->name);
        write_figure(out, setup, setup->per_gpu);
        text_add(out, "<td>");
        if (share > 0 && workload->count > 1) {
            text_addf(out, "<div class=\"meter\" style=\"width:%.0f%%\"></div>", 100 * share);
        }
        text_add(out, "</td>");
        write_figure(out, setup, setup->throughput);
        text_add(out, "<td class=\"words\">");
        write_basis(out, setup);
        text_add(out, "</td><td class=\"words warning\">");
        html_text(out, warnings);
        text_add(out, "</td></tr>\n");
        free(warnings);
    }
    text_add(out, "</table></div>\n");
}

/* Without GPU counts there is no best, since a larger deployment would win by its size alone. */
static void write_verdict(struct text *out, const struct html_workload *workload) {
    const struct html_setup *best = workload->setups;
    text_add(out, "<p class=\"verdict\">");
    if (isnan(best->throughput)) {
        text_add(out, "No set-up was measured at this speed or faster.</p>\n");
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
    if (!per_gpu && uncounted > 1) {
        text_add(out, "No best can be named without GPU counts. ");
    }
    html_element(out, "strong", best->name);
    text_addf(out, " serves %s<strong>%s", rivals ? "the most: " : "",
              best->at_least ? "at least " : "");
    html_number(out, per_gpu ? best->per_gpu : best->throughput);
    text_addf(out, " output tok/s %s</strong>.</p>\n", per_gpu ? "per GPU" : "in all");
    if (bounded) {
        html_note(out,
                  "A set-up marked ≥ further down might win at a higher load than was measured.");
    }
    if (uncounted) {
        html_note(
            out,
            "Not ranked for lack of a GPU count: %zu set-up%s. Give it with \"benchdb label gpus=N\" and a filter.",
            uncounted, html_plural(uncounted));
    }
}

static void write_doubts(struct text *out, const struct html_data *data,
                         const struct html_workload *workload) {
    const struct rows *points = &data->rows[HTML_POINTS];
    size_t row = workload->setups->points.first;
    bool no_model = !rows_text(points, row, "model");
    bool no_lengths = isnan(rows_number(points, row, "isl") + rows_number(points, row, "osl"));
    if (workload->count > 1 && (no_model || no_lengths)) {
        text_addf(
            out,
            "<p class=\"note warning\">These runs don't record their %s%s%s, so they may not be comparable.</p>\n",
            no_model ? "model" : "", no_model && no_lengths ? " or " : "",
            no_lengths ? "input and output lengths" : "");
    }
}

static void write_workload(struct text *out, const struct html_data *data,
                           const struct html_workload *workload) {
    size_t open = workload->count < OPEN_ROWS ? workload->count : OPEN_ROWS;
    size_t listed = workload->count < MOST_ROWS ? workload->count : MOST_ROWS;
    text_add(out, "<div class=\"card\"><h3>");
    html_text(out, workload->title);
    html_element(out, "small", workload->shared);
    text_add(out, "</h3>\n");
    write_verdict(out, workload);
    write_doubts(out, data, workload);
    write_rows(out, data, workload, (struct html_span){0, open});
    if (listed > open) {
        text_addf(out, "<details><summary>%zu more</summary>\n", listed - open);
        write_rows(out, data, workload, (struct html_span){open, listed});
        text_add(out, "</details>\n");
    }
    if (workload->count > listed) {
        html_note(out, "Left out: the last %zu of %zu set-ups.", workload->count - listed,
                  workload->count);
    }
    text_add(out, "</div>\n");
}

void html_write_best(struct text *out, const struct html_data *data) {
    struct text cards = {0};
    size_t count = 0;
    for (size_t i = 0; i < data->workloads.count; i++) {
        if (has_frontier(data->workloads.items[i].setups) && ++count <= MOST_WORKLOADS) {
            text_add(&cards, count == OPEN_WORKLOADS + 1
                                 ? "<details><summary>The other models and workloads</summary>\n"
                                 : "");
            write_workload(&cards, data, &data->workloads.items[i]);
        }
    }
    if (!count) {
        text_add(out, "<h2>Best set-up</h2>\n");
        html_note(out, "Nothing to rank: that takes runs with both TPOT and output throughput.");
        text_free(&cards);
        return;
    }
    text_addf(out, "<h2>Best set-up at %g tok/s per user</h2>\n", data->speed);
    html_note(
        out,
        "%sOnly set-ups of one model and workload are compared. A figure lies on the straight "
        "line between two measured loads; ≥ marks a set-up that was faster all along its frontier, "
        "and gives the most that it served.",
        data->speed_chosen ? "The speed was chosen to suit these runs; --at-intvty sets another. "
                           : "");
    text_addf(out, "%s%s", cards.data, count > OPEN_WORKLOADS ? "</details>\n" : "");
    if (count > MOST_WORKLOADS) {
        html_note(out, "Left out: the %zu smallest of %zu workloads.", count - MOST_WORKLOADS,
                  count);
    }
    if (count < data->workloads.count) {
        html_note(out, "Not ranked for lack of TPOT or output throughput: %zu of %zu workloads.",
                  data->workloads.count - count, data->workloads.count);
    }
    text_free(&cards);
}
