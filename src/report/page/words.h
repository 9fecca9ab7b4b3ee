/* The page's plain words for what the views say in codes. The explorer gets them from here too. */
#ifndef BENCHDB_REPORT_PAGE_WORDS_H
#define BENCHDB_REPORT_PAGE_WORDS_H

#include "model/rows.h"

struct html_word {
    const char *code;
    const char *words;
};

/* For the values of failing_limit and failing_cause. Ends with {0}. */
extern const struct html_word html_breaches[];

/* NULL for NULL, and the code itself if it has no words. */
const char *html_breach(const char *code);

/* "8 at once", "16 requests/s" or "unlimited", for the load in that column. The caller frees it. */
char *html_load_name(const struct rows *rows, size_t row, const char *column);

/* For the axis of that kind of load. */
const char *html_load_axis(const char *x_name);

/* The unit of a figure, which the terminal abbreviates. */
const char *html_unit(const char *figure);

#endif
