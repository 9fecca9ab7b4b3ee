/* Random prompts of a known length. They are made of pieces: token ids, or words. */
#ifndef BENCHDB_COLLECT_CLIENT_FILLER_H
#define BENCHDB_COLLECT_CLIENT_FILLER_H

#include "base/text.h"

#include <stdint.h>

/* So many pieces tell one key's text from that of the keys around it. */
enum { FILLER_COUNTING_PIECES = 4 };

struct filler {
    size_t vocabulary;
    bool as_ids;
    struct strings pieces; /* each with its separator in front */
    double fixed_tokens;   /* what the server adds to a prompt, such as the chat template */
    double tokens_per_piece;
};

/* With a `vocabulary` of 0 the pieces are words; otherwise they are token ids below it, which only
 * the completions endpoint takes. */
void filler_open(struct filler *filler, size_t vocabulary);
void filler_close(struct filler *filler);

/* How many pieces make so many tokens: of a part of a prompt, and of a whole one. */
size_t filler_pieces(const struct filler *filler, double tokens);
size_t filler_prompt_pieces(const struct filler *filler, double tokens);

/* One key always gives the same pieces. The first of them count up with the key, so a prefix cache
 * has nothing to serve between two keys. */
void filler_add(const struct filler *filler, uint64_t key, size_t pieces, struct text *out);

#endif
