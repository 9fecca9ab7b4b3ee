/* A warehouse's records and runs in memory. Every command that writes takes the same way: it
 * changes records, or what the user has said, and then store_settle() has src/runs work all runs
 * out anew, and writes the rows that come out different. */
#ifndef BENCHDB_STORE_WRITE_LEDGER_H
#define BENCHDB_STORE_WRITE_LEDGER_H

#include "base/map.h"
#include "runs/design.h"
#include "runs/record.h"
#include "store/db.h"

/* So many runs are worth a thread. */
enum { RUNS_AT_ONCE = 512 };

struct records {
    struct record *items;
    size_t count;
    size_t capacity;
};

struct ledger {
    struct store *store;
    struct records records; /* those that were added, and after ledger_load() all */
    struct {
        struct stored_run *items;
        size_t count;
        size_t capacity;
    } runs;
    struct map run_places; /* by id, from 1 */
    bool loaded;
    bool changed;

    int64_t stored_run_id; /* the last that a stored run has had; later ones are set aside */
    int64_t last_run_id;
    int64_t stored_record_id;
    int64_t last_record_id;

    struct strings studies;
    struct map study_places; /* by the hash of the name, from 1 */

    /* Of an import. */
    const struct evidence *flags;
    struct map flagged_files; /* the unchanged files, to whose runs the flags apply too */
    bool has_merged;          /* sources */
    struct moves *moves;
    struct {
        struct source **items; /* those that were read, whose `tally` is yet to be filled */
        size_t count;
        size_t capacity;
    } sources;

    struct groups groups;
    struct design design;
    struct text scratch;
};

/* The transaction's, which the store owns. */
struct ledger *ledger_of(struct store *store);

/* The one copy of that name. */
const char *ledger_study(struct ledger *ledger, const char *name);

/* Gives the record an id and writes its row. The ledger takes over its run. */
void ledger_add(struct ledger *ledger, struct record record);

/* Appends the stored records of one file, or with 0 all but those that were added. */
void ledger_read(struct ledger *ledger, int64_t file, struct records *records);
void records_free_all(struct records *records);

/* Reads the stored records and runs, once, and ties each record to its run. */
void ledger_load(struct ledger *ledger);

/* NULL if there is none of that id. */
struct stored_run *ledger_stored_run(const struct ledger *ledger, int64_t run_id);

/* Works the runs out and writes them, if anything has changed. Returns how many became superseded.
 */
size_t ledger_settle(struct ledger *ledger);

/* Whether a worked-out record is still needed. One that its file has lost is not, while its run
 * lives on without it. */
bool ledger_keeps(const struct record *record);

/* Ends the ledger, so that the next change starts a new one. */
void ledger_close(struct store *store);

/* Waits until the ledgers that were closed are freed. */
void ledger_wait(struct store *store);

#endif
