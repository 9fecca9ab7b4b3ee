/* The answer to a batch of texts: their embeddings, or their scores. */
#ifndef BENCHDB_COLLECT_CLIENT_BATCH_REPLY_H
#define BENCHDB_COLLECT_CLIENT_BATCH_REPLY_H

#include "base/text.h"
#include "collect/client/api.h"

/* Fails unless `body` has a result for each of so many texts. `tokens` gets the server's count for
 * all of them, or NaN. No error quotes the body. */
bool batch_reply_read(const struct api *api, const struct text *body, size_t texts, double *tokens,
                      struct error *error);

#endif
