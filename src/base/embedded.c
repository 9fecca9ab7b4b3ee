#include "base/embedded.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

const char *embedded_text(const char *format, ...) {
    char path[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    const struct embedded *file = embedded_files;
    while (file->path && !text_equal(file->path, path)) {
        file++;
    }
    return file->text;
}

const struct embedded *embedded_next(const char *folder, const struct embedded *previous) {
    const struct embedded *file = previous ? previous + 1 : embedded_files;
    while (file->path && !text_starts_with(file->path, folder)) {
        file++;
    }
    return file->path ? file : NULL;
}
