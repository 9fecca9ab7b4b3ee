/* One entry of `formats:` in a benchdb.yaml: which files it is for, and what their names mean. */
#ifndef BENCHDB_IMPORTERS_CUSTOM_MAPPING_H
#define BENCHDB_IMPORTERS_CUSTOM_MAPPING_H

#include "importers/custom/sheet.h"
#include "labels/path_pattern.h"

struct binding {
    const char *key;
    const char *from;
    struct meaning meaning;
    long line;
};

/* Its texts point into the YAML document. */
struct mapping {
    struct path_patterns files;
    const char *each; /* may be NULL */
    long line;
    long each_line;
    bool lists_requests;
    bool is_one_user;
    struct {
        struct binding *items; /* without any, the names are read as in any home-made file */
        size_t count;
        size_t capacity;
    } bindings;
};

/* The error has the line, but doesn't name the file. The mapping must be freed in any case. */
bool mapping_parse(const cJSON *entry, struct mapping *mapping, struct error *error);
void mapping_free(struct mapping *mapping);

/* Whether a header's cell is what `from` names, in any letter case. */
bool binding_names(const struct binding *binding, const char *name);

/* Gives the sheet's fields their mapped meanings, and takes figures from all others. */
void mapping_apply(const struct mapping *mapping, struct sheet *sheet);

/* The key for a figure or a label under `requests:` or `columns:`; NULL if there is none. */
const char *mapping_key(enum sense sense, bool of_request);

/* A unit that is so many ms. */
const char *mapping_unit_name(double to_ms);

#endif
