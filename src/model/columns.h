/* What is known about each column and metric. The table itself is columns.def. */
#ifndef BENCHDB_MODEL_COLUMNS_H
#define BENCHDB_MODEL_COLUMNS_H

#include <stdbool.h>
#include <stddef.h>

enum column_type {
    TYPE_TEXT,
    TYPE_COUNT, /* a whole number from 0 up */
    TYPE_SIZE,  /* a whole number from 1 up; a tool's 0 means unknown */
    TYPE_REAL,  /* a number from 0 up */
    TYPE_FLAG,
};

enum column_role {
    /* Labels. A column of `runs` with neither of the first two comes from the record alone. */
    LABELLED = 1 << 0,  /* decided by ranked evidence, and the user may set it */
    RESOLVED = 1 << 1,  /* worked out from the other labels */
    IN_SERIES = 1 << 2, /* runs that differ in it lie on different curves */
    IN_POINT = 1 << 3,  /* or at different points of one curve */
    SETUP = LABELLED | IN_SERIES,
    LOAD = LABELLED | IN_POINT,
    BRIEF = 1 << 4,    /* one of the labels that most views begin with */
    TOPOLOGY = 1 << 5, /* one that the frontier adds to those */

    /* Metrics. */
    POOLED = 1 << 6,     /* `repeats` has it, and `points` its median */
    WITH_RANGE = 1 << 7, /* `points` also has its _min and _max */
    RANGED = POOLED | WITH_RANGE,
    USUAL = 1 << 8, /* `compare` shows it unasked */

    /* In tables for people. */
    HIDDEN = 1 << 9,
    SHOWN_AS_LABEL = 1 << 10, /* though it splits no curve */
    PROSE = 1 << 11,          /* long text, which may be wrapped */

    /* What a run measured. */
    IS_MEASURED = 1 << 12,   /* a count, a time or a rate that two records of one run agree in */
    IS_LATENCY = 1 << 13,    /* a statistic of a latency; `mean` says of which */
    IS_THROUGHPUT = 1 << 14, /* tokens or requests in a second */

    IS_LENGTH = 1 << 15, /* of a workload; it may be the axis of a table or a chart */
};

enum better { NEITHER, HIGHER, LOWER };

/* How a number is shown to people. */
enum rounding {
    TO_DIGITS,   /* three or four of them */
    UNLESS_ZERO, /* likewise, but 0 is left out */
    IN_PERCENT,  /* a share from 0 to 1, times 100 */
    EXACT,
    SIGNED, /* with its sign and one decimal */
    YES_OR_NO,
    AS_LOAD, /* "c=8", "16/s" */
    AS_RATIO,
    OR_UNLIMITED, /* exact, and "unlimited" for none */
    AS_RANGE,     /* a _max, as the distance from its _min in percent of the median */
};

/* Figures without a rank stand between those below this one and those above. */
enum { RANK_OF_OTHER_FIGURES = 100 };

/* The columns of `runs`, which come first in `columns`. */
enum column {
#define STORED(id, ...) RUN_##id,
#define DERIVED(...)
#include "model/columns.def"
#undef STORED
#undef DERIVED
    COLUMN_COUNT
};

struct column_info {
    const char *name;
    enum column_type type;
    unsigned role;
    enum column mean; /* for a latency: the column of its mean, which the other statistics follow */
    unsigned rank;    /* among figures: the lower, the further left and the longer it stays */
    const char *unit; /* as a heading shows it; NULL for none */
    enum better better;
    enum rounding rounding;
    const char *heading;       /* '\n' separates its lines; NULL if the name's own words will do */
    const char *stands_in_for; /* a USUAL metric is shown only where all these are missing */
    const char *formula;       /* SQL on a row `r` of runs; NULL for the column as it is */
    const char *meaning;       /* its comment in the views, with the unit */
};

/* Offsets from RUN_PREFILL_GPUS or RUN_DECODE_GPUS. */
enum role_part { ROLE_GPUS, ROLE_WORKERS, ROLE_TP, ROLE_EP, ROLE_DP };

/* Ends with a NULL name. */
extern const struct column_info columns[];

/* Among the columns of `runs`; COLUMN_COUNT if there is none of that name. */
enum column column_find(const char *name);

/* Among all; NULL if there is none. */
const struct column_info *column_named(const char *name);

enum { MOST_COLUMNS = 256 };

struct column_list {
    const struct column_info *items[MOST_COLUMNS];
    size_t count;
};

/* The columns that the space-separated words name, in that order and each once. A word is a column
 * or a role: stored, series, load, brief, topology, pooled or ranged. Words joined by '+' give
 * their columns in the order of the table, and "-word" takes columns out again. A first word
 * "ranking" gives the figures that curves are ranked by, in the order of preference. */
void columns_select(const char *words, struct column_list *list);

/* Whether the column has any of these roles. False for COLUMN_COUNT. */
bool column_has(enum column column, unsigned roles);

/* Whether evidence decides the column, and not the record alone. */
bool column_is_resolved(enum column column);

/* NULL if the number suits the column; else what it should be, such as "a whole number". */
const char *column_objection(enum column column, double number);

#endif
