/* When a reply's tokens were made. A server counts tokens that it sends no text for, sends several
 * in one event, and sends events that are no token, so events and tokens have to be matched up. */
#ifndef BENCHDB_COLLECT_CLIENT_TIMING_H
#define BENCHDB_COLLECT_CLIENT_TIMING_H

#include "collect/client/range.h"

enum mark_kind {
    MARK_ANSWER,
    MARK_THOUGHT,
    MARK_BLANK,  /* no text: a special token, part of a character, or a sign of life */
    MARK_FINISH, /* no text, but the finish reason */
};

/* Lateness in the client is worth telling once it is over both: a time, and a share of the figure
 * that it is part of. The finding in sql/checks has the same two. */
#define NOTICEABLE_LAG_S 0.005
#define NOTICEABLE_LAG_SHARE 0.02

/* When some bytes came. */
struct moment {
    double time;
    float slack;  /* they may have come up to so many seconds earlier */
    bool stamped; /* the last of them came exactly then */
};

/* One event of the reply's first choice. */
struct mark {
    struct moment at;
    unsigned bytes; /* of its text */
    enum mark_kind kind;
};

/* All that a stream told about its tokens. A count that it didn't give is NaN. */
struct testimony {
    struct {
        struct mark *items;
        size_t count;
        size_t capacity;
    } marks;
    double sent;
    double tokens;           /* of all choices, with the reasoning */
    double reasoning_tokens; /* among those */
    double first_tokens;     /* in the first event with text, where each event has a usage */
    size_t other_events;     /* with text for the further choices */
};

/* Times are in seconds, and NaN where they are unknown. */
struct timing {
    double first_token;
    double last_token;
    double tpot;
    struct number_list gaps; /* between the events that carried tokens; the caller frees them */
    double lag;              /* how late `first_token` may be; never NaN */
    size_t late_gaps;        /* gaps that may be noticeably wrong, for the same reason */
    bool untimed;            /* it should have a TPOT, but too many tokens have no known time */
    bool in_one_piece;       /* much of it arrived at once, as if something had held it back */
};

struct timing timing_judge(const struct testimony *testimony);

#endif
