#include "cli/say.h"

#include "base/mem.h"
#include "read/number.h"

#include <stdarg.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { BAR_CELLS = 24 };

static bool bar_showing;

void say(const char *format, ...) {
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *at = line; *at; at++) {
        if (((unsigned char)*at < ' ' && *at != '\n' && *at != '\t') || *at == 0x7F) {
            *at = '?';
        } else if (*at == '\xC2' && ((unsigned char)at[1] & 0xE0) == 0x80) { /* U+0080 to U+009F */
            at[0] = at[1] = '?';
        }
    }
    fprintf(stderr, "%s%s\n", bar_showing ? "\r\033[K" : "", line);
    bar_showing = false;
}

enum exit_status say_failure(const struct error *error) {
    say("benchdb: %s", error->message);
    return EXIT_FAILED;
}

enum exit_status say_misuse(const struct args *args, const struct error *error) {
    const char *name = args->command ? args->command->name : args->family;
    say_failure(error);
    say("Try 'benchdb %s%s--help'.", name ? name : "", name ? " " : "");
    return EXIT_USAGE;
}

void say_progress(const char *label, size_t done, size_t total) {
    static long long last_tenth;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long long tenth = (long long)now.tv_sec * 10 + now.tv_nsec / 100000000;
    if (tenth == last_tenth || !total) {
        return;
    }
    last_tenth = tenth;
    if (!isatty(STDERR_FILENO) || text_equal(getenv("TERM"), "dumb")) {
        return;
    }
    char line[256];
    int filled = (int)((done < total ? done : total) * BAR_CELLS / total);
    snprintf(line, sizeof line, "[%.*s%*s] %zu/%zu %s", filled, "########################",
             BAR_CELLS - filled, "", done, total, label);
    fprintf(stderr, "\r%.*s\033[K", (int)say_width(stderr, 80) - 1, line);
    bar_showing = true;
}

void say_warnings(size_t warnings, size_t runs) {
    if (warnings) {
        say("%zu warning%s on %zu run%s; see \"benchdb report checks\"", warnings,
            say_plural(warnings), runs, say_plural(runs));
    }
}

const char *say_plural(size_t count) {
    return count == 1 ? "" : "s";
}

size_t say_width(FILE *stream, size_t fallback) {
    const char *variable = getenv("COLUMNS");
    double columns;
    if (variable && number_parse(variable, &columns) && columns >= 20 && columns <= 100000) {
        return (size_t)columns;
    }
    struct winsize window;
    bool known = ioctl(fileno(stream), TIOCGWINSZ, &window) == 0 && window.ws_col >= 20;
    return known ? window.ws_col : fallback;
}
