/* Numbers as decimal text, without printf, which would take most of the time of a large report. */
#ifndef BENCHDB_BASE_DIGITS_H
#define BENCHDB_BASE_DIGITS_H

#include <stddef.h>
#include <stdint.h>

enum { DIGITS_ROOM = 48 };

/* Both return the length, and leave the text without a terminating zero. */
size_t digits_of_integer(char out[DIGITS_ROOM], int64_t integer);

/* A finite number as "%.15g", "%.16g" or "%.17g" gives it: the first that reads back exactly. */
size_t digits_of_real(char out[DIGITS_ROOM], double number);

#endif
