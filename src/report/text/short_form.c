#include "report/text/short_form.h"

#include "base/mem.h"

enum { MOST_FIELDS = 8, SHORTEST_NAME = 14, READABLE_NAME = 26, GAP = 2 };

#define NAMES "model workload winner set-up"
#define NOTE "note"

struct field {
    size_t width;     /* 0 leaves it out */
    size_t head;      /* of a name that is shortened, how much of its start stays */
    const char *unit; /* the words that all its figures end with */
};

struct layout {
    const struct rows *rows; /* those that are shown */
    struct field fields[MOST_FIELDS];
    bool has_short_models; /* they still differ without their folders */
    bool has_footnotes;    /* the remarks don't fit, so a number stands for each */
};

static bool is_named(const struct rows *rows, size_t column, const char *names) {
    return text_in(rows->names.items[column], names);
}

/* An empty cell under a name would read as that name again. */
static const char *text_at(const struct rows *rows, size_t row, size_t column) {
    const char *text = rows_text(rows, row, rows->names.items[column]);
    return !text && is_named(rows, column, "model workload") ? "unknown" : text;
}

static const char *shared_unit(const struct rows *rows, size_t column) {
    const char *unit = NULL;
    for (size_t row = 0; row < rows_count(rows); row++) {
        const char *text = text_at(rows, row, column);
        const char *own = text ? text + strspn(text, "0123456789.,$") : unit;
        if (text && (*own != ' ' || (unit && !text_equal(unit, own)))) {
            return NULL;
        }
        unit = own;
    }
    return unit;
}

/* Keeps both ends, since names that are alike may differ at either. */
static void add_shortened(struct text *out, const char *name, const struct field *field) {
    if (display_width(name) <= field->width) {
        text_add(out, name);
        return;
    }
    const char *head = name + field->head;
    const char *tail = name + strlen(name) - (field->width - 1 - field->head);
    for (; head > name && (*head & 0xC0) == 0x80; head--) {
    }
    for (; (*tail & 0xC0) == 0x80; tail++) {
    }
    text_addf(out, "%.*s…%s", (int)(head - name), name, tail);
}

