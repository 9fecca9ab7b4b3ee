/* The layout that sweeps write: runs/<profile>/<sweep>/<config>/<letter><x>-s<seed>.jsonl. */
#ifndef BENCHDB_LABELS_LAYOUT_H
#define BENCHDB_LABELS_LAYOUT_H

#include "base/text.h"

struct run_name {
    char letter;
    double x;
    double seed;
};

/* Reads a stem of the form <letter><x>-s<seed>. */
bool layout_parse_stem(const char *stem, struct run_name *name);

/* Whether a folder of this name holds <profile>/<sweep>/<config>/. */
bool layout_is_root(const char *root, const char *profile);

/* c8-s1.throttled-1.jsonl and c8-s1.empty.jsonl, which their sweep rejected, and their sidecars. */
bool layout_is_set_aside(const char *name);

enum { LAYOUT_FOLDERS = 3 };

/* How much of the layout a result's path follows. */
struct layout {
    bool named; /* its stem is a run's name */
    struct run_name name;
    struct strings
        folders; /* profile, sweep and config; empty unless it lies directly under them */
};

/* The caller frees the folders. */
struct layout layout_of(const char *path);

#endif
