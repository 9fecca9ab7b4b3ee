#include "report/text/sheet_labels.h"

#include "base/mem.h"
#include "model/variant.h"

#include <ctype.h>
#include <string.h>

enum { SHORT_VARIANT = 40 };

static bool has_column(const struct rows *rows, const char *name) {
    return rows_find(rows, name) < rows->names.count;
}

static bool varies_within_a_curve(const struct rows *rows, size_t column) {
    size_t curve = rows_find(rows, "series_id");
    for (size_t row = 1; curve < rows->names.count && row < rows_count(rows); row++) {
        if (!cell_equal(rows_at(rows, row - 1, column), rows_at(rows, row, column)) &&
            cell_equal(rows_at(rows, row - 1, curve), rows_at(rows, row, curve))) {
            return true;
        }
    }
    return false;
}

/* Whether the rows go through the workloads of one set-up, as those of a sweep over lengths do. */
static bool workload_is_axis(const struct rows *rows) {
    size_t steps = 0;
    for (size_t row = 1; has_column(rows, "input_length") && row < rows_count(rows); row++) {
        steps +=
            !cell_equal(rows_cell(rows, row - 1, "workload"), rows_cell(rows, row, "workload")) &&
            cell_equal(rows_cell(rows, row - 1, "setup"), rows_cell(rows, row, "setup")) &&
            cell_equal(rows_cell(rows, row - 1, "model"), rows_cell(rows, row, "model"));
    }
    return 2 * steps >= rows_count(rows) && steps;
}

/* A long list of settings that differs from curve to curve says no more than the short names do. */
static bool is_long_and_varied(const struct rows *rows, size_t column) {
    bool is_long = false;
    bool varies = false;
    for (size_t row = 0; row < rows_count(rows); row++) {
        const struct cell *cell = rows_at(rows, row, column);
        is_long = is_long || (cell->type == CELL_TEXT && strlen(cell->text) > SHORT_VARIANT);
        varies = varies || !cell_equal(cell, rows_at(rows, 0, column));
    }
    return is_long && varies;
}

static bool has_phrase(const char *setup, const char *phrase) {
    for (const char *at = setup; *phrase && (at = strcasestr(at, phrase)); at++) {
        if ((at == setup || !isalnum((unsigned char)at[-1])) &&
            !isalnum((unsigned char)at[strlen(phrase)])) {
            return true;
        }
    }
    return false;
}

/* As "h100", "tp2" or "cache=on". A measured length is said by the workload. */
static bool setup_says(const char *setup, const char *name, const struct cell *cell) {
    struct text phrase = {0};
    text_add(&phrase, cell->type == CELL_TEXT ? "" : name);
    cell_write(&phrase, cell);
    struct strings parts = {0};
    if (text_equal(name, "variant")) {
        parts = variant_pairs(phrase.data);
    } else {
        strings_add(&parts, phrase.data);
    }
    bool said = true;
    for (size_t i = 0; said && i < parts.count; i++) {
        said = has_phrase(setup, parts.items[i]) || variant_is_measured(parts.items[i]);
    }
    strings_free(&parts);
    text_free(&phrase);
    return said;
}

static bool all_setups_say(const struct rows *rows, size_t column) {
    size_t setups = rows_find(rows, "setup");
    for (size_t row = 0; row < rows_count(rows); row++) {
        const struct cell *setup = rows_at(rows, row, setups);
        const struct cell *cell = rows_at(rows, row, column);
        if (cell->type != CELL_NULL &&
            (setup->type != CELL_TEXT ||
             !setup_says(setup->text, rows->names.items[column], cell))) {
            return false;
        }
    }
    return true;
}

/* The view `series` is where people look up the labels behind the short names. */
static bool is_restated(const struct rows *rows, size_t column) {
    const char *name = rows->names.items[column];
    if (!has_column(rows, "setup") || !has_column(rows, "workload") || has_column(rows, "runs") ||
        text_in(name, "setup workload model")) {
        return false;
    }
    /* Rows that are ranked come from any folder, in no order. */
    return text_in(name, "profile sweep")
               ? has_column(rows, "at_least")
               : text_in(name, "config isl osl dataset") || all_setups_say(rows, column) ||
                     (text_equal(name, "variant") && is_long_and_varied(rows, column));
}

enum display_role label_role(const struct rows *rows, size_t column) {
    const struct column_info *info = column_named(rows->names.items[column]);
    if ((info && info->role & SHOWN_AS_LABEL && varies_within_a_curve(rows, column)) ||
        (text_equal(rows->names.items[column], "workload") && workload_is_axis(rows))) {
        return DISPLAY_FIGURE;
    }
    return is_restated(rows, column) ? DISPLAY_HIDDEN : DISPLAY_LABEL;
}

enum label_place label_place(const struct rows *rows, const char *name) {
    return text_in(name, "profile sweep")                                 ? PLACE_OF_FOLDER
           : text_in(name, "model workload") && has_column(rows, "setup") ? PLACE_OF_CONTEST
           : text_equal(name, "setup")                                    ? PLACE_OF_SETUP
                                                                          : PLACE_OF_OTHERS;
}
