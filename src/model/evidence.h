/* Evidence about a run's labels. For each key, the claim of the lowest rank wins. */
#ifndef BENCHDB_MODEL_EVIDENCE_H
#define BENCHDB_MODEL_EVIDENCE_H

#include "base/error.h"
#include "model/columns.h"

#include <math.h>
#include <stddef.h>

/* Text if `text` is set, else a number; NULL if that is NaN. Owns its text. */
struct value {
    double number;
    char *text;
};

#define VALUE_NULL ((struct value){NAN, NULL})

static inline bool value_is_null(const struct value *value) {
    return !value->text && isnan(value->number);
}

struct value value_copy(const struct value *value);
void value_clear(struct value *value);

/* Warehouses store these numbers, so they never change. */
enum rank {
    RANK_LABEL = 10,
    RANK_FLAG = 20,
    RANK_ALIAS = 22,
    RANK_FLAG_PATTERN = 24,
    RANK_YAML_PATTERN = 26,
    RANK_YAML = 30,
    RANK_SIDECAR = 40,
    RANK_TAG = 45, /* the record's tag, cleaned like a path */
    RANK_RECORD = 50,
    RANK_RESTATED = 55, /* a lesser printed or tabulated record of the run */
    RANK_PROCESSED = 60,
    RANK_ROLLUP = 65,
    RANK_PATH_COUNT = 70,
    RANK_RECIPE = 80,
    RANK_LOG = 90,
    RANK_SERVER = 95, /* a server's setting or edition that parts runs; it is never stored */
    RANK_PATH_HINT = 100,
    /* These three give sweep and config, where "" stands for none. */
    RANK_FLAG_REST = 105, /* from what a pattern left of the path */
    RANK_YAML_REST = 106,
    RANK_PATH_LABEL = 110,
    RANK_CLIENT = 115,  /* what the client's settings suggest about the server */
    RANK_REFUTED = 130, /* what a path says against the record; it never wins */
};

/* For `gpus_from`. */
const char *rank_name(enum rank rank);
bool rank_is_users(enum rank rank);
bool rank_is_paths(enum rank rank);

/* Such claims say what one record's path is called, so they never mix with another's. */
bool rank_names_the_run(enum rank rank);

struct claim {
    const char *key;    /* a column's name; any other goes into `variant` */
    enum column column; /* of that name, or COLUMN_COUNT */
    enum rank rank;
    bool of_path; /* labels_from_path() made it, and can make it again */
    struct value value;
};

struct evidence {
    struct claim *items;
    size_t count;
    size_t capacity;
};

/* Takes over `value`, in place of any claim of that key and rank. A null value is ignored. */
void evidence_put(struct evidence *evidence, enum rank rank, const char *key, struct value value);

/* The same, where there is known to be no such claim. */
struct claim *evidence_append(struct evidence *evidence, enum rank rank, const char *key,
                              struct value value);

/* These ignore what is unknown or doesn't suit the column. Hardware gets its short name. */
void evidence_number(struct evidence *evidence, enum rank rank, enum column column, double number);
void evidence_text(struct evidence *evidence, enum rank rank, enum column column, const char *text);

/* A setting without a column. Defaults such as "none", and anything private, are ignored. */
void evidence_variant(struct evidence *evidence, enum rank rank, const char *key, const char *text);

/* Settings beyond so many claims are dropped, and an importer then refuses the record. */
enum { EVIDENCE_MOST_SETTINGS = 500 };

/* The same for a setting whose "none" is not its default, and so is kept. */
void evidence_setting(struct evidence *evidence, enum rank rank, const char *key, const char *text);
void evidence_variant_number(struct evidence *evidence, enum rank rank, const char *key,
                             double number);

/* The name under which a user's key is stored, or NULL with an error. Points into `key`. */
const char *evidence_user_key(const char *key, struct error *error);

/* What a user typed, checked. */
bool evidence_from_user(struct evidence *evidence, enum rank rank, const char *key,
                        const char *text, struct error *error);

/* The same, from "KEY=VALUE". */
bool evidence_from_setting(struct evidence *evidence, enum rank rank, const char *setting,
                           struct error *error);

/* The claim of that key and rank, or NULL. */
const struct claim *evidence_find(const struct evidence *evidence, const char *key, enum rank rank);

/* The winning claim for the key, or NULL. */
const struct claim *evidence_best(const struct evidence *evidence, const char *key);

void evidence_remove(struct evidence *evidence, size_t index);

/* Takes out the claims whose rank passes the test. */
void evidence_drop(struct evidence *evidence, bool (*test)(enum rank rank));

/* Takes out the user's claims about the key, and returns whether there were any. */
bool evidence_unset(struct evidence *evidence, const char *key);

void evidence_add_all(struct evidence *evidence, const struct evidence *more);
void evidence_free(struct evidence *evidence);

#endif
