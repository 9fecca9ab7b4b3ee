#include "report/text/sheet.h"

#include "base/mem.h"
#include "model/variant.h"
#include "stats/summary.h"

#include <math.h>
#include <string.h>

static int column_decimals(const struct rows *rows, size_t column, double scale) {
    double *sizes = mem_zeroed(rows_count(rows), sizeof(double));
    size_t count = 0;
    for (size_t row = 0; row < rows_count(rows); row++) {
        const struct cell *cell = rows_at(rows, row, column);
        if (cell->type == CELL_REAL && cell->real * scale != trunc(cell->real * scale)) {
            sizes[count++] = fabs(cell->real * scale);
        }
    }
    int decimals = spell_decimals(stats_quantile(sizes, count, 0.5));
    free(sizes);
    return decimals;
}

/* A load column says nothing where it only repeats x. */
static bool repeats_x(const struct rows *rows, size_t row, const char *name) {
    return text_equal(rows_text(rows, row, "x_name"), name) &&
           cell_equal(rows_cell(rows, row, name), rows_cell(rows, row, "x"));
}

static double scale_of(const struct sheet_column *column) {
    return column->display.rounding == IN_PERCENT ? 100 : 1;
}

static void add_range(struct text *out, const struct rows *rows, size_t row, double most) {
    double range = 100 * (most - rows_number(rows, row, "output_throughput_min")) /
                   rows_number(rows, row, "output_throughput");
    if (rows_number(rows, row, "n") > 1 && isfinite(range)) {
        text_addf(out, "%.1f", range);
    }
}

static void add_rounded_cell(struct text *out, const struct rows *rows, size_t row, size_t index,
                             const struct sheet_column *column, int decimals) {
    const struct cell *cell = rows_at(rows, row, index);
    double number = cell_number(cell);
    if (isnan(number) && column->display.rounding != AS_LOAD) {
        text_add(out, column->display.rounding == OR_UNLIMITED &&
                              (rows_find(rows, "x_name") == rows->names.count ||
                               text_equal(rows_text(rows, row, "x_name"), "request_rate"))
                          ? "unlimited"
                          : "");
        return;
    }
    switch (column->display.rounding) {
    case AS_LOAD:
        spell_load(out, rows, row, column->name);
        break;
    case AS_RANGE:
        add_range(out, rows, row, number);
        break;
    case AS_RATIO:
        spell_number(out, number, 2);
        break;
    case OR_UNLIMITED:
    case EXACT:
        cell_write(out, cell);
        break;
    case SIGNED:
        text_addf(out, "%+.1f", number);
        break;
    case YES_OR_NO:
        text_add(out, number > 0 ? "yes" : "no");
        break;
    default:
        if (number != 0 || column->display.rounding != UNLESS_ZERO) {
            spell_number(out, number * scale_of(column), decimals);
        }
    }
}

static void fill_cells(struct sheet_column *column, const struct rows *rows, size_t index,
                       enum table_style style) {
    /* Where rows are different metrics, each number is rounded by itself. */
    bool mixed = rows_find(rows, "metric") < rows->names.count ||
                 rows_find(rows, "name") < rows->names.count ||
                 rows_find(rows, "figure") < rows->names.count;
    int decimals = column_decimals(rows, index, scale_of(column));
    for (size_t row = 0; row < rows_count(rows); row++) {
        const struct cell *cell = rows_at(rows, row, index);
        struct text text = {0};
        if (cell->type == CELL_TEXT) {
            display_printable(&text, cell->text);
        } else if (style == TABLE_TIDY && repeats_x(rows, row, column->name)) {
            text_add(&text, "");
        } else if (style != TABLE_PLAIN) {
            bool at_least = cell->type != CELL_NULL && text_starts_with(column->name, "output_") &&
                            rows_number(rows, row, "at_least") == 1;
            text_add(&text, at_least                                                  ? "≥ "
                            : column->display.starred && column->display.starred[row] ? "★ "
                                                                                      : "");
            bool by_itself = mixed && cell->type == CELL_REAL && !text_equal(column->name, "q");
            add_rounded_cell(&text, rows, row, index, column,
                             by_itself ? spell_decimals(cell->real) : decimals);
        } else if (cell->type == CELL_REAL) {
            text_addf(&text, fabs(cell->real) >= 1e5 && fabs(cell->real) < 1e15 ? "%.0f" : "%.6g",
                      cell->real);
        } else {
            cell_write(&text, cell);
        }
        column->numeric |= cell->type != CELL_TEXT && text.length;
        size_t width = display_width(text_string(&text));
        column->width = width > column->width ? width : column->width;
        strings_adopt(&column->cells, text_take(&text));
    }
}

