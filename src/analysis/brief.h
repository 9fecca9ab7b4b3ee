/* What one screen says about the selected runs. Each list holds sentences, and may be empty. */
#ifndef BENCHDB_ANALYSIS_BRIEF_H
#define BENCHDB_ANALYSIS_BRIEF_H

#include "analysis/history.h"
#include "analysis/standings.h"

enum brief_part {
    BRIEF_WINNERS,
    BRIEF_CHANGES,
    BRIEF_DESIGN,
    BRIEF_DOUBTS,
    BRIEF_STEPS,
    BRIEF_PART_COUNT
};

extern const char *const brief_titles[BRIEF_PART_COUNT];

struct brief {
    char *scope; /* how many runs, from when, and under which SLO */
    struct standings standings;
    bool
        is_short; /* the contests are too many to tell, so the winners need the standings' tables */
    struct strings parts[BRIEF_PART_COUNT];
};

/* `changes` are those of a history, or NULL to have them found. The caller frees the brief either
 * way. */
bool brief_read(struct store *store, const struct ranking *ranking, const struct rows *changes,
                struct brief *brief, struct error *error);
void brief_free(struct brief *brief);

#endif
