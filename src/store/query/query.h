/* Reading a warehouse. A reader makes the views again as TEMP objects, so that its filters and SLO
 * reach inside them and they can use benchdb's own functions. That works on a read-only file too.
 */
#ifndef BENCHDB_STORE_QUERY_QUERY_H
#define BENCHDB_STORE_QUERY_QUERY_H

#include "model/rows.h"
#include "store/store.h"

enum filter { FILTER_PROFILE, FILTER_SWEEP, FILTER_CONFIG, FILTER_MODEL, FILTER_COUNT };
enum slo_limit { SLO_TTFT, SLO_TPOT, SLO_E2E, SLO_LIMIT_COUNT };

/* The columns that the filters are on, which are also their flags. */
extern const char *const filter_names[FILTER_COUNT];

/* NULL and NaN mean "not given". */
struct selection {
    const char *equals[FILTER_COUNT]; /* a glob, unless some run has that very value */
    const char *path;  /* a glob for a file that holds the run, or for a folder above it */
    const char *runs;  /* SQL from the user, always about runs */
    double since;      /* Unix s */
    double until;      /* Unix s, not included */
    const char *where; /* SQL from the user */
    double slo_ms[SLO_LIMIT_COUNT];
};

bool selection_has_filter(const struct selection *selection);

/* Sets the reader up, and holds one state of the warehouse until it closes. `selection` must live
 * that long. Its `where` is about the rows of `view` if that has the columns, and else about runs;
 * `view` may be NULL. A profile that has no runs is an error, which lists the others. */
bool store_select(struct store *store, const struct selection *selection, const char *view,
                  struct error *error);

/* After store_select(): sentences about filters that may not do what the user thinks. One matches
 * no run at all, or `where` tests the rows of `view` and would choose differently among runs. */
struct strings store_doubt_selection(struct store *store, const char *view);

/* Whether the selection's `where` is about the rows of the view, and not about runs. */
bool store_where_tests_rows(const struct store *store);

/* Lets writers in. What is read after this may be of a later state. */
void store_release(struct store *store);

/* Rows that arrive a part at a time. */
struct cursor;

struct view_request {
    const char *name; /* of a view or table, or of a file in sql/queries with `embedded` */
    bool embedded;
    double parameter;   /* ?1 of such a file */
    bool named_by_user; /* so a flag that can't reach it is an error */
    bool whole;         /* it is not the view that the selection's `where` is about */
    bool for_people;    /* sorted by short names, with tp2 before tp16 */
    bool unsorted;      /* in any order, which is faster */
    const char *curves; /* only those with these series_id, comma-separated and never a user's; NULL
                           for all */
    const char *columns; /* comma-separated; NULL for all */
    const char *leading; /* with all columns: those that come first, comma-separated; or NULL */
    const char *sort; /* comma-separated, each with an optional "-" or " desc"; NULL for the natural
                         order */
};

/* The names of its columns. The caller frees them. */
struct strings store_columns(struct store *store, const struct view_request *request);

/* The selected rows. A misspelt name or column gets a suggestion. */
struct cursor *store_open_view(struct store *store, const struct view_request *request,
                               struct error *error);

/* One read-only statement from the user. */
struct cursor *store_open_sql(struct store *store, const char *sql, struct error *error);

/* Appends up to `most` rows, and the names the first time. False once there are no more; then
 * store_ok() says whether all came. */
bool cursor_fetch(struct cursor *cursor, struct rows *rows, size_t most);
void cursor_close(struct cursor *cursor);

/* store_open_view() and all of its rows. The caller frees them. */
bool store_read(struct store *store, const struct view_request *request, struct rows *rows,
                struct error *error);

#endif
