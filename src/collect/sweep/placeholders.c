#include "collect/sweep/placeholders.h"

#include "base/mem.h"

#include <string.h>

static const char *const names[PLACEHOLDER_COUNT] = {"{port}",   "{url}", "{profile}", "{sweep}",
                                                     "{config}", "{x}",   "{seed}",    "{out}"};

/* Of the placeholder at `at`, with its braces; 0 if none starts there. */
static size_t blank_length(const char *at) {
    size_t letters = *at == '{' ? strspn(at + 1, "abcdefghijklmnopqrstuvwxyz_") : 0;
    return letters && at[1 + letters] == '}' ? letters + 2 : 0;
}

/* Of the {name} inside a {{name}} at `at`; else 0. */
static size_t escaped_length(const char *at) {
    size_t length = *at == '{' ? blank_length(at + 1) : 0;
    return length && at[1 + length] == '}' ? length : 0;
}

/* PLACEHOLDER_COUNT if it is none. */
static size_t blank_at(const char *at) {
    size_t placeholder = 0;
    while (placeholder < PLACEHOLDER_COUNT && !text_starts_with(at, names[placeholder])) {
        placeholder++;
    }
    return placeholder;
}

static bool refuse(const char *at, enum placeholder known, struct error *error) {
    char *typed = mem_strndup(at, blank_length(at));
    struct text list = {0};
    for (size_t i = 0; i < known; i++) {
        text_join(&list, " ", names[i]);
    }
    error_set(error, 0, "%s has no value here; there are %s, and {%s} is the text itself", typed,
              text_string(&list), typed);
    text_free(&list);
    free(typed);
    return false;
}

bool placeholders_check(const char *word, enum placeholder known, struct error *error) {
    for (const char *at = word; *at; at += 1 + escaped_length(at)) {
        if (blank_length(at) && blank_at(at) >= known) {
            return refuse(at, known, error);
        }
    }
    return true;
}

bool placeholders_hold(const struct strings *words, enum placeholder placeholder) {
    for (size_t i = 0; i < words->count; i++) {
        for (const char *at = words->items[i]; *at; at += 1 + escaped_length(at)) {
            if (blank_at(at) == placeholder) {
                return true;
            }
        }
    }
    return false;
}

static char *fill_word(const char *at, const struct placeholders *placeholders) {
    struct text word = {0};
    text_add(&word, "");
    while (*at) {
        size_t escaped = escaped_length(at);
        size_t placeholder = blank_at(at);
        if (escaped) {
            text_append(&word, at + 1, escaped);
            at += escaped + 2;
        } else if (placeholder < PLACEHOLDER_COUNT && placeholders->values[placeholder]) {
            text_add(&word, placeholders->values[placeholder]);
            at += strlen(names[placeholder]);
        } else {
            text_add_char(&word, *at++);
        }
    }
    return text_take(&word);
}

struct strings placeholders_fill(const struct strings *words,
                                 const struct placeholders *placeholders) {
    struct strings filled = {0};
    for (size_t i = 0; i < words->count; i++) {
        strings_adopt(&filled, fill_word(words->items[i], placeholders));
    }
    return filled;
}
