#include "collect/client/libcurl.h"

#include "base/mem.h"

#include <dlfcn.h>
#include <string.h>

#define LIBCURL_SLOT(name) {"curl_" #name, &curl.name},

struct libcurl curl;

bool libcurl_load(struct error *error) {
    static const struct {
        const char *name;
        void *slot;
    } functions[] = {LIBCURL_FUNCTIONS(LIBCURL_SLOT)};
    static void *library;
    if (!library && !(library = dlopen("libcurl.so.4", RTLD_NOW))) {
        return FAIL(error, "this needs libcurl (Debian's libcurl4): %s", dlerror());
    }
    for (size_t i = 0; i < COUNT(functions); i++) {
        void *address = dlsym(library, functions[i].name);
        if (!address) {
            return FAIL(error, "this libcurl is too old: it lacks %s", functions[i].name);
        }
        memcpy(functions[i].slot, &address, sizeof address);
    }
    return true;
}
