#include "base/text.h"

#include "base/digits.h"
#include "base/mem.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static char *make_room(struct text *text, size_t length) {
    if (text->length + length >= text->capacity) {
        text->data = mem_reserve(text->data, &text->capacity, text->length + length + 48, 1);
    }
    return text->data + text->length;
}

static void end_after(struct text *text, size_t added) {
    text->length += added;
    text->data[text->length] = '\0';
}

void text_append(struct text *text, const char *bytes, size_t length) {
    memcpy(make_room(text, length), bytes, length);
    end_after(text, length);
}

void text_add(struct text *text, const char *string) {
    text_append(text, string, strlen(string));
}

void text_add_char(struct text *text, char c) {
    *make_room(text, 1) = c;
    end_after(text, 1);
}

void text_repeat(struct text *text, char c, size_t times) {
    memset(make_room(text, times), c, times);
    end_after(text, times);
}

static PRINTF_LIKE(2, 0) void add_formatted(struct text *text, const char *format,
                                            va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char formatted[256];
    int length = vsnprintf(formatted, sizeof formatted, format, arguments);
    mem_check(length < 0 ? NULL : formatted);
    if ((size_t)length < sizeof formatted) {
        text_append(text, formatted, (size_t)length);
    } else { /* not in place, since an argument may point into the text */
        char *longer = mem_resize(NULL, (size_t)length + 1, 1);
        text_append(text, longer, (size_t)vsnprintf(longer, (size_t)length + 1, format, again));
        free(longer);
    }
    va_end(again);
}

void text_addf(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(text, format, arguments);
    va_end(arguments);
}

char *text_format(const char *format, ...) {
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&text, format, arguments);
    va_end(arguments);
    return text_take(&text);
}

void text_join(struct text *text, const char *separator, const char *string) {
    if (text->length) {
        text_add(text, separator);
    }
    text_add(text, string);
}

void text_add_number(struct text *text, double number) {
    end_after(text, digits_of_real(make_room(text, DIGITS_ROOM), number));
}

void text_add_integer(struct text *text, int64_t integer) {
    end_after(text, digits_of_integer(make_room(text, DIGITS_ROOM), integer));
}

size_t text_decode_utf8(const char *string, unsigned *code_point) {
    static const unsigned smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;
    if (bytes[0] < 0x80) {
        *code_point = bytes[0];
        return 1;
    }
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) {
        return 0;
    }
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    unsigned value = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    *code_point = value;
    bool surrogate = value >= 0xD800 && value <= 0xDFFF;
    return value < smallest[length] || value > 0x10FFFF || surrogate ? 0 : length;
}

size_t text_encode_utf8(unsigned code, char out[4]) {
    static const unsigned char lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6) {
        out[i] = (char)(0x80 | (code & 0x3F));
    }
    out[0] = (char)(lead[length] | code);
    return length;
}

void text_add_utf8(struct text *text, const char *string) {
    const char *start = string;
    while (*string) {
        unsigned code_point;
        size_t length = (unsigned char)*string < 0x80 ? 1 : text_decode_utf8(string, &code_point);
        if (length) {
            string += length;
            continue;
        }
        text_append(text, start, (size_t)(string - start));
        text_add(text, "\uFFFD");
        start = ++string;
    }
    text_add(text, start);
}

char *text_as_utf8(const char *string) {
    const char *end = string;
    while (*end && (unsigned char)*end < 0x80) {
        end++;
    }
    if (!*end) {
        return mem_strndup(string, (size_t)(end - string));
    }
    struct text clean = {0};
    text_add_utf8(&clean, string);
    return clean.data;
}

void text_truncate(struct text *text, size_t length) {
    if (length < text->length) {
        text->length = length;
        text->data[length] = '\0';
    }
}

const char *text_string(const struct text *text) {
    return text->data ? text->data : "";
}

char *text_take(struct text *text) {
    char *string = text->data ? text->data : mem_strndup("", 0);
    *text = (struct text){0};
    return string;
}

void text_free(struct text *text) {
    free(text->data);
    *text = (struct text){0};
}

bool text_ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string);
    size_t wanted = strlen(suffix);
    return length >= wanted && strcasecmp(string + length - wanted, suffix) == 0;
}

/* Eight places of the list are tried at once, by their first letter and the space after the word.
 */
bool text_span_in(const char *word, size_t length, const char *words) {
    const uint64_t ones = 0x0101010101010101U;
    size_t size = strlen(words);
    for (size_t at = 0; length && at + length <= size; at++) {
        for (uint64_t first, after; at + length + sizeof first <= size; at += sizeof first) {
            memcpy(&first, words + at, sizeof first);
            memcpy(&after, words + at + length, sizeof after);
            uint64_t misses = ((first | 0x20 * ones) ^ (unsigned char)(*word | 0x20) * ones) |
                              (after ^ ' ' * ones);
            if ((misses - ones) & ~misses & 0x80 * ones) {
                break;
            }
        }
        if ((words[at] | 0x20) == (*word | 0x20) &&
            (!words[at + length] || words[at + length] == ' ') && (!at || words[at - 1] == ' ') &&
            !strncasecmp(word, words + at, length) && !memchr(word, ' ', length)) {
            return true;
        }
    }
    return false;
}

bool text_in(const char *word, const char *words) {
    return word && text_span_in(word, strlen(word), words);
}

char *text_trim(char *string) {
    while (isspace((unsigned char)*string)) {
        string++;
    }
    size_t length = strlen(string);
    while (length && isspace((unsigned char)string[length - 1])) {
        string[--length] = '\0';
    }
    return string;
}

void text_plain_spaces(char *string) {
    char *to = strpbrk(string, "\xC2\xE2");
    for (const char *at = to; at && *at; to++) {
        size_t wide = text_starts_with(at, "\u00A0") ? 2 : text_starts_with(at, "\u202F") ? 3 : 0;
        *to = (char)(wide ? ' ' : *at);
        at += wide ? wide : 1;
    }
    if (to) {
        *to = '\0';
    }
}

char *text_name_of_option(const char *option) {
    char *name = mem_strdup(option + strspn(option, "-"));
    for (char *at = name; (at = strchr(at, '-'));) {
        *at = '_';
    }
    return name;
}

void text_lower(char *string) {
    for (; *string; string++) {
        *string = (char)tolower((unsigned char)*string);
    }
}

void strings_add(struct strings *list, const char *string) {
    strings_adopt(list, mem_strdup(string));
}

void strings_adopt(struct strings *list, char *string) {
    *LIST_PUSH(list) = string;
}

bool strings_contain(const struct strings *list, const char *string) {
    for (size_t i = 0; i < list->count; i++) {
        if (text_equal(list->items[i], string)) {
            return true;
        }
    }
    return false;
}

struct strings strings_split(const char *string, char separator) {
    struct strings list = {0};
    for (bool more = true; more;) {
        size_t length = strcspn(string, (char[]){separator, 0});
        char *piece = mem_strndup(string, length);
        more = string[length] != '\0';
        string += length + more;
        strings_add(&list, text_trim(piece));
        free(piece);
    }
    return list;
}

void strings_free(struct strings *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (struct strings){0};
}
