/* What the files of this folder share about sources. */
#ifndef BENCHDB_STORE_WRITE_SOURCES_H
#define BENCHDB_STORE_WRITE_SOURCES_H

#include "store/db.h"
#include "store/write/import.h"

/* 0 if the path is no source. */
int64_t db_find_source(struct store *store, const char *path, bool merged);

/* The rest of a source's row of benchdb_files. */
struct file_history {
    int64_t content;
    int64_t turn;
    char *place;
};

/* Zeros for a source that has none. The caller frees the place. */
struct file_history db_file_history(struct store *store, int64_t source_id);
void db_note_file(struct store *store, const struct source *source, struct file_history history);

extern const char db_insert_log_sql[];
extern const char db_insert_sample_sql[];
void db_delete_log(struct store *store, int64_t log_id);

#endif