/* A cell's text in that layout. */
static char *spell_cell(const struct layout *layout, size_t row, size_t column) {
    const struct field *field = &layout->fields[column];
    const char *text = text_at(layout->rows, row, column);
    struct text out = {0};
    if (field->unit) {
        size_t length = strlen(text) - strlen(field->unit);
        text_append(&out, text, length);
    } else if (is_named(layout->rows, column, "model") && layout->has_short_models) {
        add_shortened(&out, standings_short_model(text), field);
    } else {
        add_shortened(&out, text, field);
    }
    return text_take(&out);
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static size_t count_spellings(const struct layout *layout, size_t column) {
    struct strings all = {0};
    for (size_t row = 0; row < rows_count(layout->rows); row++) {
        strings_adopt(&all, text_at(layout->rows, row, column) ? spell_cell(layout, row, column)
                                                               : mem_strdup(""));
    }
    size_t count = 0;
    if (all.count) {
        qsort(all.items, all.count, sizeof *all.items, by_text);
    }
    for (size_t i = 0; i < all.count; i++) {
        count += !i || !text_equal(all.items[i], all.items[i - 1]);
    }
    strings_free(&all);
    return count;
}

/* Cuts names where most of them still differ. */
static void choose_cut(struct layout *layout, size_t column) {
    static const size_t quarters[] = {2, 3, 1, 4};
    struct field *field = &layout->fields[column];
    size_t best = 0;
    size_t most = 0;
    for (size_t i = 0; i < COUNT(quarters); i++) {
        field->head = (field->width - 1) * quarters[i] / 4;
        size_t count = count_spellings(layout, column);
        best = count > most ? field->head : best;
        most = count > most ? count : most;
    }
    field->head = best;
}

static const char *heading_of(const struct layout *layout, size_t column) {
    const char *unit = layout->fields[column].unit;
    return unit                                      ? unit + 1
           : is_named(layout->rows, column, "share") ? "% of winner"
           : layout->has_footnotes && is_named(layout->rows, column, "remark")
               ? NOTE
               : layout->rows->names.items[column];
}

static void measure(struct layout *layout, size_t column) {
    const struct rows *rows = layout->rows;
    struct field *field = &layout->fields[column];
    *field =
        (struct field){.width = SIZE_MAX,
                       .unit = is_named(rows, column, "figure") ? shared_unit(rows, column) : NULL};
    if (is_named(rows, column, "model")) {
        size_t models = count_spellings(layout, column);
        layout->has_short_models = true;
        layout->has_short_models = count_spellings(layout, column) == models;
    }
    size_t widest = display_width(heading_of(layout, column));
    bool is_empty = true;
    for (size_t row = 0; row < rows_count(rows); row++) {
        char *text = text_at(rows, row, column) ? spell_cell(layout, row, column) : NULL;
        widest = text && display_width(text) > widest ? display_width(text) : widest;
        is_empty = is_empty && rows_at(rows, row, column)->type == CELL_NULL;
        free(text);
    }
    field->width = is_empty ? 0 : widest;
}

/* The longest names give way, down to `shortest`. Returns whether the table then fits. */
static bool fit(struct layout *layout, size_t window, size_t shortest) {
    struct field *fields = layout->fields;
    for (;;) {
        size_t total = 0;
        size_t widest = 0;
        for (size_t column = 0; column < layout->rows->names.count; column++) {
            total += fields[column].width ? fields[column].width + GAP : 0;
            widest =
                is_named(layout->rows, column, NAMES) && fields[column].width > fields[widest].width
                    ? column
                    : widest;
        }
        if (total <= window + GAP || fields[widest].width <= shortest) {
            return total <= window + GAP;
        }
        fields[widest].width--;
    }
}

static bool all_share(const struct rows *rows, const char *column) {
    bool is_shared = rows_count(rows) > 1 && rows_text(rows, 0, column);
    for (size_t row = 1; is_shared && row < rows_count(rows); row++) {
        is_shared = text_equal(rows_text(rows, row, column), rows_text(rows, 0, column));
    }
    return is_shared;
}

/* What all rows share goes above the table, and an empty column nowhere. In a narrow window, the
 * remarks become footnotes, and then the load goes. */
static void lay_out(struct layout *layout, struct text *title, const struct rows *all,
                    size_t window) {
    static const char *const before[][2] = {
        {"model", " for "}, {"workload", " on the workload "}, {"load", " at "}, {"remark", ": "}};
    struct text shared = {0};
    for (size_t column = 0; column < all->names.count; column++) {
        measure(layout, column);
    }
    for (size_t i = 0; i < COUNT(before); i++) {
        if (all_share(all, before[i][0])) {
            layout->fields[rows_find(all, before[i][0])].width = 0;
            text_addf(&shared, "%s%s", before[i][1], rows_text(all, 0, before[i][0]));
        }
    }
    if (shared.length) {
        text_addf(title, " All%s.", shared.data);
    }
    text_free(&shared);
    struct layout tight = *layout;
    struct field *remark = &layout->fields[rows_find(all, "remark")];
    if (remark->width && !fit(&tight, window, READABLE_NAME)) {
        layout->has_footnotes = true;
        remark->width = strlen(NOTE);
    }
    tight = *layout;
    if (!fit(&tight, window, SHORTEST_NAME)) {
        layout->fields[rows_find(all, "load")].width = 0;
    }
    fit(layout, window, SHORTEST_NAME);
    for (size_t column = 0; column < all->names.count; column++) {
        if (layout->fields[column].width && is_named(all, column, NAMES)) {
            choose_cut(layout, column);
        }
    }
}

static char *refer_to(struct strings *footnotes, const char *remark) {
    size_t place = 0;
    while (place < footnotes->count && !text_equal(footnotes->items[place], remark)) {
        place++;
    }
    if (place == footnotes->count) {
        strings_add(footnotes, remark);
    }
    return text_format("(%zu)", place + 1);
}

static void add_row(struct rows *shown, struct strings *footnotes, const struct layout *layout,
                    size_t row) {
    const struct rows *rows = layout->rows;
    for (size_t column = 0; column < rows->names.count; column++) {
        if (layout->fields[column].width && text_at(rows, row, column)) {
            char *text = layout->has_footnotes && is_named(rows, column, "remark")
                             ? refer_to(footnotes, text_at(rows, row, column))
                             : spell_cell(layout, row, column);
            rows_add_text(shown, text);
            free(text);
        } else if (layout->fields[column].width) {
            rows_add_copy(shown, rows_at(rows, row, column));
        }
    }
}

/* How many rows were left out, and the footnotes. */
static void write_foot(struct text *out, size_t left_out, const struct strings *footnotes,
                       const struct presentation *how) {
    struct text foot = {0};
    if (left_out) {
        text_addf(&foot, "... and %zu more%s", left_out, footnotes->count ? "." : "");
    }
    for (size_t i = 0; i < footnotes->count; i++) {
        text_addf(&foot, "%s(%zu) %s.", foot.length ? " " : "", i + 1, footnotes->items[i]);
    }
    if (foot.length) {
        text_add(out, how->format == FORMAT_MARKDOWN ? "\n" : "");
        format_paragraph(out, foot.data, how);
    }
    text_add_char(out, '\n');
    text_free(&foot);
}

static void write_table(struct text *out, const char *title, const struct rows *all,
                        const struct rows *rows, struct presentation how) {
    if (!rows_count(rows)) {
        return;
    }
    struct layout layout = {.rows = rows};
    struct strings footnotes = {0};
    struct text words = {0};
    text_add(&words, title);
    lay_out(&layout, &words, all, how.format == FORMAT_TABLE ? how.width : SIZE_MAX / 2);
    format_paragraph(out, words.data, &how);
    text_add(out, how.format == FORMAT_MARKDOWN ? "\n" : "");
    struct rows shown = {0};
    struct display displays[MOST_FIELDS];
    for (size_t column = 0; column < rows->names.count; column++) {
        if (layout.fields[column].width) {
            displays[shown.names.count] =
                (struct display){.role = DISPLAY_FIGURE,
                                 .rounding = is_named(rows, column, "share") ? IN_PERCENT : EXACT,
                                 .heading = heading_of(&layout, column),
                                 .unit = ""};
            strings_add(&shown.names, heading_of(&layout, column));
        }
    }
    for (size_t row = 0; row < rows_count(rows); row++) {
        add_row(&shown, &footnotes, &layout, row);
    }
    struct presentation fitted = how;
    fitted.style = TABLE_CHOSEN;
    fitted.width = SIZE_MAX / 2;
    fitted.displays = displays;
    (void)format_rows(out, &shown, &fitted, 0, true, &(struct error){0}); /* text can't fail */
    write_foot(out, rows_count(all) - rows_count(rows), &footnotes, &how);
    strings_free(&footnotes);
    rows_free(&shown);
    text_free(&words);
}

static void write_lines(struct text *out, const char *title, const struct rows *lines, size_t most,
                        const struct presentation *how) {
    struct rows picked = standings_pick(lines, most);
    write_table(out, title, lines, &picked, *how);
    rows_free(&picked);
}

void short_form_winners(struct text *out, const struct standings *standings, size_t most,
                        const struct presentation *how) {
    write_lines(
        out,
        standings->has_models
            ? "Each case is a model on a workload (tokens in/out). The lead is over the next."
            : "Workloads are in tokens in/out. The lead is over the next.",
        &standings->winners, most, how);
}

void short_form_tally(struct text *out, const struct standings *standings, size_t most,
                      const struct presentation *how) {
    struct rows all = leagues_tally(&standings->leagues, SIZE_MAX);
    struct rows first = leagues_tally(&standings->leagues, most);
    write_table(
        out,
        "Wins, and the geometric mean of each set-up's ratio to the winner where it has a place.",
        &all, &first, *how);
    rows_free(&first);
    rows_free(&all);
}

void short_form_solos(struct text *out, const struct standings *standings, size_t most,
                      const struct presentation *how) {
    write_lines(
        out,
        standings->models_vary
            ? "Without a rival, by workload and speed. Models do different work, so none is called the best."
            : "Without a rival.",
        &standings->solos, most, how);
    if (!most && rows_count(&standings->solos)) {
        text_addf(out, "%zu more had no rival. \"benchdb best\" lists all.\n\n",
                  rows_count(&standings->solos));
    }
}
