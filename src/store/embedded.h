/* The files of schema/, sql/ and sql/queries/, which cmake/embed.cmake builds into the program. */
#ifndef BENCHDB_STORE_EMBEDDED_H
#define BENCHDB_STORE_EMBEDDED_H

/* Each list is in the order of its names, and ends with {0}. */
struct embedded {
    const char *name; /* the file's, without .sql */
    const char *sql;
};

extern const struct embedded embedded_migrations[];
extern const struct embedded embedded_views[];
extern const struct embedded embedded_queries[];

#endif
