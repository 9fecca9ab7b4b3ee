#include "report/page/sweeps.h"

#include "base/mem.h"
#include "base/order.h"
#include "report/page/markup.h"
#include "report/page/words.h"

#include <math.h>

#define WOBBLE 1.25 /* measured replies within this factor count as of one length */

struct candidate {
    struct html_step step;
    char *shared; /* in words, all that its sweep agrees in but for the length of the replies */
    double reply; /* that length */
    bool is_asked;
};

static void add_tokens(struct text *out, const char *before, double tokens, const char *after) {
    if (!isnan(tokens)) {
        text_join(out, HTML_DOT, before);
        html_number(out, round(tokens));
        text_add(out, after);
    }
}

static char *tell_shared(const struct rows *points, size_t row, bool by_depth) {
    const char *model = rows_text(points, row, "common_model");
    const char *dataset = rows_text(points, row, "dataset");
    const char *kind = rows_text(points, row, "kind");
    double depth = rows_number(points, row, "depth");
    struct text out = {0};
    text_add(&out, model ? model : "Unknown model");
    if (rows_number(points, row, "served") != 1) {
        text_join(&out, HTML_DOT, kind);
    }
    if (!isnan(rows_number(points, row, "x")) ||
        text_equal(rows_text(points, row, "x_name"), "request_rate")) {
        char *load = html_load_name(points, row, "x");
        text_join(&out, HTML_DOT, load);
        free(load);
    }
    if (dataset) {
        text_join(&out, HTML_DOT, dataset);
    }
    add_tokens(&out, "depth ", by_depth || depth == 0 ? NAN : depth, "");
    add_tokens(&out, "", by_depth ? rows_number(points, row, "input_length") : NAN, " in");
    return text_take(&out);
}

static int by_sweep(const void *left, const void *right) {
    const struct candidate *a = left;
    const struct candidate *b = right;
    int order = strcmp(a->shared, b->shared);
    order = order ? order : a->is_asked - b->is_asked;
    return order ? order : order_numbers(a->reply, b->reply);
}

static bool is_of_sweep(const struct candidate *first, const struct candidate *other) {
    return !by_sweep(first, other) || (text_equal(first->shared, other->shared) &&
                                       !other->is_asked && other->reply <= WOBBLE * first->reply);
}

static int by_line(const void *left, const void *right) {
    const struct html_step *a = &((const struct candidate *)left)->step;
    const struct html_step *b = &((const struct candidate *)right)->step;
    int order = order_texts(a->setup->name, b->setup->name);
    order = order ? order : order_numbers(a->length, b->length);
    return order ? order : order_numbers((double)a->row, (double)b->row);
}

/* A set-up that was measured at one length only has no line, and is left to its workload's card. */
static void add_sweep(struct html_data *data, struct candidate *all, size_t count) {
    struct text title = {0};
    text_add(&title, all->shared);
    add_tokens(&title, all->reply == all[count - 1].reply ? "" : "~", all[count / 2].reply, " out");
    struct html_sweep sweep = {0};
    qsort(all, count, sizeof *all, by_line);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && text_equal(all[end].step.setup->name, all[first].step.setup->name)) {
            end++;
        }
        for (size_t i = first; i < end && all[first].step.length < all[end - 1].step.length; i++) {
            *LIST_PUSH(&sweep) = all[i].step;
        }
    }
    if (sweep.count) {
        sweep.title = text_take(&title);
        *LIST_PUSH(&data->sweeps) = sweep;
    }
    text_free(&title);
}

static int by_size(const void *left, const void *right) {
    const struct html_sweep *a = left;
    const struct html_sweep *b = right;
    int order = order_numbers((double)b->count, (double)a->count);
    return order ? order : order_texts(a->title, b->title);
}

void html_find_sweeps(struct html_data *data, const char *axis) {
    const struct rows *points = &data->rows[HTML_POINTS];
    if (text_equal(axis, "x")) {
        return;
    }
    struct candidate *all = mem_zeroed(rows_count(points) + 1, sizeof *all);
    size_t count = 0;
    for (const struct html_setup *at = data->setups.items;
         at < data->setups.items + data->setups.count; at++) {
        for (size_t row = at->points.first; at->place != SIZE_MAX && row < at->points.end; row++) {
            double length = rows_number(points, row, axis);
            if (!isnan(length)) {
                all[count++] =
                    (struct candidate){{at, row, length},
                                       tell_shared(points, row, text_equal(axis, "depth")),
                                       rows_number(points, row, "output_length"),
                                       !isnan(rows_number(points, row, "osl"))};
            }
        }
    }
    qsort(all, count, sizeof *all, by_sweep);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && is_of_sweep(&all[first], &all[end])) {
            end++;
        }
        add_sweep(data, all + first, end - first);
    }
    for (size_t i = 0; i < count; i++) {
        free(all[i].shared);
    }
    free(all);
    data->sweeps.length = axis;
    if (data->sweeps.count) {
        qsort(data->sweeps.items, data->sweeps.count, sizeof *data->sweeps.items, by_size);
    }
}
