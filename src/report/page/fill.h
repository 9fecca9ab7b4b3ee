/* Fills the templates of web/ from a tree of values, by a part of Mustache's rules:
 *
 *   {{name}}               the string, escaped; {{&name}} as it is; {{.}} the current item
 *   {{#name}}...{{/name}}  once for each item of a list, or once for any other value that is there
 *   {{^name}}...{{/name}}  if the value is missing, false or empty
 *   {{>file}}              another file of web/
 *   {{! comment }}
 *
 * A name is looked for in the current item, and then in those around it. A tag that fills its line,
 * other than a string, takes the line end with it. */
#ifndef BENCHDB_REPORT_PAGE_FILL_H
#define BENCHDB_REPORT_PAGE_FILL_H

#include "base/text.h"

#include <cjson/cJSON.h>

void fill_template(struct text *out, const char *file, const cJSON *values);

/* Adds an object with no notes yet. `name` is NULL in a list, and `parent` too for the root. */
cJSON *fill_object(cJSON *parent, const char *name);

/* The list of that name, which is made if need be. */
cJSON *fill_list(cJSON *parent, const char *name);

/* NULL counts as empty. `name` is NULL in a list. */
void fill_text(cJSON *parent, const char *name, const char *text);
PRINTF_LIKE(3, 4) void fill_format(cJSON *parent, const char *name, const char *format, ...);
void fill_flag(cJSON *parent, const char *name, bool flag);

/* Takes over the text, and leaves it empty. */
void fill_take(cJSON *parent, const char *name, struct text *text);

/* Adds to the object's `notes` a sentence on how to read something, or on what is missing. */
#define FILL_NOTE(parent, ...) fill_format(fill_list(parent, "notes"), NULL, __VA_ARGS__)

/* A new item in `open.items` for the first `open` calls, and after that in `folded.items`. */
cJSON *fill_foldable(cJSON *parent, size_t index, size_t open);

#endif
