/* Loads a shared library when it is first needed, so that other commands start without it. */
#ifndef BENCHDB_BASE_LIBRARY_H
#define BENCHDB_BASE_LIBRARY_H

#include "base/error.h"

#include <stddef.h>

struct library_function {
    const char *name;
    void *slot; /* the address of a function pointer */
};

/* Fills every slot. `package` is what to install if the file is missing. */
bool library_load(const char *file, const char *package, const struct library_function *functions,
                  size_t count, struct error *error);

#endif
