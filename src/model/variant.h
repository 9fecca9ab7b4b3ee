/* Reads the column `variant`: pairs of key=value with spaces between them. A value may hold spaces
 * too, so a pair runs up to the next word that has an equals sign. */
#ifndef BENCHDB_MODEL_VARIANT_H
#define BENCHDB_MODEL_VARIANT_H

#include "base/text.h"

/* NULL has none. The caller frees them. */
struct strings variant_pairs(const char *variant);

/* NULL if it lacks the key. The caller frees it. */
char *variant_value(const char *variant, const char *key);

/* Whether the pair holds a measured length, such as input=~2150. It keeps unlike runs apart, but
 * its number is no label: the workload says which lengths are alike. */
bool variant_is_measured(const char *pair);

/* Adds the pairs that are not measured. */
void variant_add_stated(struct text *out, const char *variant);

#endif
