/* What a name in a home-made file means, as far as the name alone says. */
#ifndef BENCHDB_IMPORTERS_CUSTOM_NAMES_H
#define BENCHDB_IMPORTERS_CUSTOM_NAMES_H

#include "importers/custom/words.h"
#include "model/columns.h"

enum sense {
    IS_UNKNOWN,
    IS_EXTRA,        /* an outcome or a remark that fills no column */
    IS_FIGURE,       /* it fills `column` */
    IS_LABEL,        /* likewise */
    IS_SETTING,      /* it goes into variant */
    IS_OPEN,         /* it may be `column`, but its meaning or unit is not certain */
    IS_SENT,         /* requests, the failed ones too */
    IS_SHARE,        /* of the requests; `column` is the count, completed or failed */
    IS_MEAN_LENGTH,  /* of a request; `column` is the total that it gives */
    IS_DECODE_SPEED, /* tokens/s of one request after its first token */
    IS_OK,           /* a request's flag or status */
    IS_ERROR,        /* a request's error, or its flag for one */
    IS_START,        /* of a request */
    IS_WARM_UP,      /* a flag */
    IS_REPEAT,       /* a number that tells repeats apart */
    IS_ID,           /* of a request */
    /* The file's values settle these. */
    IS_SPEED,   /* tokens/s: one user's or the server's, with or without input */
    IS_TOKENS,  /* a request's or the run's; `column` is the total */
    IS_RPS,     /* requests/s, offered or achieved */
    IS_ELAPSED, /* a request's time or the run's */
};

struct meaning {
    enum sense sense;
    enum column column; /* a latency without a statistic has that of its mean */
    double scale;       /* to the column's unit; 0 for a time whose unit is unknown */
    struct wording wording;
};

/* `name` may be a dotted path. */
struct meaning meaning_of(const char *name);

/* Whether it is a latency or a rate, certain or not. Those make a row a result. */
bool meaning_is_result(const struct meaning *meaning);

/* Whether a GPU count under this name is that of the machine, which may have more than a run used.
 */
bool name_counts_spare_gpus(const char *name, double count, bool has_tp);

bool column_is_latency(enum column column);

/* The column of the latency's mean. */
enum column column_mean_of(enum column latency);

#endif
