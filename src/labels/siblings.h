/* What runs show about each other. A run's kin are the runs that would share its curve if every
 * doubtful word of their names were dropped. The outcome depends only on which runs there are,
 * never on the order in which they came. */
#ifndef BENCHDB_LABELS_SIBLINGS_H
#define BENCHDB_LABELS_SIBLINGS_H

#include "labels/doubts.h"
#include "model/key.h"

enum { MEASURED_INPUT, MEASURED_OUTPUT, MEASURED_LENGTHS };
enum { LOAD_PARTS = 4 };

/* Starts as {0}, which changes nothing. */
struct verdict {
    unsigned dropped;                 /* a set of doubts */
    double requests;                  /* the run's x, if that is its number of requests */
    double lengths[MEASURED_LENGTHS]; /* those of its group, if other kin have lengths far off */
};

struct sibling {
    int64_t run_id;
    char kin[KEY_TEXT_SIZE]; /* the same for all its kin */
    char *doubts;            /* doubts_summary(), or NULL */
    bool numbers_refuted; /* where it has the load's number, a like name or setting has another */
    double load[LOAD_PARTS];          /* what its point differs from the curve's others in */
    double unpaced;                   /* its requests, if it sent them all at once; else NaN */
    double lengths[MEASURED_LENGTHS]; /* means; NaN if unknown, asked for, or varied on purpose */
    bool mostly_failed;
    struct verdict verdict;
};

/* Gives each its `verdict`, and reorders them. */
void siblings_settle(struct sibling *siblings, size_t count);

/* The doubtful words of one kind in a summary, or with DOUBT_KINDS its shape. They end at a tab. */
const char *sibling_words(const struct sibling *sibling, size_t kind);

bool verdicts_equal(const struct verdict *a, const struct verdict *b);

/* Replaces the claims that follow from siblings. */
void verdict_apply(const struct verdict *verdict, struct evidence *evidence);

#endif
