/* Records, and the groups of them that are runs. This folder works on these alone: it reads no file
 * and knows nothing of SQLite. docs/architecture.md describes the steps. */
#ifndef BENCHDB_RUNS_RECORD_H
#define BENCHDB_RUNS_RECORD_H

#include "model/run.h"

/* The rows of a record that are too many to keep in memory. A digest stands for them. */
enum bulk_kind { BULK_REQUESTS, BULK_SERVER_SAMPLES, BULK_KINDS };

/* What the warehouse has of a run before it is worked out anew. */
struct stored_run {
    int64_t id;
    uint64_t key; /* key_number() of its run_key */
    bool superseded;
    struct evidence said; /* by the user, with `label` or the flags of an import */
    int64_t figures_digest;
    int64_t labels_digest;
};

/* What one file says about one measurement. */
struct record {
    struct run *run; /* as read, until group_merge() makes its group's run of the leader's */
    uint64_t key;    /* key_number() of the run's key */
    char *first_key; /* of the record whose place it took, which its run keeps; NULL if its own */
    int64_t id;
    int64_t file;
    int64_t turn;             /* of its file; of two records of one grade, the earlier turn leads */
    int64_t bulk[BULK_KINDS]; /* digests; 0 for none */
    size_t requests;

    bool held;    /* its file still has it */
    bool carried; /* an upgrade made it from a stored run, to which it therefore keeps belonging */
    bool removed; /* the user removed its run */
    bool forced;  /* it brings a removed run back */
    bool read_anew; /* so its run's figures are written, whatever was done to them in the shell */
    bool is_new;    /* its file didn't have it before */

    int64_t run_id;         /* of its run so far, or one set aside for it; 0 for none */
    struct stored_run *was; /* that run, if it is stored */

    int64_t labelled_like; /* a run whose labels by the user a new record takes on; or 0 */

    const struct evidence *flags;  /* what the user says of its run now; or NULL */
    const struct evidence *merged; /* what was said of its run elsewhere or before; or NULL */
    struct group *group;           /* once worked out; NULL if nothing needs the record any more */
};

enum group_state {
    GROUP_CURRENT,
    GROUP_SUPERSEDED, /* no file holds it any more */
    GROUP_REMOVED,
    GROUP_SUMMARY, /* the mean or median of other runs, and so no run itself */
};

/* The records of one run. */
struct group {
    struct record **members; /* the leader first */
    size_t count;
    enum group_state state;
    int64_t run_id;
    struct stored_run *was; /* NULL for a new run */
    struct evidence said;
    int64_t bulk[BULK_KINDS]; /* that of the members which give it */
};

/* Starts as {0}. */
struct groups {
    struct group *items;
    size_t count;
    struct record **members; /* of all of them, which each points into */
};

static inline struct run *group_run(const struct group *group) {
    return group->members[0]->run;
}

static inline const char *record_run_key(const struct record *record) {
    return record->first_key ? record->first_key : record->run->identity.key;
}

/* Less than 0 if `a` is the one to lead: the fuller record, and else the earlier. */
int record_order(const struct record *a, const struct record *b);

void groups_free(struct groups *groups);

#endif
