/* How much room a text takes in a terminal. */
#include "report/text/display.h"

#include <locale.h>
#include <wchar.h>

void display_printable(struct text *out, const char *string) {
    text_add_utf8(out, string);
    for (char *at = out->data; *at; at++) {
        bool c1_control = at[0] == '\xC2' && (unsigned char)at[1] < 0xA0;
        at[1] = c1_control ? ' ' : at[1];
        *at = (unsigned char)*at < ' ' || *at == 0x7F || c1_control ? ' ' : *at;
    }
}

/* The process stays in the C locale, so that numbers do; only widths are asked of a UTF-8 one. */
static size_t character_width(unsigned code) {
    static locale_t utf8;
    if (code < 0x300 || (!utf8 && !(utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0)))) {
        return 1;
    }
    locale_t before = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(before);
    return width < 0 ? 1 : (size_t)width;
}

/* Advances over one character, and returns its width. */
static size_t step(const char **at) {
    unsigned code = 0;
    size_t length = text_decode_utf8(*at, &code);
    *at += length ? length : 1;
    return character_width(code);
}

size_t display_width(const char *string) {
    size_t width = 0;
    while (*string) {
        width += step(&string);
    }
    return width;
}

size_t display_fit(const char *string, size_t width) {
    size_t fits = 0;
    size_t after_word = 0;
    for (const char *at = string; *at;) {
        after_word = *at == ' ' || (fits && at[-1] == '/') ? fits : after_word;
        size_t needed = step(&at);
        if (needed > width && fits) {
            return after_word ? after_word : fits;
        }
        width -= needed < width ? needed : width;
        fits = (size_t)(at - string);
    }
    return fits;
}
