/* The JSON records of a file, one at a time: one value, one a line, pretty-printed, or the elements
 * of a top-level array. Log lines around and between them are passed over. */
#ifndef BENCHDB_READ_RECORDS_H
#define BENCHDB_READ_RECORDS_H

#include "read/input.h"
#include "read/json_parser.h"

#include <cjson/cJSON.h>

/* Start with {.input = &input}. */
struct records {
    struct input *input;
    const struct special_keys *keys; /* may be NULL */
    const cJSON *value;              /* the current record; owned here, and replaced by the next */
    long value_line;                 /* where it starts */
    long values_seen;                /* top-level values so far, empty arrays included */
    long lines;
    bool in_array;
    size_t passed_over; /* bytes of log lines before the first value */
    struct json_parser parser;
};

/* False at the end, and on a fault, which sets `error`. */
bool records_next(struct records *records, struct error *error);

/* Doesn't close the input. */
void records_free(struct records *records);

/* The first record of a small file; or NULL. The caller deletes it. */
cJSON *records_load_first(const char *path, struct error *error);

/* The same for a file that may be large: lifted arrays come back empty. */
cJSON *records_load_first_with(const char *path, const struct special_keys *keys,
                               struct error *error);

#endif
