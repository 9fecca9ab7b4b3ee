/* A record's requests and server samples. They are written as soon as the record is read, under the
 * id that its run will probably have. Once the runs are worked out, the few that lie elsewhere are
 * moved, and those that their run doesn't use are kept in benchdb_spare. */
#ifndef BENCHDB_STORE_WRITE_BULK_H
#define BENCHDB_STORE_WRITE_BULK_H

#include "store/write/ledger.h"

/* Stores those of a record that was just read, unless equal ones are stored; sets its digests, and
 * frees the rows. With `anew`, they replace equal ones of its run. */
void bulk_put(struct ledger *ledger, struct record *record, bool anew);

/* The same for a record of another warehouse. */
void bulk_copy(struct ledger *ledger, const struct record *record, struct store *from);

/* Clears the digests of rows that are no longer stored, because their run was removed. */
void bulk_forget_lost(struct ledger *ledger);

/* Gives each of the worked-out runs its own. */
void bulk_arrange(struct ledger *ledger);

#endif
