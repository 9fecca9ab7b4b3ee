/* Names of files that may be compressed. */
#ifndef BENCHDB_READ_FILE_NAMES_H
#define BENCHDB_READ_FILE_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* What compression may add to a name, starting with nothing. Ends with NULL. */
extern const char *const packings[];

/* The length of the name without that. */
size_t name_unpacked_length(const char *name);

/* Whether its suffix, before any of compression, is one of the space-separated ones. */
bool name_has_suffix(const char *name, const char *suffixes);

static inline bool name_is_markdown(const char *name) {
    return name_has_suffix(name, ".md .markdown");
}

static inline bool name_is_workbook(const char *name) {
    return name_has_suffix(name, ".xlsx .xlsm");
}

/* Source code, which may quote a result without being one, and pictures and models. */
bool name_is_never_result(const char *name);

/* The file's name without its suffix and that of any compression. The caller frees it. */
char *file_stem(const char *path);

#endif
