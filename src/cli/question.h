/* What the ranking is asked, by `best`, `brief` and the page. */
#ifndef BENCHDB_CLI_QUESTION_H
#define BENCHDB_CLI_QUESTION_H

#include "analysis/ranking.h"
#include "cli/reader.h"

extern const struct option question_options[];

/* Fills in the question from the flags, and tells the store. A fault is wrong usage. */
bool question_ask(const struct args *args, struct store *store, struct question *question,
                  struct error *error);

#endif
