#include "model/figures.h"

#include "base/mem.h"
#include "read/json.h"

#include <stdio.h>

/* A little over half a step, since a table is often rounded from what was rounded before. */
#define HALF_STEP 0.55
/* Digits beyond these are lost to changes of unit. */
#define SLACK 1e-9

bool run_restates(const struct run *run) {
    return run->identity.grade < 0;
}

double figure_step(const cJSON *node) {
    struct text shortest = {0};
    if (!json_text(node) && isfinite(json_number(node))) {
        text_add_number(&shortest, json_number(node));
    }
    const char *spelling = json_text(node) ? json_text(node) : text_string(&shortest);
    const char *at = spelling + strspn(spelling, " +-0123456789,");
    size_t decimals = *at == '.' ? strspn(++at, "0123456789") : 0;
    at += decimals;
    double exponent = *at == 'e' || *at == 'E' ? strtod(at + 1, NULL) : 0;
    text_free(&shortest);
    return pow(10, exponent - (double)decimals);
}

const struct figure *figures_find(const struct figures *figures, const char *name) {
    for (size_t i = 0; i < figures->count; i++) {
        if (text_equal(figures->items[i].name, name)) {
            return &figures->items[i];
        }
    }
    return NULL;
}

void figures_add(struct figures *figures, const char *name, double low, double high) {
    if (isfinite(low + high) && strlen(name) < FIGURE_NAME_SIZE && !figures_find(figures, name)) {
        struct figure *figure = LIST_PUSH(figures);
        snprintf(figure->name, sizeof figure->name, "%s", name);
        figure->low = low;
        figure->high = high;
    }
}

static bool is_figure(enum column column) {
    return (column >= RUN_DURATION_S && column <= RUN_ACCEPT_LENGTH) || column >= RUN_MEAN_TTFT_MS;
}

static void add_rounded(struct figures *figures, const char *name, double value, double step) {
    double margin = fmax(HALF_STEP * step, SLACK * value);
    figures_add(figures, name, value - margin, value + margin);
}

void run_note_figure(struct run *run, const char *name, double value, double step) {
    enum column column = run_restates(run) ? column_find(name) : RUN_PROFILE;
    if (is_figure(column)) {
        add_rounded(&run->figures, name, value, step);
    }
}

void figures_add_run(struct figures *figures, const struct run *run, bool extras) {
    for (size_t i = 0; i < run->figures.count; i++) {
        const struct figure *figure = &run->figures.items[i];
        figures_add(figures, figure->name, figure->low, figure->high);
    }
    if (run_restates(run)) {
        return;
    }
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        if (is_figure(column)) {
            add_rounded(figures, columns[column].name, run_number(run, column), 0);
        }
    }
    cJSON *extra = extras && run->extra_text ? cJSON_Parse(run->extra_text) : NULL;
    for (const cJSON *item = cJSON_IsObject(extra) ? extra->child : NULL; item; item = item->next) {
        if (column_find(item->string) == COLUMN_COUNT) {
            add_rounded(figures, item->string, json_number(item), 0);
        }
    }
    cJSON_Delete(extra);
}

bool figure_is_measured(const struct figure *figure) {
    enum column column = column_find(figure->name);
    return column == COLUMN_COUNT || columns[column].type == TYPE_REAL;
}

static double digits_of(const struct figure *figure) {
    double size = (figure->low + figure->high) / 2;
    return size > 0 ? log10(1 + size / fmax(figure->high - figure->low, SLACK * size)) : 0;
}

/* Their ranges overlap. Two that were rounded alike must be equal, since the ranges of 411.5 and
 * 411.6 overlap too. */
static bool agree(const struct figure *a, const struct figure *b) {
    double width = a->high - a->low;
    bool rounded_alike = fabs(b->high - b->low - width) < 0.01 * width;
    return rounded_alike ? fabs(a->low - b->low) <= width / 2 + SLACK * a->high
                         : a->low <= b->high && b->low <= a->high;
}

double figures_agreement(const struct figures *a, const struct figures *b) {
    double digits = 0;
    size_t common = 0;
    for (size_t i = 0; i < a->count; i++) {
        const struct figure *first = &a->items[i];
        const struct figure *second = figures_find(b, first->name);
        if (second && !agree(first, second)) {
            return 0;
        }
        if (second && figure_is_measured(first)) {
            digits += fmin(digits_of(first), digits_of(second));
            common++;
        }
    }
    return common >= 2 ? digits : 0;
}

void figures_refine_grade(struct run *run) {
    enum { DIGITS_OF_A_LABEL = 4 };
    double fullness = DIGITS_OF_A_LABEL * (double)run->evidence.count;
    for (size_t i = 0; i < run->figures.count; i++) {
        fullness += digits_of(&run->figures.items[i]);
    }
    run->identity.grade += (int)fmin(fullness, GRADES_OF_A_KIND - 1);
}
