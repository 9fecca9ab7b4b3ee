#include "read/words.h"

#include "base/mem.h"
#include "read/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* As in "result (2)", which is how a browser names a second download. That is no count of repeats.
 */
static bool encloses_number(const char *part, const char *bracket) {
    const char *first = bracket + (*bracket == '(');
    while (first > part && is_digit(first[-1])) {
        first--;
    }
    return first > part && first[-1] == '(' && first[strspn(first, "0123456789")] == ')';
}

/* A dot between digits is a decimal point, unless a date follows, as in "n4.20260426". */
static bool separates(const char *part, const char *at) {
    static const bool separators[256] = {
        ['_'] = true, ['-'] = true, ['='] = true, [' '] = true, [','] = true,
        [':'] = true, ['@'] = true, ['+'] = true, ['/'] = true};
    if (*at == '(' || *at == ')') {
        return !encloses_number(part, at);
    }
    return *at == '.' ? at == part || !is_digit(at[-1]) || !is_digit(at[1]) ||
                            (text_starts_with(at, ".20") && strspn(at + 1, "0123456789") >= 8)
                      : separators[(unsigned char)*at];
}

/* The words and their texts share one block. */
struct words words_split(const char *part) {
    size_t length = strlen(part);
    size_t most = 1;
    for (const char *at = part; *at; at++) {
        most += separates(part, at);
    }
    struct words words = {mem_resize(NULL, most * sizeof(struct word) + length + 1, 1), 0};
    char *texts = memcpy(words.items + most, part, length + 1);
    for (const char *at = part; *at;) {
        const char *start = at;
        while (separates(part, at)) {
            at++;
        }
        const char *first = at;
        bool has_number = false;
        for (; *at && !separates(part, at); at++) {
            has_number |= is_digit(*at) || ((*at | 0x20) == 'i' && !strncasecmp(at, "inf", 3));
        }
        texts[at - part] = '\0';
        if (at > first) {
            words.items[words.count++] = (struct word){start, (size_t)(first - start),
                                                       texts + (first - part), false, has_number};
        }
    }
    return words;
}

const char *words_at(const struct words *words, size_t index) {
    return index < words->count ? words->items[index].text : "";
}

/* With `of_tokens`, a k after the digits stands for 1024. */
static bool read_number(const char *text, size_t length, bool of_tokens, double *number) {
    if (text_span_in(text, length, "inf")) {
        *number = INFINITY;
        return true;
    }
    char digits[32];
    bool kilo = of_tokens && length && (text[length - 1] | 0x20) == 'k';
    length -= kilo;
    if (!isdigit((unsigned char)*text) || length >= sizeof digits ||
        strspn(text, "0123456789.") < length) {
        return false;
    }
    memcpy(digits, text, length);
    digits[length] = '\0';
    bool ok = number_parse(digits, number);
    *number *= ok && kilo ? 1024 : 1;
    return ok;
}

static size_t match_name(const struct words *words, size_t index, const char *name, size_t length,
                         bool of_tokens, double *number) {
    const char *word = words_at(words, index);
    const char *joint = memchr(name, '_', length);
    size_t head = joint ? (size_t)(joint - name) : length;
    if (strncasecmp(word, name, head) != 0) {
        return 0;
    }
    if (joint) {
        size_t rest = word[head] ? 0
                                 : match_name(words, index + 1, joint + 1, length - head - 1,
                                              of_tokens, number);
        return rest ? rest + 1 : 0;
    }
    const char *digits = word[head] ? word + head : words_at(words, index + 1);
    return read_number(digits, strlen(digits), of_tokens, number) ? 1U + !word[head] : 0;
}

static size_t match_names(const struct words *words, size_t index, const char *names,
                          bool of_tokens, double *number) {
    const char *word = words_at(words, index);
    int first = *word | 0x20;
    int second = *word && !is_digit(word[1]) ? word[1] | 0x20 : ' ';
    size_t taken = 0;
    for (const char *end; *names && !taken; names = end + (*end == ' ')) {
        for (end = names; *end > ' ';) {
            end++;
        }
        bool may_match = *names == first && (names[1] == second || end == names + 1);
        taken = may_match
                    ? match_name(words, index, names, (size_t)(end - names), of_tokens, number)
                    : 0;
    }
    return taken;
}

size_t words_named_number(const struct words *words, size_t index, const char *names,
                          double *number) {
    return match_names(words, index, names, false, number);
}

size_t words_named_length(const struct words *words, size_t index, const char *names,
                          double *number) {
    return match_names(words, index, names, true, number);
}

static bool match_unit(const char *word, const char *names, bool of_tokens, double *number) {
    size_t length = strncasecmp(word, "inf", 3) == 0 ? 3 : strspn(word, "0123456789.");
    length += of_tokens && length && (word[length] | 0x20) == 'k';
    return length && text_in(word + length, names) && read_number(word, length, of_tokens, number);
}

bool words_number_with_unit(const struct words *words, size_t index, const char *names,
                            double *number) {
    return match_unit(words_at(words, index), names, false, number);
}

bool words_length_with_unit(const struct words *words, size_t index, const char *names,
                            double *number) {
    return match_unit(words_at(words, index), names, true, number);
}

bool word_is_digits(const char *word, size_t count) {
    return strspn(word, "0123456789") == count && !word[count];
}

bool word_is_hex(const char *word) {
    while (isxdigit((unsigned char)*word)) {
        word++;
    }
    return !*word;
}

size_t words_uuid(const struct words *words, size_t index) {
    static const size_t lengths[] = {8, 4, 4, 4, 12};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        const char *word = words_at(words, index + i);
        if (strlen(word) != lengths[i] || !word_is_hex(word)) {
            return 0;
        }
    }
    return COUNT(lengths);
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
    free(words->items);
    *words = (struct words){0};
}
