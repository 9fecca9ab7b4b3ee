#include "model/figures.h"

#include "base/mem.h"
#include "read/json.h"

/* A little over half a step, since a table is often rounded from what was rounded before. */
#define HALF_STEP 0.55
/* Digits beyond these are lost to changes of unit. */
#define SLACK 1e-9

bool run_restates(const struct run *run) {
    return run->identity.grade < 0;
}

bool run_is_graded(const struct run *run, enum grade first) {
    return run->identity.grade >= first && run->identity.grade < first + GRADES_OF_A_KIND;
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

static const struct figure *find(const struct figures *figures, enum column column,
                                 const char *name) {
    for (const struct figure *at = figures->items; at && at < figures->items + figures->count;
         at++) {
        if (at->column == column && (column != COLUMN_COUNT || text_equal(at->name, name))) {
            return at;
        }
    }
    return NULL;
}

void figures_add(struct figures *figures, const char *name, double low, double high) {
    struct figure figure = {.column = column_find(name), .low = low, .high = high};
    if (isfinite(low + high) && strlen(name) < FIGURE_NAME_SIZE &&
        !find(figures, figure.column, name)) {
        memcpy(figure.name, name, strlen(name));
        *LIST_PUSH(figures) = figure;
    }
}

static struct figure rounded(enum column column, double value, double step) {
    double margin = fmax(HALF_STEP * step, SLACK * value);
    return (struct figure){.column = column, .low = value - margin, .high = value + margin};
}

void run_note_figure(struct run *run, const char *name, double value, double step) {
    enum column column = run_restates(run) ? column_find(name) : RUN_PROFILE;
    if (column == COLUMN_COUNT || column_has(column, IS_MEASURED)) {
        struct figure figure = rounded(column, value, step);
        figures_add(&run->figures, name, figure.low, figure.high);
    }
}

bool figure_in_column(const struct run *run, enum column column, struct figure *figure) {
    if (!(columns[column].role & IS_MEASURED)) {
        return false;
    }
    if (!run_restates(run)) {
        *figure = rounded(column, run_number(run, column), 0);
        return !isnan(figure->low);
    }
    const struct figure *noted = find(&run->figures, column, NULL);
    *figure = noted ? *noted : (struct figure){0};
    return noted != NULL;
}

const char *figure_axis_name(size_t axis) {
    static const char *const speeds[FIGURE_AXES - COLUMN_COUNT] = {"mean_intvty", "median_intvty",
                                                                   "prefill_tok_s"};
    return axis < COLUMN_COUNT ? columns[axis].name : speeds[axis - COLUMN_COUNT];
}

bool figure_on_axis(const struct run *run, size_t axis, struct figure *figure) {
    if (axis < COLUMN_COUNT) {
        return columns[axis].type == TYPE_REAL && figure_in_column(run, (enum column)axis, figure);
    }
    const struct figure *noted = find(&run->figures, COLUMN_COUNT, figure_axis_name(axis));
    *figure = noted ? *noted : (struct figure){0};
    return noted != NULL;
}

struct figures figures_of(const struct run *run) {
    struct figures figures = {0};
    for (size_t i = 0; i < run->figures.count; i++) {
        *LIST_PUSH(&figures) = run->figures.items[i];
    }
    struct figure figure;
    for (enum column column = 0; !run_restates(run) && column < COLUMN_COUNT; column++) {
        if (figure_in_column(run, column, &figure)) {
            *LIST_PUSH(&figures) = figure;
        }
    }
    return figures;
}

bool figure_like(struct figure_search *search, const struct figure *like, struct figure *figure) {
    const struct run *run = search->run;
    if (like->column != COLUMN_COUNT) {
        return figure_in_column(run, like->column, figure);
    }
    if (run_restates(run)) {
        const struct figure *noted = find(&run->figures, COLUMN_COUNT, like->name);
        *figure = noted ? *noted : (struct figure){0};
        return noted != NULL;
    }
    search->extra =
        search->extra || !run->extra_text ? search->extra : cJSON_Parse(run->extra_text);
    *figure = rounded(COLUMN_COUNT, json_number(json_get(search->extra, like->name)), 0);
    return !isnan(figure->low);
}

double figure_value(const struct figure *figure) {
    return (figure->low + figure->high) / 2;
}

double figure_digits(const struct figure *figure) {
    double size = figure_value(figure);
    return size > 0 ? log10(1 + size / fmax(figure->high - figure->low, SLACK * size)) : 0;
}

bool figure_is_count(const struct figure *figure) {
    return figure->column != COLUMN_COUNT && columns[figure->column].type != TYPE_REAL;
}

/* The ranges of 411.5 and 411.6 overlap too, but two that were rounded alike must be equal. */
bool figures_overlap(const struct figure *a, const struct figure *b) {
    double width = a->high - a->low;
    double steps = fabs(a->low - b->low) / (width / (2 * HALF_STEP));
    bool are_neighbours = width > 4 * SLACK * a->high &&
                          fabs(b->high - b->low - width) < 0.01 * width && fabs(steps - 1) < 0.01;
    return a->low <= b->high && b->low <= a->high && !are_neighbours;
}

void figures_refine_grade(struct run *run) {
    enum { DIGITS_OF_A_LABEL = 4 };
    double fullness = DIGITS_OF_A_LABEL * (double)run->evidence.count;
    for (size_t i = 0; i < run->figures.count; i++) {
        fullness += figure_digits(&run->figures.items[i]);
    }
    run->identity.grade += (int)fmin(fullness, GRADES_OF_A_KIND - 1);
}
