/* What an importer is. It turns the records, rows or lines of one format into runs or GPU samples,
 * with no SQL and no printing, and declares all else that is known about the format. A new format
 * is one file in its family's folder, and one line in importers.c. */
#ifndef BENCHDB_IMPORTERS_KIT_IMPORTER_H
#define BENCHDB_IMPORTERS_KIT_IMPORTER_H

#include "base/pattern.h"
#include "importers/kit/fields.h"
#include "importers/kit/reading.h"
#include "importers/kit/sidecar.h"
#include "read/file_names.h"
#include "read/records.h"

/* A JSON file that a tool writes beside its results, and that holds no run of its own. Knowing it
 * keeps it from being counted, and out of the list of unrecognised files. A list of these ends with
 * {0}. */
struct by_product {
    const char *first; /* json_at() paths, which must both be there */
    const char *second;
    const char *reason;
};

/* Lists of names are space-separated, and may be NULL. */
struct importer {
    const char *name; /* stored as sources.format; NULL if it reads no file by itself */
    int version;      /* raise it to have unchanged files read again */
    bool is_gpu_log;

    /* Keys that are treated apart in any JSON, before its format is known. They decide what goes
     * into a run's key, so a released one stays, and a new one must not occur in a released format.
     */
    const char *big_arrays;   /* of numbers; json_lifted() gives them */
    const char *unread_keys;  /* prompts and replies, which become null */
    const char *unread_texts; /* likewise, but only where they are strings */

    /* Its files. A set is the files of one run, whose names share a stem. */
    bool bundled;              /* naming one file of a set brings in the others */
    const char *set_endings;   /* what a file may add to its set's stem */
    const char *table_endings; /* likewise, but only a file that is no JSON */
    const char *set_aliases;   /* STEM=SET, for a file whose name shows nothing of its set */
    const char *fixed_names;   /* stems and folders that say nothing about a run, of any tool */
    bool (*is_fixed_name)(const struct run *run, const char *part,
                          bool is_stem); /* or of this run */
    struct pattern *own_names;           /* or of a run whose tool is `name` */
    const struct sidecar_kind *sidecars; /* ends with {0} */
    const struct by_product *by_products;

    /* For JSON. `read` is called for each record that `recognize` accepts. */
    bool (*recognize)(const cJSON *record);
    void (*read)(struct reading *reading, const cJSON *record);
    bool (*recognize_wrapped)(const cJSON *record); /* likewise, inside the user's own JSON */
    struct pattern *yaml_marker; /* a YAML file whose start has a match is such a record too */

    /* For tables. `read_rows` starts on the row that `recognize_row` accepted, and reads on. */
    bool (*recognize_row)(const struct reading *reading, const struct csv *csv);
    void (*read_rows)(struct reading *reading, struct csv *csv);

    /* For printed text. In a file that has a match of `marker`, `read_line` gets each line without
     * colour codes, and NULL at a Markdown heading and at the end. `state` has `state_size` bytes,
     * which are zeros at the start and after each NULL. All of every log is searched for the
     * marker, so it should start with plain text. */
    struct pattern *marker;
    bool is_last_resort; /* beside a benchmark, such lines are a trial or a by-product */
    size_t state_size;
    void (*read_line)(struct reading *reading, void *state, const char *line);

    /* Optional; called at the end of the file. */
    void (*finish)(struct reading *reading);
};

/* In the order in which they are asked. Ends with NULL. */
extern const struct importer *const importers[];

#endif
