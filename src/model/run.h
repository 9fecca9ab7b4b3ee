/* What an importer reads of one measured run, which is a record; and the run that is then worked
 * out from its records. Unknown numbers are NaN. */
#ifndef BENCHDB_MODEL_RUN_H
#define BENCHDB_MODEL_RUN_H

#include "base/text.h"
#include "model/evidence.h"
#include "model/formulas.h"
#include "model/gaps.h"
#include "model/key.h"

enum request_status { REQUEST_OK, REQUEST_FAILED, REQUEST_EMPTY };

struct request {
    enum request_status status;
    unsigned gap_count;
    char *error;
    double start_s; /* on any clock; run_finish() moves the earliest to 0 */
    double input_tokens;
    double output_tokens;
    double chunks;
    double ttft_ms;
    double tpot_ms;
    double itl_mean_ms;
    double e2e_ms;
};

/* As the table request_totals describes them. */
struct request_totals {
    uint32_t ok;
    uint32_t empty;
    uint32_t without_ttft;
    uint32_t without_tpot;
    uint32_t without_e2e;
    bool complete;
    bool cut;
    double output_tokens;
    double chunks;
    double median_ttft_ms;
};

/* One reading of one of the server's metrics. */
struct server_sample {
    double time_s; /* Unix */
    char name[32]; /* its common name */
    double value;
};

/* How much a record tells. A run takes its figures from its record of the highest grade.
 * Warehouses store these numbers. */
enum grade {
    /* These may restate a run, as model/figures.h describes. Each is the first of a range, in which
     * a record with more digits and labels stands higher. */
    GRADE_LISTED = -4000,    /* a home-made list of requests */
    GRADE_TABULATED = -3000, /* a home-made summary */
    GRADE_QUOTED = -2000,    /* console output in a Markdown page */
    GRADE_PRINTED = -1000,   /* a tool's console output, or a report converted from its file */
    GRADE_ROUNDED = 1,
    GRADE_REPUBLISHED = 2,
    GRADE_PROCESSED = 3,
    GRADE_ORIGINAL = 4,
};

enum { GRADES_OF_A_KIND = 1000, FIGURE_NAME_SIZE = 32 };

struct figures {
    struct figure {
        char name[FIGURE_NAME_SIZE];
        enum column column; /* of that name; COLUMN_COUNT if there is none */
        double low;
        double high;
    } * items;
    size_t count;
    size_t capacity;
};

enum family {
    FAMILY_NONE,
    FAMILY_SERVING,  /* concurrency, median TTFT and median TPOT */
    FAMILY_REQUESTS, /* completed requests, and median and mean e2e */
    FAMILY_TIMED /* tokens, their mean time and the moment of the test, which the importer sets */
};

struct identity {
    char key[KEY_TEXT_SIZE];
    int grade; /* from enum grade */
    enum family family;
    double tolerance_ms; /* how far the format rounds */
    double count;
    double first_ms;
    double second_ms;
};

/* Where a record's file lies, as far as labels may come from it. */
struct run_place {
    char *path; /* from the imported folder's own name down; NULL if unknown */
    char *rest; /* `path` without what the user's pattern matched; NULL if none did */
    enum rank rest_rank;
    bool one_load;  /* every record of the file has the same load */
    bool in_layout; /* it is a run of the runs/ layout */
};

/* Hashes of what the runs of one curve, and the repeats of one point, agree in. */
struct grouping {
    char curve[KEY_TEXT_SIZE];
    char point[KEY_TEXT_SIZE];
};

/* Each column of text has a slot of its own, from 1. All others share slot 0, which stays NULL. */
enum text_slot {
    NO_TEXT,
#define STORED(id, name, type, ...) SLOT_##id, LAST_SLOT_##id = SLOT_##id - ((type) != TYPE_TEXT),
#define DERIVED(...)
#include "model/columns.def"
#undef STORED
    TEXT_SLOTS
};

static const unsigned char text_slots[COLUMN_COUNT] = {
#define STORED(id, name, type, ...) (type) == TYPE_TEXT ? SLOT_##id : NO_TEXT,
#include "model/columns.def"
#undef STORED
#undef DERIVED
};

/* An import holds all its runs in memory, so this is kept small. The allocator rounds it up to
 * 1,280 bytes, and past that to 1,536. */
