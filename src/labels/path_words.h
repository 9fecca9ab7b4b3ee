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
    struct words *parts;
    size_t count;
    bool is_tag;
};

/* Marks them as dropped, and notes the dates and marks as claims at that rank. */
void name_drop_words(const struct name *name, enum rank rank);

#endif
