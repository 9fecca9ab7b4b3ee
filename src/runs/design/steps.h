/* What the steps of design_runs() share. docs/labels.md gives the rules.
 *
 * Runs that have the same labels but for their load share a form. A form's path and settings are
 * fields, and a field is a list of words. Each step settles why some of those words are there, and
 * that gives them their role. Nothing depends on the order of the runs. */
#ifndef BENCHDB_RUNS_DESIGN_STEPS_H
#define BENCHDB_RUNS_DESIGN_STEPS_H

#include "labels/rules.h"
#include "runs/design.h"
#include "runs/design/vocabulary.h"

/* Why a word is there. causes[] says what follows from that. */
enum cause {
    UNEXPLAINED,
    IS_STOCK_WORD,
    RESTATES_LABEL,
    IS_SETUP_WORD,
    SET_BY_USER,
    IS_REQUEST_FIELD,
    EQUALS_LENGTH,
    FOLLOWS_LENGTHS,
    IS_SWEPT_COUNT,
    NAMES_TEST,
    IS_REPEAT_FIELD,
    /* Those that leave the labels unless the guard keeps them, in the order in which it does. */
    IS_LOAD,
    IS_COUNT,
    IS_COUNTER,
    IS_ID,
    TELLS_RUNS_APART, /* one of those, which the guard kept */
    BY_OWNER,         /* followed by one for each further role */
    CAUSE_COUNT = BY_OWNER + ROLE_COUNT
};

enum cause_trait {
    ALWAYS_NAMES = 1 << 0,   /* it is part of what makes a set-up */
    MAY_FOLLOW = 1 << 1,     /* likewise, unless it follows the workload */
    NAMES_WORKLOAD = 1 << 2, /* it makes another workload, whatever the lengths */
    LEAVES = 1 << 3,         /* it leaves the labels */
    GUARDED = 1 << 4,        /* but not if that pools runs which it alone tells apart */
};

extern const struct cause_info {
    enum role role;
    unsigned traits;
    const char *reason; /* NULL if it is no factor of its own */
} causes[CAUSE_COUNT];

/* The key of a claim. */
struct claim_key {
    const char *name;
    uint64_t hash;
    enum column column; /* COLUMN_COUNT for a setting */
    unsigned meanings;
};

/* One word in one study. Those of a path count as the same in any of its parts. */
struct term {
    uint64_t hash;       /* without the study */
    struct term *family; /* what all values of its setting share, or all words of its stem */
    const struct form *last_form;
    size_t forms; /* how many have it */
    bool varies;  /* of a family: it has several values */
    uint64_t first_value;
    bool varies_in_model; /* some curves of a model have it and others don't */
    size_t splits;        /* on how many workloads that is so */
    struct trial {        /* of leaving it out of the set-ups */
        bool is_needed;   /* it tells two curves of one workload apart */
        bool swapped;     /* another word stands in its place on other requests */
        bool in_requests; /* it comes or goes where they differ */
        int balance;   /* the pairs that differ in it and in their lengths, less those that don't */
        size_t setups; /* in how many it comes and goes with the workload */
        size_t last_setup;
    } trial;
    bool is_setup;
    bool may_follow; /* it is set-up only for want of proof */
    bool needed;     /* though it says nothing, it alone tells two curves apart */
};

/* A word in a form. */
struct use {
    const struct phrase_word *at;
    const struct word_info *word;
    struct term *term;
    struct term *judged; /* its term; but the values of a setting have one role, as their family */
    const char *factor;  /* the name of the factor that it belongs to */
    enum cause cause;
    bool dropped;
    bool was_guarded;
    bool is_noted;         /* a file beside the result names its factor */
    bool is_echo;          /* it occurs earlier in the form too */
    struct slot *slots[2]; /* of a number: its place among names of that shape, and that outline */
};

struct field {
    const struct claim_key *key; /* sweep or config for a part of the path */
    const struct phrase *phrase;
    enum rank rank;
    struct use *uses; /* one for each word */
};

enum length { LENGTH_IN, LENGTH_OUT, LENGTH_COUNT };

