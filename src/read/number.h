/* Decimal text to doubles, correctly rounded and in no locale. */
#ifndef BENCHDB_READ_NUMBER_H
#define BENCHDB_READ_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

/* Reads one JSON number and returns where it ends, or NULL if none starts at `text`. It may look
 * 8 bytes past that end, which must be readable. Overflow gives an infinity. */
const char *number_scan(const char *text, double *number);

/* Reads up to `room` numbers that are each followed by a comma, and moves `*text` past them. It may
 * look 32 bytes ahead. Returns how many it read. */
size_t number_scan_list(const char **text, double *numbers, size_t room);

/* The whole of `text`, but for surrounding spaces, as a finite decimal number. */
bool number_parse(const char *text, double *number);

/* The same, but quickly, for the usual form alone: a few digits with at most one point among them.
 * Returns their length; 0 for any other text. */
size_t number_parse_plain(const char *text, double *number);

#endif
