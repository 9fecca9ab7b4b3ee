/* The standings as tables for people, for `best` and `brief`. */
#ifndef BENCHDB_REPORT_TEXT_SHORT_FORM_H
#define BENCHDB_REPORT_TEXT_SHORT_FORM_H

#include "analysis/standings.h"
#include "report/text/format.h"

/* Each of these writes at most `most` rows, says how many it left out, and ends with an empty line.
 * Without rows, it writes nothing. What all rows share stands once, above them. */
void short_form_winners(struct text *out, const struct standings *standings, size_t most,
                        const struct presentation *how);
void short_form_tally(struct text *out, const struct standings *standings, size_t most,
                      const struct presentation *how);
void short_form_solos(struct text *out, const struct standings *standings, size_t most,
                      const struct presentation *how);

#endif
