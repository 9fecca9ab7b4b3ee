/* Words of a name that may belong to the set-up or to one run alone. Only the run's siblings can
 * tell which, so the name is also kept with those words marked, as in "lab/m_tp4{i_38769a}". That
 * is a claim under the key "(path)", or for a tag "(tag)". A slash at the end of a path says that
 * all of it is the sweep. */
#ifndef BENCHDB_LABELS_DOUBTS_H
#define BENCHDB_LABELS_DOUBTS_H

#include "model/evidence.h"
#include "read/words.h"

/* The letter of each mark. Warehouses store them. */
enum doubt {
    DOUBT_COUNT = 'c',     /* the number of requests, under a name such as n or p */
    DOUBT_NUMBER = 'n',    /* a bare number that equals the load, or the number of requests */
    DOUBT_ID = 'i',        /* a run's id */
    DOUBT_FOLDER_ID = 'f', /* a job's number or UUID, in a folder's name that has no load */
};

/* The order in which they are decided. In a set of doubts, bit N stands for the Nth. */
#define DOUBT_ORDER "cnif"
enum { DOUBT_KINDS = 4, EVERY_DOUBT = (1 << DOUBT_KINDS) - 1 };

static inline bool doubts_own_key(const char *key) {
    return *key == '(';
}

/* Adds the words that aren't dropped, with their marks. */
void doubts_mark(struct text *marked, const struct words *words);

/* Adds sweep and config for the parts of a path. A part that is empty, or repeats the one before,
 * is left out. */
void doubts_put_names(struct evidence *evidence, enum rank rank, const struct strings *parts,
                      bool all_sweep);

/* Adds the names that are left without the doubts of this set, at the ranks of settled names. */
void doubts_drop(struct evidence *evidence, unsigned set);

/* The doubtful words of each kind, and last the shape of the path; a tab follows each kind. NULL if
 * there are none. The caller frees it. */
char *doubts_summary(const struct evidence *evidence);

/* The sweep and config, which may be NULL, with # for each bare number. The caller frees it. */
char *doubts_shape(const char *sweep, const char *config);

#endif