/* The name's words without its unit, broken into two lines near the middle. */
static char *heading_from_name(const char *name, const char *unit) {
    static const char *const unit_endings[] = {"_ms", "_rps", "_tps", "_w", "_pct"};
    struct text words = {0};
    display_printable(&words, name);
    for (size_t i = 0; i < COUNT(unit_endings) && *unit; i++) {
        text_truncate(&words, text_ends_with(name, unit_endings[i])
                                  ? words.length - strlen(unit_endings[i])
                                  : words.length);
    }
    char *middle = NULL;
    for (char *at = words.data; (at = strchr(at, '_'));) {
        long off = labs(2 * (at - words.data) - (long)words.length);
        middle =
            !middle || off < labs(2 * (middle - words.data) - (long)words.length) ? at : middle;
        *at = ' ';
    }
    if (middle && words.length > 8) {
        *middle = '\n';
    }
    return text_take(&words);
}

static void fill_heading(struct sheet_column *column, bool in_words) {
    struct text plain = {0};
    display_printable(&plain, column->name);
    char *heading = !in_words || column->display.heading == column->name ? mem_strdup(plain.data)
                    : column->display.heading
                        ? mem_strdup(column->display.heading)
                        : heading_from_name(column->name, column->display.unit);
    const char *second = strchr(heading, '\n');
    column->heading[0] = mem_strndup(heading, second ? (size_t)(second - heading) : 0);
    column->heading[1] = mem_strdup(second ? second + 1 : heading);
    column->heading[2] = mem_strdup(in_words ? column->display.unit : "");
    for (size_t line = 0; line < SHEET_HEADING_LINES; line++) {
        size_t width = display_width(column->heading[line]);
        column->width = width > column->width ? width : column->width;
    }
    free(heading);
    text_free(&plain);
}

static bool is_constant(const struct sheet_column *column) {
    for (size_t row = 1; row < column->cells.count; row++) {
        if (!text_equal(column->cells.items[row], column->cells.items[0])) {
            return false;
        }
    }
    return true;
}

void sheet_add_label(struct text *out, const struct sheet_column *column, size_t row) {
    const char *cell = column->cells.items[row];
    if (*cell) {
        bool explains_itself = text_in(column->name, "variant model");
        const char *word = text_equal(column->name, "setup") ? "set-up" : column->name;
        text_addf(out, "%s%s%s%s", out->length ? "\t" : "", explains_itself ? "" : word,
                  explains_itself ? "" : " ", cell);
    }
}

/* `out` ends with the variant. Settings that all rows share tell none apart, so a few will do. */
static void shorten_variant(struct text *out, const char *variant) {
    enum { MOST_SHOWN = 80 };
    struct strings pairs = variant_pairs(variant);
    size_t length = 0;
    size_t shown = 0;
    for (; shown < pairs.count && length + strlen(pairs.items[shown]) <= MOST_SHOWN; shown++) {
        length += strlen(pairs.items[shown]) + 1;
    }
    if (shown < pairs.count) {
        text_truncate(out, out->length - strlen(variant) + length);
        text_addf(out, "(%zu more in the column variant)", pairs.count - shown);
    }
    strings_free(&pairs);
}

static size_t place_of(const struct sheet_column *column) {
    return column->display.role == DISPLAY_LABEL ? column->label_place
           : column->display.prose               ? SIZE_MAX
                                                 : PLACE_OF_OTHERS + 1 + column->display.rank;
}

/* Aggregated runs divide both kinds of token by all GPUs. A figure by role then repeats its twin by
 * cluster, or takes that one's heading. */
