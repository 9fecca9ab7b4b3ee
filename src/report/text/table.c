#include "report/text/table.h"

#include "base/mem.h"
#include "report/text/sheet.h"

#include <string.h>

enum { GAP = 2, LEAST_PROSE = 16, LEAST_DETAIL = 30, ROWS_PER_HEADER = 60 };

/* A flat table has to have room for this many figures beside its labels, unless they are narrow. */
enum { LEAST_FIGURES = 9, NARROW_LABELS = 12 };

struct layout {
    struct text *out;
    struct sheet sheet;
    size_t width;
    bool grouped;
};

/* Fills lines with the tab-separated phrases, and breaks a phrase only if it is too long for one.
 */
static void write_phrases(struct layout *layout, const char *phrases, const char *indent) {
    struct strings list = strings_split(phrases, '\t');
    size_t used = 0;
    for (size_t i = 0; i < list.count; i++) {
        const char *rest = list.items[i];
        if (used && used + 3 + display_width(rest) <= layout->width) {
            text_add(layout->out, " · ");
            used += 3;
        } else if (used) {
            text_addf(layout->out, "\n%s", indent);
            used = strlen(indent);
        }
        for (size_t length; rest[length = display_fit(rest, layout->width - used)];
             used = strlen(indent)) {
            text_addf(layout->out, "%.*s\n%s", (int)length, rest, indent);
            rest += length + strspn(rest + length, " ");
        }
        text_add(layout->out, rest);
        used += display_width(rest);
    }
    text_add_char(layout->out, '\n');
    strings_free(&list);
}

/* One row, over as many lines as its wrapped cells need. `cells` has an entry for each column. */
static void write_line(struct layout *layout, const char **cells) {
    for (bool more = true; more;) {
        more = false;
        size_t start = layout->out->length;
        text_add(layout->out, layout->grouped ? "  " : "");
        for (size_t i = 0; i < layout->sheet.count; i++) {
            const struct sheet_column *column = &layout->sheet.items[i];
            if (column->shown) {
                char *piece = mem_strndup(cells[i], display_fit(cells[i], column->width));
                size_t taken = display_width(piece);
                int spare = (int)(taken < column->width ? column->width - taken : 0);
                text_addf(layout->out, "%*s%s%*s", column->numeric ? spare : 0, "", piece,
                          GAP + (column->numeric ? 0 : spare), "");
                cells[i] += strlen(piece);
                cells[i] += strspn(cells[i], " ");
                more = more || *cells[i];
                free(piece);
            }
        }
        while (layout->out->length > start && layout->out->data[layout->out->length - 1] == ' ') {
            text_truncate(layout->out, layout->out->length - 1);
        }
        text_add_char(layout->out, '\n');
    }
}

static size_t total_width(const struct layout *layout) {
    size_t total = layout->grouped ? 2 : 0;
    for (size_t i = 0; i < layout->sheet.count; i++) {
        total += layout->sheet.items[i].shown ? layout->sheet.items[i].width + GAP : 0;
    }
    return total > GAP ? total - GAP : 0;
}

static void write_header(struct layout *layout, const char **cells) {
    for (size_t line = 0; line < SHEET_HEADING_LINES; line++) {
        bool any = false;
        for (size_t i = 0; i < layout->sheet.count; i++) {
            cells[i] = layout->sheet.items[i].heading[line];
            any = any || (*cells[i] && layout->sheet.items[i].shown);
        }
        if (any) {
            write_line(layout, cells);
        }
    }
    for (size_t i = total_width(layout); i; i--) {
        text_add(layout->out, "─");
    }
    text_add_char(layout->out, '\n');
}

/* The long labels that name a section, or all the others. */
static char *labels_of(const struct sheet *sheet, size_t row, bool of_section) {
    struct text labels = {0};
    for (size_t i = 0; i < sheet->count; i++) {
        if (sheet->items[i].display.role == DISPLAY_LABEL &&
            (sheet->items[i].label_place <= PLACE_OF_CONTEST) == of_section) {
            sheet_add_label(&labels, &sheet->items[i], row);
        }
    }
    return text_take(&labels);
}

struct place {
    char *section;
    char *curve;
    size_t lines; /* since the header, roughly */
};

/* Writes the labels that change at this row. */
static void write_group(struct layout *layout, size_t row, struct place *place,
                        const char **cells) {
    struct place next = {labels_of(&layout->sheet, row, true),
                         labels_of(&layout->sheet, row, false), place->lines + 1};
    bool new_section = !text_equal(next.section, place->section);
    if (new_section || !text_equal(next.curve, place->curve)) {
        text_add(layout->out, row ? "\n" : "");
        next.lines += 2;
        if (next.lines > ROWS_PER_HEADER) {
            write_header(layout, cells);
            next.lines = 0;
        }
        if (new_section && *next.section) {
            char *title = text_format("▌%s", next.section);
            write_phrases(layout, title, " ");
            free(title);
        }
        if (*next.curve) {
            write_phrases(layout, next.curve, "");
        }
    }
    free(place->section);
    free(place->curve);
    *place = next;
}

