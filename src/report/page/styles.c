#include "report/page/styles.h"

#include "base/mem.h"
#include "base/order.h"
#include "report/page/chart_style.h"

/* How often each style is taken, in one workload or on the whole page. */
struct tally {
    unsigned colours[CHART_COLOURS];
    unsigned styles[CHART_STYLES];
};

struct wearer {
    struct html_setup *setup;
    struct tally *workload;
};

static int by_name(const void *left, const void *right) {
    return order_texts(((const struct wearer *)left)->setup->name,
                       ((const struct wearer *)right)->setup->name);
}

static void take(struct tally *tally, size_t style) {
    tally->colours[style % CHART_COLOURS]++;
    tally->styles[style]++;
}

/* A clash within a workload weighs more than any number of them elsewhere on the page. */
static size_t least_taken(const struct wearer *wearers, size_t count, const struct tally *page) {
    size_t best = 0;
    double least = INFINITY;
    for (size_t style = 0; style < CHART_STYLES; style++) {
        size_t colour = style % CHART_COLOURS;
        double cost = 1e3 * page->styles[style] + page->colours[colour];
        for (const struct wearer *at = wearers; at < wearers + count; at++) {
            cost += 1e11 * at->workload->styles[style] + 1e7 * at->workload->colours[colour];
        }
        best = cost < least ? style : best;
        least = fmin(least, cost);
    }
    return best;
}

void html_choose_styles(struct html_data *data) {
    struct tally page = {0};
    struct tally *workloads = mem_zeroed(data->workloads.count, sizeof *workloads);
    struct wearer *wearers = mem_zeroed(data->setups.count, sizeof *wearers);
    size_t count = 0;
    for (size_t w = 0; w < data->workloads.count; w++) {
        for (size_t i = 0; i < data->workloads.items[w].count; i++) {
            wearers[count++] = (struct wearer){&data->workloads.items[w].setups[i], &workloads[w]};
        }
    }
    qsort(wearers, count, sizeof *wearers, by_name);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !by_name(&wearers[first], &wearers[end])) {
            end++;
        }
        size_t style = least_taken(wearers + first, end - first, &page);
        take(&page, style);
        for (size_t i = first; i < end; i++) {
            wearers[i].setup->style = style;
            take(wearers[i].workload, style);
        }
    }
    free(wearers);
    free(workloads);
}