static void name_denominators(struct sheet_column *column, const struct rows *rows) {
    for (size_t row = 0; row < rows_count(rows); row++) {
        if (rows_number(rows, row, "decode_gpus") > 0) {
            return;
        }
    }
    const char *twin = text_starts_with(column->name, "output") ? "output_tput_per_cluster_gpu"
                                                                : "input_tput_per_cluster_gpu";
    column->display = display_of(twin);
    column->display.role =
        rows_find(rows, twin) < rows->names.count ? DISPLAY_HIDDEN : DISPLAY_FIGURE;
}

static void free_column(struct sheet_column *column) {
    strings_free(&column->cells);
    for (size_t line = 0; line < SHEET_HEADING_LINES; line++) {
        free(column->heading[line]);
    }
}

/* On one GPU, a figure per GPU only repeats the figure. */
static bool repeats_total(const struct rows *rows, const char *name) {
    bool repeats =
        text_ends_with(name, "_gpu") && rows_find(rows, "output_throughput") < rows->names.count;
    for (size_t row = 0; repeats && row < rows_count(rows); row++) {
        repeats = !(rows_number(rows, row, "gpus") > 1);
    }
    return repeats && rows_find(rows, "total_throughput") < rows->names.count;
}

static void mark_essentials(struct sheet *sheet) {
    size_t first_result = display_of("output_throughput").rank;
    for (size_t row = 0; row < sheet->rows; row++) {
        for (size_t i = 0; i < sheet->count; i++) {
            struct sheet_column *column = &sheet->items[i];
            if (column->display.role == DISPLAY_FIGURE && *column->cells.items[row]) {
                column->essential = true;
                if (column->display.rank >= first_result) {
                    break;
                }
            }
        }
    }
}

/* A column that the user asked for shows its own value, whatever else is or isn't there. */
static void keep_as_chosen(struct sheet_column *column, const struct rows *rows) {
    struct display *display = &column->display;
    if (display->rounding == AS_RANGE) {
        *display = (struct display){.unit = display_of("output_throughput").unit};
    } else if (display->rounding == UNLESS_ZERO) {
        display->rounding = TO_DIGITS;
    } else if (display->rounding == AS_LOAD && rows_find(rows, "x_name") == rows->names.count) {
        display->rounding = EXACT;
    }
}

struct sheet sheet_make(const struct rows *rows, enum table_style style,
                        const struct display *displays) {
    bool tidy = style == TABLE_TIDY;
    struct sheet sheet = {.rows = rows_count(rows)};
    for (size_t index = 0; index < rows->names.count; index++) {
        struct sheet_column column = {.name = rows->names.items[index],
                                      .display = displays ? displays[index]
                                                          : display_of(rows->names.items[index]),
                                      .label_place = label_place(rows, rows->names.items[index]),
                                      .shown = true};
        if (tidy && column.display.role == DISPLAY_LABEL) {
            column.display.role = label_role(rows, index);
            column.display.rank = text_equal(column.name, "workload") ? 0 : column.display.rank;
        }
        if (tidy && text_in(column.name, "output_tput_per_gpu input_tput_per_gpu")) {
            name_denominators(&column, rows);
        }
        if (tidy && (column.display.role == DISPLAY_HIDDEN || repeats_total(rows, column.name))) {
            continue;
        }
        if (style == TABLE_CHOSEN && !displays) {
            keep_as_chosen(&column, rows);
        }
        fill_cells(&column, rows, index, style);
        bool empty = !column.width;
        fill_heading(&column, style != TABLE_PLAIN);
        bool lifts = (column.display.role == DISPLAY_LABEL && !column.display.stays) ||
                     text_equal(column.name, "seed");
        if (tidy && sheet.rows && (empty || (lifts && is_constant(&column)))) {
            sheet_add_label(&sheet.constants, &column, 0);
            if (text_equal(column.name, "variant")) {
                shorten_variant(&sheet.constants, column.cells.items[0]);
            }
            free_column(&column);
            continue;
        }
        size_t place = sheet.count;
        (void)LIST_PUSH(&sheet);
        for (; tidy && place && place_of(&sheet.items[place - 1]) > place_of(&column); place--) {
            sheet.items[place] = sheet.items[place - 1];
        }
        sheet.items[place] = column;
    }
    mark_essentials(&sheet);
    return sheet;
}

void sheet_free(struct sheet *sheet) {
    for (size_t i = 0; i < sheet->count; i++) {
        free_column(&sheet->items[i]);
    }
    free(sheet->items);
    text_free(&sheet->constants);
}