static void write_body(struct layout *layout) {
    const char **cells = mem_zeroed(layout->sheet.count, sizeof(char *));
    struct place place = {0};
    write_header(layout, cells);
    for (size_t row = 0; row < layout->sheet.rows; row++) {
        if (layout->grouped) {
            write_group(layout, row, &place, cells);
        }
        for (size_t i = 0; i < layout->sheet.count; i++) {
            cells[i] = layout->sheet.items[i].cells.items[row];
        }
        write_line(layout, cells);
    }
    free(place.section);
    free(place.curve);
    free(cells);
}

static size_t least_width(const struct sheet_column *column) {
    size_t least = text_in(column->name, "detail description") ? LEAST_DETAIL : LEAST_PROSE;
    return column->display.prose && column->width > least ? least : column->width;
}

/* Shows the figures that fit, in the order of their rank, after making room for prose and for the
 * `essentials`. Returns how many figures that is, or 0 if even those are too wide. */
static size_t choose_columns(struct layout *layout, bool essentials, size_t *left_out) {
    struct sheet *sheet = &layout->sheet;
    size_t used = layout->grouped ? 2 : 0;
    size_t figures = 0;
    *left_out = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        struct sheet_column *column = &sheet->items[i];
        column->shown = column->display.role == DISPLAY_LABEL
                            ? !layout->grouped
                            : column->display.prose || (column->essential && essentials);
        figures +=
            column->shown && column->display.role == DISPLAY_FIGURE && !column->display.prose;
        used += column->shown ? least_width(column) + GAP : 0;
    }
    for (size_t i = 0; i < sheet->count; i++) {
        struct sheet_column *column = &sheet->items[i];
        if (column->display.role == DISPLAY_FIGURE && !column->shown) {
            column->shown = !*left_out && used + column->width <= layout->width;
            used += column->shown ? column->width + GAP : 0;
            ++*(column->shown ? &figures : left_out);
        }
    }
    return used <= layout->width + GAP ? figures : 0;
}

static void narrow_prose(struct layout *layout) {
    for (size_t i = 0; i < layout->sheet.count; i++) {
        struct sheet_column *column = &layout->sheet.items[i];
        size_t total = total_width(layout);
        if (column->shown && column->display.prose && total > layout->width) {
            size_t excess = total - layout->width;
            column->width =
                column->width > excess + LEAST_PROSE / 2 ? column->width - excess : LEAST_PROSE / 2;
        }
    }
}

static void write_tidy(struct layout *layout) {
    size_t left_out;
    size_t figures = choose_columns(layout, true, &left_out);
    size_t label_width = 0;
    for (size_t i = 0; i < layout->sheet.count; i++) {
        const struct sheet_column *column = &layout->sheet.items[i];
        label_width += column->display.role == DISPLAY_LABEL ? column->width : 0;
    }
    if (figures ? label_width > NARROW_LABELS && left_out && figures < LEAST_FIGURES
                : label_width > 0) {
        layout->grouped = true;
        figures = choose_columns(layout, true, &left_out);
    }
    if (!figures) {
        choose_columns(layout, false, &left_out);
    }
    narrow_prose(layout);
    if (layout->sheet.constants.length) {
        write_phrases(layout, layout->sheet.constants.data, "");
        text_add_char(layout->out, '\n');
    }
    write_body(layout);
    if (left_out) {
        char *note =
            text_format("%zu more column%s: widen the window, or use --columns or --format csv",
                        left_out, left_out == 1 ? "" : "s");
        text_add_char(layout->out, '\n');
        write_phrases(layout, note, "");
        free(note);
    }
}

/* The labels that a table was given, as a pivot is, stand at the left of every panel. */
static void write_panels(struct layout *layout, bool repeat_labels) {
    struct sheet *sheet = &layout->sheet;
    size_t labels = 0;
    size_t label_width = 0;
    while (repeat_labels && labels + 1 < sheet->count &&
           sheet->items[labels].display.role == DISPLAY_LABEL) {
        label_width += sheet->items[labels++].width + GAP;
    }
    if (label_width + LEAST_PROSE > layout->width) {
        labels = label_width = 0;
    }
    for (size_t first = labels, next; first < sheet->count; first = next) {
        for (size_t i = 0; i < sheet->count; i++) {
            sheet->items[i].shown = i < labels;
        }
        size_t used = label_width;
        for (next = first; next < sheet->count; next++) {
            struct sheet_column *column = &sheet->items[next];
            size_t room = layout->width > used ? layout->width - used : 0;
            if (column->width > room && next > first && (column->numeric || room < LEAST_DETAIL)) {
                break;
            }
            column->width = column->width < room ? column->width : room;
            column->shown = true;
            used += column->width + GAP;
        }
        text_add(layout->out, first > labels ? "\n" : "");
        write_body(layout);
    }
}

void table_write(struct text *out, const struct rows *rows, const struct presentation *how) {
    struct layout layout = {
        .out = out, .sheet = sheet_make(rows, how->style, how->displays), .width = how->width};
    if (how->style != TABLE_TIDY) {
        write_panels(&layout, how->displays);
    } else if (layout.sheet.rows) {
        write_tidy(&layout);
    }
    sheet_free(&layout.sheet);
}