struct run {
    char *texts[TEXT_SLOTS];
    double numbers[COLUMN_COUNT];
    struct evidence evidence;
    cJSON *extra;
    char *extra_text;    /* `extra`, once finished */
    cJSON *settings;     /* of the server: an object of plain values, or NULL */
    char *settings_text; /* `settings`, once finished; NULL without any */
    struct {
        struct measure {
            char *name;
            double value;
        } * items;
        size_t count;
        size_t capacity;
    } measures; /* the owner's own figures, which have no column */
    long record;
    struct key hash; /* of the record's values */
    struct identity identity;
    struct run_place place;
    const char
        *study; /* the outermost imported folder that holds it; one string for all its runs */
    struct grouping grouping;
    uint64_t row_labels; /* design_hash_row() of a table's row among its records; 0 without one */
    struct figures figures; /* if it restates */
    /* What may tell it from the other runs of its file, the outermost first: the headings above a
     * block, or the values of the user's own JSON around a record. */
    struct strings surroundings;
    uint64_t arguments; /* a hash of the argument line before a block; 0 without one */
    enum rank rank;     /* of the labels that the record itself gives */
    bool load_in_path;  /* the format can't state its load, so a word of the path may */

    bool requests_apart; /* they are a sample, or from a file of their own that may be cut short */
    bool continues;      /* its requests are a later part of another run's, on that one's clock */
    struct {
        struct request *items;
        size_t count;
        size_t capacity;
    } requests;
    struct request_totals totals;
    struct {
        double *items; /* ms */
        size_t count;
        size_t capacity;
    } gaps;
    struct blob packed_gaps; /* `gaps`, once finished */
    struct {
        struct server_sample *items; /* in the order of time */
        size_t count;
        size_t capacity;
    } server_samples;
};

/* `tool` may be NULL. */
struct run *run_new(const char *tool, const char *kind);

/* One of which nothing is known, in the state that run_finish() leaves. */
struct run *run_new_finished(void);
void run_free(struct run *run);

/* Frees its requests, gaps and server samples. */
void run_drop_bulk(struct run *run);

static inline double run_number(const struct run *run, enum column column) {
    return run->numbers[column];
}

static inline const char *run_text(const struct run *run, enum column column) {
    return run->texts[text_slots[column]];
}

static inline bool run_knows(const struct run *run, enum column column) {
    return run_text(run, column) || !isnan(run_number(run, column));
}

/* The run keeps owning its text. */
static inline struct value run_value(const struct run *run, enum column column) {
    return (struct value){run_number(run, column), run->texts[text_slots[column]]};
}

/* Takes over the value, unchecked. One of the wrong type makes the column unknown. */
void run_put(struct run *run, enum column column, struct value value);
void run_clear(struct run *run, enum column column);

/* As the column `worked` of runs. */
static inline bool run_worked(const struct run *run) {
    return run_number(run, RUN_COMPLETED) != 0 && !run_text(run, RUN_ERROR);
}

/* Many runs lie all over memory, so a pass over them has the next one's columns fetched ahead. */
static inline void run_prefetch(const struct run *run) {
    enum { LINE = 64 };
    for (size_t at = 0; at < offsetof(struct run, settings); at += LINE) {
        __builtin_prefetch((const char *)run + at);
    }
}

/* The requests that it sent; NaN if unknown. */
double run_sent(const struct run *run);

/* NaN, NULL and "" change nothing. */
void run_set(struct run *run, enum column column, double number);
void run_set_text(struct run *run, enum column column, const char *text);

/* The same, but only if the column is still unknown. */
void run_default(struct run *run, enum column column, double number);

/* Ignores a value that is not finite, and a name that the run has a measure of. */
void run_add_measure(struct run *run, const char *name, double value);

/* Appends an ok request of which nothing is known yet. */
struct request *run_add_request(struct run *run);

/* Gives the last request its gaps, each `to_ms` ms a unit, and with them its chunks and mean gap.
 * Returns their sum, in their own unit. */
double run_add_gaps(struct run *run, const double *gaps, size_t count, double to_ms);

/* Moves the requests of `from`, with their gaps, to the end of the run's. */
void run_take_requests(struct run *run, struct run *from);

/* Marks the request as failed, and keeps a redacted line of `cause`, which may be NULL. */
void request_fail(struct request *request, const char *cause);

/* Makes all six statistics of a latency unknown. */
void run_clear_latency(struct run *run, enum column mean);

/* Fills in what follows from the rest, turns the record's labels into evidence, and packs the gaps.
 */
void run_finish(struct run *run);

#endif
