/* Dates and times in a name. */
#ifndef BENCHDB_LABELS_PATH_DATES_H
#define BENCHDB_LABELS_PATH_DATES_H

#include "read/words.h"

/* How many words the date at the index takes, with its time of day; or 0. */
size_t words_date(const struct words *words, size_t at);

/* Whether the word is the month and day in SGLang's <backend>_<MMDD>_<prompts>_... */
bool words_sglang_day(const struct words *words, size_t at);

#endif
