/* The figures that a reader may choose by name: those of `points`, of `cost` and of `measures`. All
 * of this comes after store_select(). */
#ifndef BENCHDB_STORE_QUERY_FIGURES_H
#define BENCHDB_STORE_QUERY_FIGURES_H

#include "store/query/query.h"

/* Their names; with `of_runs`, only those that a single run has. The caller frees them. */
struct strings store_figures(struct store *store, bool of_runs);

/* Makes those of the names that are figures of `cost` or `measures` columns of the views
 * benchdb_wide_repeats and benchdb_wide_points. Call it once, before those are read. */
void store_widen(struct store *store, const struct strings *names);

/* What the ranking is asked. */
struct question {
    const char *figure; /* NULL for the usual one of each contest */
    bool lower_is_better;
    const char *requirement; /* SQL from the user, on a point's figures; NULL for none */
    bool only_proven;
    double demand_rps; /* NaN for none */
};

#define COST_FIGURE "usd_per_m_output_tokens"

/* Fails for a requirement that is no SQL on those figures, and leaves the store usable. */
bool store_ask_ranking(struct store *store, const struct question *question, struct error *error);

#endif
