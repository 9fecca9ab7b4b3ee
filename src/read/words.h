/* One part of a path as words: "1p3d_conc32_in128" is 1p3d, conc32 and in128. */
#ifndef BENCHDB_READ_WORDS_H
#define BENCHDB_READ_WORDS_H

#include "base/text.h"

struct word {
    const char *start; /* in the part, at the separators before the word */
    size_t gap;        /* how many of those there are */
    const char *text;
    bool dropped;
    bool has_number; /* a digit, or "inf" */
};

struct words {
    struct word *items;
    size_t count;
};

/* `part` must outlive the result. A dot between digits separates nothing. */
struct words words_split(const char *part);

/* "" past the end. */
const char *words_at(const struct words *words, size_t index);

/* Reads a number that one of the space-separated names introduces, as in "conc8", "conc_8" and
 * "max_concurrency=8"; "inf" is infinity. A '_' in a name stands between two words. Returns how
 * many words that takes, or 0. */
size_t words_named_number(const struct words *words, size_t index, const char *names,
                          double *number);

/* Reads a number that one of the names follows, as in "8C" and "16.0qps". */
bool words_number_with_unit(const struct words *words, size_t index, const char *names,
                            double *number);

/* The same two for a number of tokens, which may also be written as "8k". */
size_t words_named_length(const struct words *words, size_t index, const char *names,
                          double *number);
bool words_length_with_unit(const struct words *words, size_t index, const char *names,
                            double *number);

/* How many words the UUID at the index takes, or 0. */
size_t words_uuid(const struct words *words, size_t index);

/* Whether the word has just so many digits, and nothing else. */
bool word_is_digits(const char *word, size_t count);
bool word_is_hex(const char *word);

/* The words that are not dropped, with their separators. The caller frees it. */
char *words_join(const struct words *words);
void words_free(struct words *words);

#endif
