/* Short names for accelerators. The caller frees what is returned. */
#ifndef BENCHDB_MODEL_HARDWARE_H
#define BENCHDB_MODEL_HARDWARE_H

#include <stddef.h>

/* "NVIDIA L4" gives "l4", and "b200-trt" gives "b200". A name that isn't known is lower-cased and
 * joined by hyphens, without its maker. NULL for "unknown" and the like. */
char *hardware_short_name(const char *name);

/* What a known accelerator's name says beyond its short name, maker and count: "sxm4-80gb" for
 * "NVIDIA A100-SXM4-80GB". NULL for nothing. */
char *hardware_edition(const char *name);

/* The known accelerator that a part of a path names; NULL if it names none, or several. */
char *hardware_named_in(const char *words);

/* The same, and sets `count` where the part gives one, as "8xH100", "2MI250" and "l40s-x2" do. */
char *hardware_counted_in(const char *words, double *count);

#endif
