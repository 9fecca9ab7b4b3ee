#include "labels/words.h"

#include "base/mem.h"
#include "read/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static bool separates(const char *part, const char *at) {
    if (*at == '.') {
        return at == part || !isdigit((unsigned char)at[-1]) || !isdigit((unsigned char)at[1]);
    }
    return *at && strchr("_-= ,:@+", *at);
}

struct words words_split(const char *part) {
    struct words words = {0};
    for (const char *at = part; *at;) {
        const char *start = at;
        while (separates(part, at)) {
            at++;
        }
        const char *first = at;
        while (*at && !separates(part, at)) {
            at++;
        }
        if (at > first) {
            *LIST_PUSH(&words) = (struct word){start, (size_t)(first - start),
                                               mem_strndup(first, (size_t)(at - first)), false};
        }
    }
    return words;
}

const char *words_at(const struct words *words, size_t index) {
    return index < words->count ? words->items[index].text : "";
}

static bool read_number(const char *text, double *number) {
    if (text_in(text, "inf")) {
        *number = INFINITY;
        return true;
    }
    return isdigit((unsigned char)*text) && !text[strspn(text, "0123456789.")] &&
           number_parse(text, number);
}

static size_t match_name(const struct words *words, size_t index, const char *name, size_t length,
                         double *number) {
    const char *word = words_at(words, index);
    const char *joint = memchr(name, '_', length);
    size_t head = joint ? (size_t)(joint - name) : length;
    if (strncasecmp(word, name, head) != 0) {
        return 0;
    }
    if (joint) {
        size_t rest =
            word[head] ? 0 : match_name(words, index + 1, joint + 1, length - head - 1, number);
        return rest ? rest + 1 : 0;
    }
    return word[head]                                        ? read_number(word + head, number)
           : read_number(words_at(words, index + 1), number) ? 2
                                                             : 0;
}

size_t words_named_number(const struct words *words, size_t index, const char *names,
                          double *number) {
    size_t taken = 0;
    while (*names && !taken) {
        size_t length = strcspn(names, " ");
        taken = match_name(words, index, names, length, number);
        names += length + (names[length] == ' ');
    }
    return taken;
}

bool words_number_with_unit(const struct words *words, size_t index, const char *names,
                            double *number) {
    const char *word = words_at(words, index);
    size_t length = strncasecmp(word, "inf", 3) == 0 ? 3 : strspn(word, "0123456789.");
    if (!length || !text_in(word + length, names)) {
        return false;
    }
    char *digits = mem_strndup(word, length);
    bool ok = read_number(digits, number);
    free(digits);
    return ok;
}

char *words_join(const struct words *words) {
    struct text joined = {0};
    for (size_t i = 0; i < words->count; i++) {
        const struct word *word = &words->items[i];
        if (!word->dropped) {
            text_append(&joined, word->start, joined.length ? word->gap : 0);
            text_add(&joined, word->text);
        }
    }
    return text_take(&joined);
}

void words_free(struct words *words) {
    for (size_t i = 0; i < words->count; i++) {
        free(words->items[i].text);
    }
    free(words->items);
    *words = (struct words){0};
}
