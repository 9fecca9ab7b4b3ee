#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

bool library_load(const char *file, const char *package, const struct library_function *functions,
                  size_t count, struct error *error) {
    void *library = dlopen(file, RTLD_NOW);
    if (!library) {
        return FAIL(error, "this needs %s: %s", package, dlerror());
    }
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, functions[i].name);
        if (!address) {
            return FAIL(error, "%s is too old: it lacks %s", file, functions[i].name);
        }
        memcpy(functions[i].slot, &address, sizeof address);
    }
    return true;
}
