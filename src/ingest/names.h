/* What a file's name and place say about it. */
#ifndef BENCHDB_INGEST_NAMES_H
#define BENCHDB_INGEST_NAMES_H

#include <stdbool.h>

/* What the files of one run have in common: c8-s1 for c8-s1.jsonl and c8-s1.gpu.csv, and
 * profile_export for aiperf's. The caller frees it. */
char *name_bundle(const char *name);

/* Whether its suffix, before any of compression, is one of the space-separated ones. */
bool name_has_suffix(const char *name, const char *suffixes);

/* Whether the name is `wanted`, compressed or not. */
bool name_is(const char *name, const char *wanted);

/* The length of what comes before "server.log"; -1 if the name doesn't end so. */
int name_server_log_prefix(const char *name);

/* c8-s1.throttled-1.jsonl and c8-s1.empty.jsonl, which their sweep rejected, and their sidecars. */
bool name_is_set_aside(const char *name);

struct run_name {
    char letter;
    double x;
    double seed;
};

/* Reads a stem of the form <letter><x>-s<seed>. */
bool name_parse_run(const char *stem, struct run_name *name);

/* Whether a folder of this name holds <profile>/<sweep>/<config>/. */
bool name_is_layout_root(const char *root, const char *profile);

#endif
