#include "report/text/display.h"

#include "base/mem.h"
#include "model/kinds.h"

#include <string.h>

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
