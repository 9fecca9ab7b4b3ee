/* A workload is a dataset with its lengths: those that were asked for, else those measured. */
#include "base/mem.h"
#include "base/order.h"
#include "labels/curve.h"

#include <math.h>

#define NEAR 1.15 /* measured lengths up to this far apart are one workload */
#define FAR 1.5   /* and from this far never */

static int by_request(const void *left, const void *right) {
    const struct curve_name *a = left;
    const struct curve_name *b = right;
    int order = order_texts(a->model, b->model);
    order = order ? order : order_texts(a->dataset, b->dataset);
    for (enum length i = 0; i < LENGTH_COUNT && !order; i++) {
        order = order_numbers(a->asked[i], b->asked[i]);
    }
    return order;
}

static int by_length(const void *left, const void *right, void *length) {
    enum length i = *(enum length *)length;
    return order_numbers(((const struct curve_name *)left)->measured[i],
                         ((const struct curve_name *)right)->measured[i]);
}

/* Sorts by one length, the unknown ones first, and returns the first that is known. */
static size_t sort_by(struct curve_name *names, size_t count, enum length length) {
    qsort_r(names, count, sizeof *names, by_length, &length);
    size_t known = 0;
    while (known < count && isnan(names[known].measured[length])) {
        known++;
    }
    return known;
}

/* Where to part the curves by one length; 0 for nowhere. Where a length was asked for, it is enough
 * that they agree in it, but for inputs far apart: tools differ in what they make of that number.
 */
static size_t find_cut(struct curve_name *names, size_t count, enum length length) {
    bool asked = !isnan(names->asked[length]);
    size_t known = sort_by(names, count, length);
    if (known == count || (asked && length == LENGTH_OUT)) {
        return 0;
    }
    if (known && !asked) {
        return known;
    }
    size_t cut = 0;
    double widest = 1;
    for (size_t i = known + 1; i < count; i++) {
        double gap = fmax(names[i].measured[length], 1) / fmax(names[i - 1].measured[length], 1);
        cut = gap > widest ? i : cut;
        widest = fmax(widest, gap);
    }
    bool far = names[count - 1].measured[length] >= FAR * fmax(names[known].measured[length], 1);
    return far || (!asked && widest > NEAR) ? cut : 0;
}

static void add_lengths(struct text *out, const double lengths[LENGTH_COUNT],
                        const bool measured[LENGTH_COUNT]) {
    for (enum length i = 0; i < LENGTH_COUNT; i++) {
        bool marked = i && measured[LENGTH_IN] && !isnan(lengths[LENGTH_IN]);
        text_add(out, i ? "/" : "");
        if (isnan(lengths[i])) {
            text_add(out, "?");
        } else {
            text_addf(out, "%s%.0f", measured[i] && !marked ? "~" : "", lengths[i]);
        }
    }
}

/* With `parted`, other curves that asked for the same lengths have another workload. */
static void name_group(struct curve_name *names, size_t count, bool parted) {
    double typical[LENGTH_COUNT];
    double shown[LENGTH_COUNT];
    bool measured[LENGTH_COUNT];
    for (enum length i = 0; i < LENGTH_COUNT; i++) {
        size_t known = sort_by(names, count, i);
        typical[i] = names[(known + count - 1) / 2].measured[i];
        measured[i] = isnan(names->asked[i]);
        shown[i] = measured[i] ? typical[i] : names->asked[i];
    }
    struct text name = {0};
    if (!isnan(shown[LENGTH_IN]) || !isnan(shown[LENGTH_OUT])) {
        add_lengths(&name, shown, measured);
    }
    if (names->dataset) {
        text_join(&name, " ", names->dataset);
    }
    if (parted && !measured[LENGTH_IN] && !isnan(typical[LENGTH_IN])) {
        text_addf(&name, " (~%.0f in)", typical[LENGTH_IN]);
    }
    for (size_t i = 0; i < count; i++) {
        names[i].workload = mem_strdup(name.data);
    }
    text_free(&name);
}

static void part(struct curve_name *names, size_t count, bool parted) {
    for (enum length length = 0; length < LENGTH_COUNT; length++) {
        size_t cut = find_cut(names, count, length);
        if (cut) {
            part(names, cut, parted || length == LENGTH_IN);
            part(names + cut, count - cut, parted || length == LENGTH_IN);
            return;
        }
    }
    name_group(names, count, parted);
}

void curve_name_workloads(struct curve_name *names, size_t count) {
    qsort(names, count, sizeof *names, by_request);
    for (size_t first = 0, end; first < count; first = end) {
        end = curve_group_end(names, first, count, by_request);
        part(names + first, end - first, false);
    }
}
