/* Whether two records may be of one run: how far their figures agree, and whether their labels
 * forbid it. */
#ifndef BENCHDB_RUNS_AGREEMENT_H
#define BENCHDB_RUNS_AGREEMENT_H

#include "runs/record.h"

/* In significant digits, over all the figures that two records share. */
#define LEAST_DIGITS 4.5 /* fewer agree by chance too often to join anything */
#define SURE_DIGITS 9.0  /* with fewer, the records' settings must agree too */

struct agreement {
    bool contradicts; /* some figure that both have differs; the rest is then 0 */
    size_t figures;   /* how many times and rates they share */
    double digits;    /* in which those agree, without the digits that the load dictates */
    bool identical;   /* one of them agrees to twelve digits, which no two measurements do */
};

struct agreement agreement_of(const struct run *a, const struct run *b);

/* Whether chance can't explain it. */
bool agreement_is_telling(struct agreement agreement);

/* Whether the two are a tool's own records of different grades, with the same identifying numbers.
 */
bool records_are_twins(const struct run *a, const struct run *b);

/* Whether two original records are one result that was saved again with a key more or less. Their
 * figures are then identical, and nothing else tells them apart. */
bool records_are_resaved(const struct record *a, const struct record *b);

bool loads_differ(const struct run *a, const struct run *b);

/* Whether their labels, dates or requests keep apart two records whose figures agree that far. */
bool labels_forbid(const struct record *a, const struct record *b, struct agreement agreement);

/* Whether any label that both records state differs. */
bool settings_differ(const struct run *a, const struct run *b);

#endif
