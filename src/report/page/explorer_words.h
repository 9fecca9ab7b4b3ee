/* What the explorer shares with the summary, so that the two agree: words, colours and marks. */
#ifndef BENCHDB_REPORT_PAGE_EXPLORER_WORDS_H
#define BENCHDB_REPORT_PAGE_EXPLORER_WORDS_H

#include "report/page/data.h"

/* One JSON object, of the type Words in web/explorer/data.js. */
void explorer_write_words(struct text *out, const struct html_data *data);

#endif
