/* Inserts many rows into one table, several with each statement, which halves the time a row takes.
 */
#ifndef BENCHDB_STORE_WRITE_INSERTER_H
#define BENCHDB_STORE_WRITE_INSERTER_H

#include "store/db.h"

struct inserter {
    struct store *store;
    const char *into; /* the statement up to VALUES */
    size_t width;
    size_t waiting; /* rows */
    struct bind *binds;
    const char *sql; /* for a full set of rows, once it is needed */
};

struct inserter inserter_start(struct store *store, const char *into, size_t width);

/* The next row's `width` values, all NULL, for the caller to set. Their text must stay as it is
 * until inserter_finish(). */
struct bind *inserter_row(struct inserter *inserter);

#define INSERTER_ADD(inserter, ...)                                                                \
    memcpy(inserter_row(inserter), (struct bind[]){__VA_ARGS__},                                   \
           sizeof((struct bind[]){__VA_ARGS__}))

/* Writes the rows that are waiting. */
void inserter_finish(struct inserter *inserter);

/* The statement for so many rows. */
const char *inserter_sql(const struct inserter *inserter, size_t rows);

#endif
