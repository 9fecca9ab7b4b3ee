#include "report/text/short_form.h"

#include "base/mem.h"

enum { MOST_FIELDS = 8, SHORTEST_NAME = 20, USUAL_REMARK = 20, GAP = 2 };

static size_t column_width(const struct rows *rows, size_t count, size_t column) {
    size_t width = 0;
    for (size_t row = 0; row < count; row++) {
        const struct cell *cell = rows_at(rows, row, column);
        size_t own = cell->type == CELL_NULL ? 0 : display_width(rows->names.items[column]);
        own = cell->type == CELL_TEXT && display_width(cell->text) > own ? display_width(cell->text)
                                                                         : own;
        width = own > width ? own : width;
    }
    return width;
}

/* A model or workload that all rows share goes above the table, and an empty column nowhere. */
static void choose_widths(size_t *widths, struct text *shared, const struct rows *rows,
                          size_t count) {
    for (size_t column = 0; column < rows->names.count; column++) {
        bool is_shared = text_in(rows->names.items[column], "model workload");
        for (size_t row = 1; is_shared && row < rows_count(rows); row++) {
            is_shared = cell_equal(rows_at(rows, row, column), rows_at(rows, 0, column));
        }
        widths[column] = is_shared ? 0 : column_width(rows, count, column);
        if (is_shared && rows_at(rows, 0, column)->type == CELL_TEXT) {
            text_addf(shared, "%s %s%s", shared->length ? " on" : " For",
                      column ? "the workload " : "", rows_at(rows, 0, column)->text);
        }
    }
    text_add(shared, shared->length ? ":" : "");
}

/* The longest names give way, so that each row stays one line. A long remark may run over. */
static void fit_widths(size_t *widths, const struct rows *rows, size_t window) {
    for (;;) {
        size_t total = 0;
        size_t widest = 0;
        for (size_t column = 0; column < rows->names.count; column++) {
            bool runs_over =
                text_equal(rows->names.items[column], "remark") && widths[column] > USUAL_REMARK;
            total += widths[column] ? (runs_over ? USUAL_REMARK : widths[column]) + GAP : 0;
            bool is_name = text_in(rows->names.items[column], "model workload winner set-up");
            widest = is_name && widths[column] > widths[widest] ? column : widest;
        }
        if (total <= window + GAP || widths[widest] <= SHORTEST_NAME) {
            return;
        }
        widths[widest]--;
    }
}

/* Keeps both ends, since names that are alike may differ at either. */
static void add_shortened(struct rows *out, const struct cell *cell, size_t width) {
    if (cell->type != CELL_TEXT || display_width(cell->text) <= width) {
        rows_add_copy(out, cell);
        return;
    }
    const char *head = cell->text + width / 2 - 1;
    const char *tail = cell->text + strlen(cell->text) - (width - width / 2);
    for (; head > cell->text && (*head & 0xC0) == 0x80; head--) {
    }
    for (; (*tail & 0xC0) == 0x80; tail++) {
    }
    char *text = text_format("%.*s…%s", (int)(head - cell->text), cell->text, tail);
    rows_add_text(out, text);
    free(text);
}

static void write_table(struct text *out, const char *title, const struct rows *rows, size_t most,
                        struct presentation how) {
    size_t count = rows_count(rows) < most ? rows_count(rows) : most;
    if (!count) {
        return;
    }
    size_t widths[MOST_FIELDS] = {0};
    struct text words = {0};
    choose_widths(widths, &words, rows, count);
    fit_widths(widths, rows, how.format == FORMAT_TABLE ? how.width : SIZE_MAX / 2);
    char *heading = text_format("%s%s", title, text_string(&words));
    format_paragraph(out, heading, &how);
    text_add(out, how.format == FORMAT_MARKDOWN ? "\n" : "");
    struct rows shown = {0};
    struct display displays[MOST_FIELDS];
    for (size_t column = 0; column < rows->names.count; column++) {
        bool is_share = text_equal(rows->names.items[column], "share");
        if (widths[column]) {
            displays[shown.names.count] =
                (struct display){.role = DISPLAY_FIGURE,
                                 .rounding = is_share ? IN_PERCENT : EXACT,
                                 .heading = is_share ? "% of winner" : NULL,
                                 .unit = ""};
            strings_add(&shown.names, rows->names.items[column]);
        }
    }
    for (size_t i = 0; i < count * rows->names.count; i++) {
        if (widths[i % rows->names.count]) {
            add_shortened(&shown, &rows->cells.items[i], widths[i % rows->names.count]);
        }
    }
    how.style = TABLE_CHOSEN;
    how.width = SIZE_MAX / 2;
    how.displays = displays;
    (void)format_rows(out, &shown, &how, 0, true, &(struct error){0}); /* text can't fail */
    if (count < rows_count(rows)) {
        text_addf(out, "%s... and %zu more\n", how.format == FORMAT_MARKDOWN ? "\n" : "",
                  rows_count(rows) - count);
    }
    text_add_char(out, '\n');
    rows_free(&shown);
    text_free(&words);
    free(heading);
}

void short_form_winners(struct text *out, const struct standings *standings, size_t most,
                        const struct presentation *how) {
    write_table(out, "The winner of each workload, and its lead over the next.",
                &standings->winners, most, *how);
}

void short_form_tally(struct text *out, const struct standings *standings, size_t most,
                      const struct presentation *how) {
    write_table(
        out,
        "Wins, and the geometric mean of each set-up's ratio to the winner where it has a place.",
        &standings->tally, most, *how);
}

void short_form_solos(struct text *out, const struct standings *standings, size_t most,
                      const struct presentation *how) {
    write_table(
        out,
        standings->models_vary
            ? "Models with one set-up, by speed. They do different work, so none is called the best."
            : "Workloads with one set-up.",
        &standings->solos, most, *how);
}
