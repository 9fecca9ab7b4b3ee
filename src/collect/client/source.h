/* What is sent: conversations of one turn or more, from a dataset or made of filler. */
#ifndef BENCHDB_COLLECT_CLIENT_SOURCE_H
#define BENCHDB_COLLECT_CLIENT_SOURCE_H

#include "collect/client/body.h"
#include "collect/client/filler.h"
#include "collect/dataset/dataset.h"

/* Fill in the first part, and call source_open(). What it points to is borrowed. */
struct source {
    const struct workload *workload;
    const struct dialect *dialect;
    const struct filler *filler;
    struct dataset_cursor *cursor; /* NULL: every prompt is filler */
    size_t servers;
    uint64_t seed; /* of the lengths */
    uint64_t salt; /* of the filler: sources with one salt and seed send the same prompts */
    size_t pieces; /* if not 0, each prompt has so many, whatever the workload says */

    size_t begun;
    uint64_t lengths;
    uint32_t *seen; /* hashes of the prompts' beginnings */
};

struct conversation {
    size_t number; /* among its source's */
    size_t server;
    size_t turn; /* from 0 */
    size_t turns;

    /* The turn that is to be sent, or in flight. */
    struct text body;
    size_t prompt_at; /* in the body */
    double wanted_tokens;
    double at;           /* seconds into the trace; NaN if it has no time */
    double delay;        /* seconds after the last reply */
    double shared_bytes; /* of the prompt, which an earlier one began with too */
    struct text answer;

    const struct dialog *dialog;
    struct dialog streamed;
    struct text history;
    uint64_t random;

    /* For whoever sends it. */
    double due;
    size_t position;
    struct conversation *next;
};

void source_open(struct source *source);
void source_close(struct source *source);

double source_mean_turns(const struct source *source);

/* With its first turn composed. NULL if the dataset can no longer be read. */
struct conversation *source_begin(struct source *source, size_t most_turns, struct error *error);

/* Composes the next turn, after `answer`. */
void source_continue(struct source *source, struct conversation *conversation);

void conversation_free(struct conversation *conversation);

#endif
