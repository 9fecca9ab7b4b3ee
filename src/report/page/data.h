/* What the HTML report is made from: the views' rows, and the series sorted into workloads. */
#ifndef BENCHDB_REPORT_PAGE_DATA_H
#define BENCHDB_REPORT_PAGE_DATA_H

#include "store/query/query.h"

enum html_source {
    HTML_SUMMARY,
    HTML_POINTS, /* a series is together, with rising load */
    /* Sorted by point_id: */
    HTML_FRONTIER,
    HTML_FILES,
    HTML_QUANTILES,
    /* Sorted by series_id: */
    HTML_CAPACITY,
    HTML_HEALTH,
    HTML_BATCHES,
    HTML_COSTS,
    /* Those that matter most come first: */
    HTML_FINDINGS,
    HTML_GPU_LOGS,
    HTML_RANKING,
    HTML_SOURCE_COUNT,
};

enum { HTML_MOST_TRACES = 48 };

struct html_span {
    size_t first;
    size_t end;
};

/* One series. */
struct html_setup {
    double series_id;
    struct html_span points;
    char *workload;   /* its model and workload in words */
    const char *name; /* tells it from the others of its workload */
    size_t place;     /* its row in HTML_RANKING; SIZE_MAX unless it is a serving series */
};

/* The set-ups that can be compared: one model, workload and kind of run. */
struct html_workload {
    const char *title;
    struct html_setup *setups; /* the best first */
    size_t count;
    size_t points;
};

struct html_data {
    struct rows rows[HTML_SOURCE_COUNT];
    struct rows traces[HTML_MOST_TRACES]; /* of the first rows of HTML_GPU_LOGS */
    size_t trace_count;
    struct {
        struct html_setup *items;
        size_t count;
        size_t capacity;
    } setups;
    struct {
        struct html_workload *items; /* the largest first */
        size_t count;
        size_t capacity;
    } workloads;
    double speed;         /* tokens/s per user that the user asked about; NaN for none */
    struct rows at_speed; /* each series at that speed, by series_id */
    bool curves_only;     /* set by the caller: only the main chart of each workload is wanted */
};

/* `data` starts as {0}, and is to be freed also after a failure. Paths lose the folders above the
 * last that they all share. */
bool html_data_read(struct html_data *data, struct store *store, double at_intvty,
                    struct error *error);
void html_data_free(struct html_data *data);

/* In rows sorted by that column: those that have the id. */
struct html_span html_rows_with(const struct rows *rows, const char *column, double id);

/* Of a row of HTML_POINTS: its row in HTML_FRONTIER. */
size_t html_frontier_row(const struct html_data *data, size_t point);

/* A column of the `slo` table; NaN for no limit. */
double html_slo(const struct html_data *data, const char *column);

#endif