struct form {
    const struct run *run; /* any of its runs */
    uint64_t hash;
    struct study *study;
    uint64_t labels; /* a hash of the columns that part curves, but for the path and the load */
    bool in_layout;
    bool has_rules;
    bool has_lengths;
    struct field *fields; /* the path's parts, and then the settings by key */
    size_t path_parts;
    size_t field_count;
    struct use *uses; /* of all its fields */
    size_t use_count;
    const char *model;     /* that its words name, where its runs record none; else NULL */
    bool has_numbers;      /* some have slots */
    const char *load_name; /* of a load that only a word gives; else NULL */
    double load;
    bool load_is_owners;
    bool has_guarded;
    bool is_joined;   /* it shares a draft curve with another form */
    double only_load; /* of all its runs; NaN if it is unknown, and infinite if they have several */
    /* Without the dropped words; each may be NULL. */
    const char *sweep;
    const char *config;
    const char *variant;
    uint64_t spelled; /* a hash of those and `labels` */
};

struct study {
    const char *path;
    uint64_t hash;
    size_t forms;
    bool models_may_be_one;
};

/* A run in the design. */
struct member {
    struct run *run;
    struct form *form;
    struct mark {
        const char *text; /* NULL if its path had none */
        uint64_t hash;
    } repeat, date;
    uint64_t time; /* in an order; 0 if unknown */
    double sent;
    double asked[LENGTH_COUNT];
    bool load_is_stated; /* a claim says which kind of load it has */
    bool has_fixed_rate; /* its load is its cap, under a rate that is the same along the curve */
    struct load { /* as put_load() has set it in the run, which most steps then needn't touch */
        const char *name;
        double x;
        enum column fixed; /* the limit that is the same along its curve; COLUMN_COUNT for none */
        double limits[3];  /* from RUN_CONCURRENCY on */
        bool has_rate_and_cap;
        uint64_t kind; /* a hash of the name and that limit */
        uint64_t hash; /* of all its numbers */
    } load;
    uint64_t row; /* its run's row_labels */
    bool is_row;
    bool has_seed;
    bool mostly_failed;
    double measured[LENGTH_COUNT]; /* mean tokens; NaN if unknown */
    double piece[LENGTH_COUNT];    /* the length that parts its draft curve; 0 if none does */
    uint64_t draft_curve;          /* the same for runs that may share a curve */
    struct curve *curve;
};

struct curve {
    struct key key;
    char key_text[KEY_TEXT_SIZE];
    const struct run *run; /* any of its runs, with the final labels */
    const struct form *form;
    const char *variant;
    size_t index; /* in the result */
    enum column fixed_load;
    double piece[LENGTH_COUNT]; /* as its runs have it */
    uint64_t first_time;        /* 0 if a run has none */
    uint64_t last_time;
    bool any_worked;
    bool has_originals; /* not all its runs are rows of a table */
    uint64_t row;       /* the greatest row_labels of its runs */
    double sums[LENGTH_COUNT];
    size_t counts[LENGTH_COUNT];

    const char *model; /* the same under each of its names */
    /* Where the owner makes the model a part of the set-up: its own, and what that adds to `model`.
     */
    const char *own_model;
    const char *checkpoint;
    const char *dataset;
    const char *requests; /* the words that name its workload, or NULL */
    double asked[LENGTH_COUNT];
    double measured[LENGTH_COUNT];
    double lengths[LENGTH_COUNT]; /* of its workload */
    double context;               /* that a word gives in place of an input length; or NaN */
    double depth;
    const char *workload; /* NULL if nothing is known of it */
    uint64_t contest;     /* a hash of the model and the workload */

    uint64_t base;     /* a hash of the model, and of the labels and words that make its set-up */
    unsigned ties;     /* the further labels that its set-up needs, as bits for tie_labels[] */
    uint64_t identity; /* a hash of both */
    bool is_named_by_others; /* it took the identity of runs that its table restates */
    const char *setup;
    const struct study *summarized_in;
};

enum { RUNS_AT_ONCE = 1024 }; /* for a thread */

struct work {
    struct member *members;
    size_t count;
    struct vocabulary vocabulary;
    struct pool keys;
    struct pool studies;
    struct pool terms;
    struct pool forms;
    struct pool curves;
    struct arena memory;
};

/* For a pass over all runs. They lie all over memory, so it has the next ones fetched meanwhile. */
static inline struct member *member_at(const struct work *work, size_t index) {
    enum { AHEAD = 4 };
    if (index + AHEAD < work->count) {
        const struct run *run = work->members[index + AHEAD].run;
        run_prefetch(run);
        __builtin_prefetch(&run->grouping);
        __builtin_prefetch(work->members[index + AHEAD / 2].run->evidence.items);
    }
    return &work->members[index];
}

