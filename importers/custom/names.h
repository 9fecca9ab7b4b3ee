/* What a name in a home-made file may mean, as far as the name alone says. */
#ifndef BENCHDB_IMPORTERS_CUSTOM_NAMES_H
#define BENCHDB_IMPORTERS_CUSTOM_NAMES_H

#include "importers/custom/words.h"
#include "model/columns.h"

/* What a field is read as. The first are the columns of `runs`, with the same numbers. A request
 * counts as a run of one, so its TTFT is AS_MEAN_TTFT_MS and its tokens are AS_MEAN_OUTPUT. */
enum sense {
#define STORED(id, ...) AS_##id,
#define DERIVED(...)
#include "model/columns.def"
#undef STORED
#undef DERIVED
    /* Columns follow from these. */
    AS_SENT,   /* requests, the failed ones too */
    AS_OUT_OF, /* completed and sent in one cell: "9/10" */
    AS_FAILED_SHARE,
    AS_COMPLETED_SHARE,
    AS_MEAN_INPUT, /* tokens of a request */
    AS_MEAN_OUTPUT,
    AS_MEAN_INTVTY, /* tokens/s of one request after its first token */
    AS_MEDIAN_INTVTY,
    AS_PREFILL_SPEED,
    AS_PREFILL_TIME,
    AS_DECODE_TIME,
    AS_START,
    AS_STATUS,
    /* These hold no figure of speed. */
    AS_WARM_UP, /* a flag */
    AS_REPEAT,  /* it tells repeats apart */
    AS_ID,      /* of a request */
    AS_SETTING, /* it goes into variant */
    AS_MEASURE, /* another figure of the owner's */
    AS_UNKNOWN, /* a setting or a measure; its values decide */
    AS_REMARK,
};

struct meaning {
    enum sense sense;     /* the likeliest; a latency without a statistic is its mean */
    enum sense others[2]; /* what arithmetic may show it to be instead; 0 for nothing */
    bool is_open;         /* even `sense` needs a proof */
    double scale;         /* to ms, or to a rate per second; 0 for a time whose unit is unknown */
    struct wording wording;
};

/* `name` may be a dotted path. */
struct meaning meaning_of(const char *name);

/* As csv_name(), and "modelId" is "model_id" too. The caller frees it. */
char *name_in_snake_case(const char *name);

/* Whether it is a latency or a rate, certain or not. Those make a row a result. */
bool meaning_is_result(const struct meaning *meaning);

/* Whether it is a column with any of these roles. */
bool sense_has(enum sense sense, unsigned roles);
bool sense_is_label(enum sense sense);
bool sense_is_time(enum sense sense);

/* Whether it is a measured column, or one follows from it. */
bool sense_is_figure(enum sense sense);

/* The sense of a latency's mean; any other sense as it is. */
enum sense sense_mean(enum sense sense);

/* The number that a word such as "c8", "in128" or "32 users" gives to a label or to AS_REPEAT;
 * else NaN. */
double name_with_number(const char *word, enum sense *sense);

/* What the words of a file's name, or else of its folder's, give to that label; else NaN. */
double name_states(const char *path, enum sense label);

/* Whether a GPU count under this name is that of the machine, which may have more than a run used.
 */
bool name_counts_spare_gpus(const char *name, double count, bool has_tp);

#endif
