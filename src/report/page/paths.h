/* A page is passed on, and its readers have no use for the sender's home folder. */
#ifndef BENCHDB_REPORT_PAGE_PATHS_H
#define BENCHDB_REPORT_PAGE_PATHS_H

#include "model/rows.h"

/* Starts as {0}. */
struct html_paths {
    char **items;
    size_t count;
    size_t capacity;
};

/* Notes the cells of the columns `path` and `log_path`, where the rows have them. */
void html_paths_add(struct html_paths *paths, const struct rows *rows);

/* Takes the folders above the last that they all share out of those cells, and frees the list. */
void html_paths_shorten(struct html_paths *paths);

#endif
