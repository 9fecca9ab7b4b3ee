/* What the summary is made from: the views' rows, and the curves sorted into workloads. */
#ifndef BENCHDB_REPORT_PAGE_DATA_H
#define BENCHDB_REPORT_PAGE_DATA_H

#include "report/page/page.h"

enum html_source {
    HTML_SUMMARY,
    HTML_POINTS, /* a curve is together, with rising load */
    HTML_RANKING,
    HTML_FINDINGS, /* warnings first, and those of one code together */
    HTML_FACTORS,
    /* These have only the curves that the summary has room for: */
    HTML_FRONTIER, /* by point_id */
    HTML_MISSES,   /* by point_id */
    HTML_CAPACITY, /* by series_id */
    HTML_SOURCE_COUNT,
};

/* The summary has room for so many workloads, so many set-ups of each, and so many sweeps. */
enum { HTML_MOST_WORKLOADS = 60, HTML_MOST_SETUPS = 48, HTML_MOST_SWEEPS = 12 };

struct html_span {
    size_t first;
    size_t end;
};

/* One curve. */
struct html_setup {
    double series_id;
    struct html_span points;
    char *workload;   /* its model and workload in words */
    const char *name; /* tells it from the others of its workload */
    size_t place;     /* its row in HTML_RANKING; SIZE_MAX for an earlier version of a set-up */
    size_t style;     /* its colour and mark, which all curves of that name share */
};

/* The set-ups that can be compared: one model, workload and kind of run. */
struct html_workload {
    const char *title;
    struct html_setup *setups; /* the best first */
    size_t count;
    size_t points;
};

/* A point of a sweep. */
struct html_step {
    const struct html_setup *setup;
    size_t row; /* in HTML_POINTS */
    double length;
};

/* Points that differ only in their set-up and in the length that was varied. */
struct html_sweep {
    char *title;
    struct html_step *items; /* a set-up's are together, by rising length, and it has several */
    size_t count;
    size_t capacity;
};

struct html_data {
    const struct html_request *request;
    struct rows rows[HTML_SOURCE_COUNT];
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
    struct {
        const char *length;       /* the column of HTML_POINTS */
        struct html_sweep *items; /* the largest first; none where it is the load that varies */
        size_t count;
        size_t capacity;
    } sweeps;
    struct rows at_speed; /* each curve at the request's interactivity, by series_id */
};

/* `data` starts with only its request, and is to be freed also after a failure. */
bool html_data_read(struct html_data *data, struct store *store, struct error *error);
void html_data_free(struct html_data *data);

/* A request for all rows of a view, or of a file in sql/queries if the name starts with page_. */
struct view_request html_source_request(const char *name, const char *sort);

/* In rows sorted by that column: the first that has the id, or the count of rows if none has. */
size_t html_row_with(const struct rows *rows, const char *column, double id);

/* A column of the `slo` table; NaN for no limit. */
double html_slo(const struct html_data *data, const char *column);

#endif
