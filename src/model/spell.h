/* Numbers and loads as people read them, in a sentence or a table. */
#ifndef BENCHDB_MODEL_SPELL_H
#define BENCHDB_MODEL_SPELL_H

#include "model/rows.h"

/* With thousands separators, and at least two significant digits whatever `decimals` is. */
void spell_number(struct text *out, double number, int decimals);

/* The decimals that give a number of this size three or four digits. */
int spell_decimals(double typical);

/* With those decimals, or none if it is whole. */
void spell_figure(struct text *out, double number);

/* As it would be typed: no separators, no exponent, and no decimals past so many digits. */
void spell_plain(struct text *out, double number, int digits);

/* The load in a row's `column`, in a few characters: "c=8", "16/s", "unlimited", or "?" if it is
 * unknown. Nothing if it has none. */
void spell_load(struct text *out, const struct rows *rows, size_t row, const char *column);

#endif
