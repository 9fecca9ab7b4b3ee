/* What a command says about the runs that it has touched. It first names those runs, and may then
 * ask about them at any time. */
#ifndef BENCHDB_STORE_QUERY_CENSUS_H
#define BENCHDB_STORE_QUERY_CENSUS_H

#include "model/rows.h"
#include "store/store.h"

void census_add_run(struct store *store, int64_t run_id);

/* Adds the runs that these files hold. */
void census_add_sources(struct store *store, const int64_t *source_ids, size_t count);

struct census {
    size_t runs; /* all that lie on their curves */
    size_t curves;
    size_t single;   /* curves of one point */
    size_t warnings; /* about the named runs alone, once committed */
    size_t warned_runs;
    struct rows list;       /* sql/queries/census_curves.sql */
    struct strings studies; /* their folders' names */
    struct strings designs; /* a line for each */
    struct {
        struct doubt {
            char *factor; /* which counts as set-up */
            char *examples;
            char *reason;
            char *other_role;
        } * items;
        size_t count;
        size_t capacity;
    } doubts;
};

struct census census_take(struct store *store, bool with_list);

/* Adds to its designs and doubts. */
void census_read_design(struct store *store, const char *study, struct census *census);
void census_free(struct census *census);

#endif