/* The steps, in their order. */
void design_resolve(struct work *work);
void design_read_words(struct work *work);
void design_read_numbers(struct work *work);
void design_draft_curves(struct work *work);
void design_guard(struct work *work);
void design_find_curves(struct work *work, struct design *design);
/* Whether they added claims, after which the steps start again. */
bool design_claim_server_settings(const struct work *work);
bool design_claim_editions(struct work *work);
void design_name_models(struct work *work);
void design_name_workloads(struct work *work);
/* Whether it explained words, after which the workloads are named again. */
bool design_find_suites(struct work *work);
void design_find_following(struct work *work);
void design_find_setups(struct work *work);
void design_name_setups(struct work *work);
bool design_apply_templates(struct work *work, struct error *error);
void design_list_factors(struct work *work, struct design *design);
void design_summarize(struct work *work, struct design *design);

/* resolve.c */
const struct claim_key *key_named(struct work *work, const char *name);
const char *ruled_factor(const struct claim *claim); /* NULL if the claim gives no role */
enum role owners_role(const struct run *run, const char *factor); /* ROLE_COUNT for none */
uint64_t hash_column(const struct run *run, enum column column);
void put_text(struct run *run, enum column column, const char *text); /* NULL clears it */
void spell_column(struct text *out, const struct run *run, enum column column);

/* forms.c */
void form_add_words(struct work *work, struct form *form);
void form_spell(struct work *work, struct form *form);
void spell_variant(struct text *out, struct strings *pairs); /* it frees them */
typedef bool use_test(const struct use *use, const void *context);

/* Adds the words that pass the test, with their separators. */
void field_spell(struct text *out, const struct field *field, use_test *test, const void *context);
void use_explain(struct use *use, enum cause cause);

#define EACH_USE(use, form)                                                                        \
    struct use *(use) = (form)->uses;                                                              \
    (use) < (form)->uses + (form)->use_count;                                                      \
    (use)++

static inline bool use_has(const struct use *use, enum cause_trait trait) {
    return causes[use->cause].traits & trait;
}

static inline bool field_is_path(const struct field *field) {
    return field->key->column == RUN_SWEEP || field->key->column == RUN_CONFIG;
}

/* words.c */
unsigned use_meanings(const struct field *field, const struct use *use);

/* draft_curves.c */
uint64_t hash_curve(const struct member *member);

/* loads.c */
double requests_in_flight(const struct member *member); /* by Little's law */
double unpaced_requests(const struct member *member);
void put_load(struct member *member, const char *name, double x);
void choose_rate_or_cap(struct member **members, size_t count);
void settle_missing_loads(struct member **members, size_t count);

/* lengths.c */
#define NEAR 1.15 /* measured lengths up to this far apart are one workload */
#define FAR 1.5   /* and from this far never */

/* Where to part sorted lengths: before the one after the widest gap. Where all gaps are narrow, it
 * is one near the middle. 0 if they are all equal. */
size_t widest_gap(const void *items, size_t count, enum length length,
                  double (*at)(const void *items, size_t index, enum length length));

/* Sets each one's `piece`, and passes the runs of each piece on. */
typedef void curve_step(struct member **members, size_t count);
void part_by_lengths(struct member **members, size_t count, curve_step *next);

/* curves.c: an order of pointers to curves that no order of runs changes. */
int curve_by_key(const void *left, const void *right);

/* models.c: a model's name without its folders or owner, as a length from `*start`. */
size_t model_stem(const char *model, const char **start);
bool model_is_hub_name(const char *model);

/* model_words.c and model_spellings.c */
void find_models_in_words(struct work *work);
void join_model_spellings(struct work *work);

/* restated.c */
void join_restated_setups(struct work *work);

/* setups.c */
bool use_names_setup(const struct use *use);
bool column_makes_setup(const struct form *form, enum column column); /* NULL for any form */
void find_bases(struct work *work);
bool curve_has_tie(const struct curve *curve, size_t tie);

enum { TIE_LABELS = 11 };

/* Labels that are part of a set-up only where two of its curves would have one workload. */
extern const struct tie_label {
    enum column column;
    const char *before; /* in a name */
} tie_labels[TIE_LABELS];

#endif
