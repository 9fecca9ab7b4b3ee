/* Which words of a name differ between the runs of one curve: dates, repeat marks and the load,
 * which are dropped, and ids and numbers that only siblings can judge, which are marked. */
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
    bool has_load; /* set if a word is the run's load */
};

void name_judge_words(struct name *name);

/* The requests that a run sent; NaN if unknown. */
double run_sent(const struct run *run);

#endif
