/* What each server calls its metrics, and the common names that benchdb stores them under. */
#ifndef BENCHDB_IMPORTERS_TELEMETRY_SERVER_NAMES_H
#define BENCHDB_IMPORTERS_TELEMETRY_SERVER_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* How the series of several engines or servers make one figure. */
enum server_metric_kind {
    SERVER_COUNTER, /* their gains since the run began are added */
    SERVER_COUNT,   /* a gauge; they are added */
    SERVER_SHARE,   /* a gauge; the largest counts */
    SERVER_AVERAGE, /* a gauge; their mean counts */
};

/* A request passes through a prefill and a decode worker, and only one of them may count it. */
enum server_role { WORKER_DECODE, WORKER_PREFILL, WORKER_EITHER };

struct server_metric {
    const char *name;
    enum server_metric_kind kind;
    enum server_role role;

    /* The servers' names, space-separated, with '_' for ':' and without "_total". */
    const char *spellings[3];
};

/* The places in `spellings`. A server may have a name beside the one that it replaced, and a
 * frontend counts what its workers count, so only the first of these that is present is used. */
enum { SPELT_NOW, SPELT_EARLIER, SPELT_BY_FRONTEND, SPELLING_COUNT };

enum { SERVER_METRIC_COUNT = 18 };

extern const struct server_metric server_metrics[SERVER_METRIC_COUNT];

/* Whether `name`, as a server or aiperf writes it, is that spelling of the metric. */
bool server_metric_is(const struct server_metric *metric, size_t spelling, const char *name);

/* Whether it is any spelling of any metric. */
bool server_metric_is_known(const char *name);

#endif
