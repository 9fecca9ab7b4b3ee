/* A prompt file or a trace. It is read through once, to find any fault before a request is sent.
 * Prompts are then streamed as they are needed, so a file of any size takes little memory; a trace,
 * and conversations that are spread over lines, have to be sorted and are kept. */
#ifndef BENCHDB_COLLECT_DATASET_DATASET_H
#define BENCHDB_COLLECT_DATASET_DATASET_H

#include "collect/dataset/entries.h"

struct dataset {
    const struct workload *workload;
    size_t count;    /* of its conversations */
    size_t requests; /* their turns */
    size_t left_out; /* entries with nothing to send */
    uint32_t digest; /* of all that is sent */
    bool has_text;
    bool has_output_lengths;
    double longest; /* the least tokens of its longest request, with the reply */
    long longest_line;
    double seconds; /* of a trace, from its first start to its last */
    struct {
        struct dialog *items;
        size_t count;
        size_t capacity;
    } kept; /* empty if it is streamed */
};

/* Reads the workload's file. With `timed`, every conversation needs a time, and the first is moved
 * to 0. The error names the path and the line. Free it whether or not this succeeds. */
bool dataset_load(struct dataset *dataset, const struct workload *workload, bool timed,
                  struct error *error);
void dataset_free(struct dataset *dataset);

/* Whether every reply is asked to have the workload's `osl`, and not a length from the file. */
bool dataset_has_one_osl(const struct dataset *dataset);

/* Goes round and round a dataset. Start with {.dataset = ...}. */
struct dataset_cursor {
    const struct dataset *dataset;
    size_t next;
    struct entries entries;
    bool is_open;
};

bool dataset_seek(struct dataset_cursor *cursor, size_t position, struct error *error);

/* The next conversation, which may lie in `room`; NULL if the file has changed. */
const struct dialog *dataset_next(struct dataset_cursor *cursor, struct dialog *room,
                                  struct error *error);
void dataset_cursor_close(struct dataset_cursor *cursor);

#endif
