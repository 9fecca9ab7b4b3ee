/* What `import` says while it runs, and at its end. */
#ifndef BENCHDB_CLI_COMMANDS_IMPORT_MESSAGES_H
#define BENCHDB_CLI_COMMANDS_IMPORT_MESSAGES_H

#include "ingest/ingest.h"

/* Starts as {.verbose = ...}. */
struct import_messages {
    bool verbose;
    struct {
        struct skipped_kind {
            char *reason;
            size_t count;
            struct text examples;
        } * items;
        size_t count;
        size_t capacity;
    } skipped;
    struct strings notes; /* the text of each note so far, to hold back a flood of the same one */
    size_t held_back;
};

/* For ingest_options.on_event, with the messages as its context. */
void import_messages_take(void *context, enum ingest_event event, const char *path,
                          const char *message);

/* What was skipped and why, the totals, and how the runs were grouped. */
void import_messages_end(const struct import_messages *messages,
                         const struct ingest_options *options, const struct ingest_counts *counts);
void import_messages_free(struct import_messages *messages);

#endif
