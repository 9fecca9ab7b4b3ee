/* Numbers and loads as people read them, in a sentence or a table. */
#ifndef BENCHDB_MODEL_SPELL_H
#define BENCHDB_MODEL_SPELL_H

#include "model/rows.h"

/* With thousands separators, and at least two significant digits whatever `decimals` is. */
void spell_number(struct text *out, double number, int decimals);

/* The decimals that give a number of this size three or four digits. */
int spell_decimals(double typical);

/* The load in a row's `column`, in a few characters: "c=8", "16/s", "unlimited". Nothing if it has
 * none. */
void spell_load(struct text *out, const struct rows *rows, size_t row, const char *column);

#endif
