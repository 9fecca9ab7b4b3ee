/* Prometheus's text format: a line for each series, as `name{label="value",...} 1.5`. */
#ifndef BENCHDB_READ_PROMETHEUS_H
#define BENCHDB_READ_PROMETHEUS_H

#include <cjson/cJSON.h>
#include <stdbool.h>

/* The series whose names are `wanted`, as {NAME: [{"labels": {...}, "value": 1.5}]}. Comments,
 * values that aren't finite, and lines of any other form are passed over. The caller deletes it. */
cJSON *prometheus_parse(const char *text, bool (*wanted)(const char *name));

#endif
