#include "report/text/display.h"

#include "base/mem.h"
#include "model/kinds.h"

#include <locale.h>
#include <string.h>
#include <wchar.h>

/* For the columns that the table doesn't list, such as those of a user's own view. */
static const struct {
    const char *ending;
    const char *unit;
    enum rounding rounding;
} endings[] = {
    {"_ms", "ms", TO_DIGITS},     {"_intvty", "tok/s", TO_DIGITS}, {"_rps", "req/s", TO_DIGITS},
    {"_tps", "tok/s", TO_DIGITS}, {"_w", "W", TO_DIGITS},          {"_pct", "%", TO_DIGITS},
    {"_s", "s", TO_DIGITS},       {"_share", "%", IN_PERCENT},     {"_id", NULL, EXACT},
};

static struct column_info guess_from_name(const char *name) {
    struct column_info info = {.name = name};
    for (size_t i = 0; i < COUNT(endings); i++) {
        if (text_ends_with(name, endings[i].ending)) {
            info.unit = endings[i].unit;
            info.rounding = endings[i].rounding;
        }
    }
    info.role = text_ends_with(name, "_min") || text_ends_with(name, "_max") ? HIDDEN : 0;
    return info;
}

struct display display_of(const char *name) {
    const struct column_info *listed = column_named(name);
    struct column_info info = listed ? *listed : guess_from_name(name);
    /* x tells points apart too, but heads the figures. */
    bool is_label = info.role & (IN_SERIES | IN_POINT | SHOWN_AS_LABEL) && !info.rank;
    return (struct display){.role = info.role & HIDDEN ? DISPLAY_HIDDEN
                                    : is_label         ? DISPLAY_LABEL
                                                       : DISPLAY_FIGURE,
                            .heading = info.heading,
                            .unit = info.unit ? info.unit : "",
                            .rounding = is_label ? EXACT : info.rounding,
                            .rank = info.rank ? info.rank : RANK_OF_OTHER_FIGURES,
                            .prose = info.role & PROSE};
}

char *display_words(const char *name) {
    struct display display = display_of(name);
    char *words = mem_strdup(display.heading ? display.heading : name);
    for (char *at = words; (at = strpbrk(at, "_\n"));) {
        *at = ' ';
    }
    return words;
}

char *display_axis(const char *name) {
    const char *unit = display_of(name ? name : "x").unit;
    char *words = display_words(name ? name : "x");
    char *axis = *unit ? text_format("%s (%s)", words, unit) : mem_strdup(words);
    free(words);
    return axis;
}

void display_workload(struct text *out, const struct rows *points, size_t row) {
    const char *model = rows_text(points, row, "common_model");
    const char *workload = rows_text(points, row, "workload");
    const char *kind = rows_text(points, row, "kind");
    text_add(out, model ? model : "Unknown model");
    if (workload) {
        text_addf(out, " · %s", workload);
    }
    if (kind && !kind_has(kind, KIND_SERVED)) {
        text_addf(out, " · %s", kind);
    }
}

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
