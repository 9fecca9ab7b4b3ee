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
    uint64_t seed;       /* of the lengths */
    uint64_t salt;       /* of the filler: sources with one salt and seed send the same prompts */
    size_t pieces;       /* if not 0, each prompt has so many, whatever the workload says */
    size_t first_prompt; /* where the cursor stands, counted through every time round */

    size_t begun;
    uint64_t lengths;
    uint32_t *seen; /* hashes of the prompts' beginnings */
};

struct conversation {
    size_t number; /* among its source's */
    size_t server;
    size_t turn; /* from 0 */
    size_t turns;
    size_t round; /* through the dataset; each meets a cold cache */

    /* The turn that is to be sent, or in flight. */
    struct text body;    /* empty until source_pack() */
    size_t prompt_at;    /* in the body */
    double least_tokens; /* that the server will count if it reads the whole prompt */
    double wanted_tokens;
    double at;           /* seconds into the trace; NaN if it has no time */
    double delay;        /* seconds after the last reply */
    double text_bytes;   /* of the prompt, without its images */
    double shared_bytes; /* among those, what an earlier one began with too */
    struct text answer;

    const struct dialog *dialog;
    struct dialog streamed;
    struct text history;
    size_t turn_at; /* where in the history the last turn starts, or the query ends */
    bool as_ids;
    uint64_t random;

    /* For whoever sends it. */
    double due;
    size_t position;
    double counted_tokens; /* of the turn before, by the server */
    struct conversation *next;
};

void source_open(struct source *source);
void source_close(struct source *source);

double source_mean_turns(const struct source *source);

/* With its first turn composed. NULL if the dataset can no longer be read. */
struct conversation *source_begin(struct source *source, size_t most_turns, struct error *error);

/* Writes the body of the turn that was composed last. */
void source_pack(const struct source *source, struct conversation *conversation);

/* How many of a dataset's entries one conversation takes. */
size_t source_entries_each(const struct workload *workload);

/* Composes the next turn, after `answer`. */
void source_continue(struct source *source, struct conversation *conversation);

void conversation_free(struct conversation *conversation);

#endif
