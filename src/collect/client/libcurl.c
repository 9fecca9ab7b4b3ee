#include "collect/client/libcurl.h"

#include "base/library.h"
#include "base/mem.h"

#define LIBCURL_SLOT(name) {"curl_" #name, &curl.name},

struct libcurl curl;

bool libcurl_load(struct error *error) {
    static const struct library_function functions[] = {LIBCURL_FUNCTIONS(LIBCURL_SLOT)};
    return library_load("libcurl.so.4", "libcurl (Debian's libcurl4)", functions, COUNT(functions),
                        error);
}
