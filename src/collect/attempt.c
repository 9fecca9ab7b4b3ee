#include "collect/attempt.h"

#include <stdarg.h>
#include <stdio.h>

void attempt_note(const struct attempt *attempt, const char *format, ...) {
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    attempt->on_note(line);
}
