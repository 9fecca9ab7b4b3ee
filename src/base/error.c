#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(struct error *error, long line, const char *format, ...) {
    if (error_is_set(error)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->line = line;
}

bool error_is_set(const struct error *error) {
    return error->message[0] != '\0';
}

void error_locate(struct error *error, const char *path) {
    struct error located = {0};
    if (error->line) {
        error_set(&located, 0, "%s:%ld: %s", path, error->line, error->message);
    } else {
        error_set(&located, 0, "%s: %s", path, error->message);
    }
    *error = located;
}
