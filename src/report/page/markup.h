/* Words on their way into HTML or SVG. All that comes from users goes through html_text(). */
#ifndef BENCHDB_REPORT_PAGE_MARKUP_H
#define BENCHDB_REPORT_PAGE_MARKUP_H

#include "base/text.h"

/* Between the labels of a name. */
#define HTML_DOT " · "

/* Safe in an element and in a quoted attribute. A tab becomes HTML_DOT, and text of absurd length
 * is cut with an ellipsis. NULL adds nothing. */
void html_text(struct text *out, const char *string);

/* `opening` is the tag's name and any attributes. Nothing is added for empty text. */
void html_element(struct text *out, const char *opening, const char *string);

/* Rounded as in tables. */
void html_number(struct text *out, double number);

const char *html_plural(size_t count);

#endif
