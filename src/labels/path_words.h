/* The words of a name that are sure to differ between the runs of one curve: dates, marks of a
 * repeat, and the load under its name. What the other words are, only the design can tell. */
#ifndef BENCHDB_LABELS_PATH_WORDS_H
#define BENCHDB_LABELS_PATH_WORDS_H

#include "model/run.h"
#include "read/words.h"

/* The parts of one path, or one tag. */
struct name {
    struct run *run; /* finished; it gets what the words say of its seed and load */
    bool one_load;   /* every run of its file has the same load */
    const char *const *parts;
    size_t count;
    bool is_tag;
};

/* Sets `left` for each part that has such words to the rest of it, which the caller frees. Notes
 * the dates and marks as claims at that rank. */
void name_drop_words(const struct name *name, enum rank rank, char **left);

/* For what a thread remembers of the parts that it has read. */
enum { PARTS_REMEMBERED = 256 };
uint64_t part_hash(const char *part);

#endif
