/* Request bodies with random prompts. A prompt is made of pieces: token ids, or words. Its first
 * pieces count up from a random start, so no prompt comes twice, even in a later sweep against the
 * same server, and a prefix cache has nothing to serve. */
#ifndef BENCHDB_COLLECT_CLIENT_PROMPTS_H
#define BENCHDB_COLLECT_CLIENT_PROMPTS_H

#include "collect/client/workload.h"

#include <stdint.h>

/* So many pieces tell one prompt from every other. */
enum { PROMPTS_COUNTING_PIECES = 4 };

struct prompts {
    const struct workload *workload;
    const char *model;
    bool as_ids;
    struct strings pieces; /* each with its separator in front */
    struct text opening;   /* of the body, up to the first piece */
    const char *closing;
    uint64_t counter;
    uint64_t random;
};

/* With a `vocabulary` of 0 the pieces are words; otherwise they are token ids below it, which only
 * the completions endpoint takes. Borrows `workload` and `model`. */
void prompts_open(struct prompts *prompts, const struct workload *workload, const char *model,
                  size_t vocabulary);
void prompts_close(struct prompts *prompts);

/* Sets the number of tokens that the following bodies ask for. It starts as the workload's. */
void prompts_ask_for(struct prompts *prompts, double output_tokens);

/* Replaces `body`. */
void prompts_next(struct prompts *prompts, size_t pieces, struct text *body);

#endif
