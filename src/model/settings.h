/* A server's settings, as far as they are known to be harmless and may explain a result. */
#ifndef BENCHDB_MODEL_SETTINGS_H
#define BENCHDB_MODEL_SETTINGS_H

#include <cjson/cJSON.h>

/* Keeps a number, a flag, or the word of a setting that takes a word. Addresses, seeds, paths and
 * anything private are left out. `*settings` is made with its first member. */
void settings_put(cJSON **settings, const char *name, const cJSON *value);

/* Does that for each member, and for those of nested objects as "outer.inner". `prefix` goes
 * before each name. A name that is there already keeps its value. */
void settings_put_all(cJSON **settings, const char *prefix, const cJSON *object);

#endif
