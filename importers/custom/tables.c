/* Sheets from CSV, TSV and Markdown. A table may have a title above it, stand below another, or lie
 * on its side, with a row for each metric. */
#include "importers/custom/steps.h"

enum { FIRST_ROWS = 50, MOST_METRIC_ROWS = 300, MOST_RUN_COLUMNS = 100 };

struct table {
    struct sheets *sheets;
    struct reading *reading;
    const struct mapping *mapping;
    struct csv csv;
    bool is_markdown;
    char *heading;
    struct sheet *sheet; /* NULL outside a table that is read */
    long last_line;
    struct {
        struct strings *items; /* rows since the last table, which may be one on its side */
        size_t count;
        size_t capacity;
    } held;
};

static void drop_emphasis(struct csv *csv) {
    for (size_t i = 0; i < csv->cells.count; i++) {
        char *cell = csv->cells.items[i] + strspn(csv->cells.items[i], "*`~");
        char *end = cell + strlen(cell);
        while (end > cell && strchr("*`", end[-1])) {
            *--end = '\0';
        }
        csv->cells.items[i] = cell;
    }
}

static struct datum cell_at(const struct csv *csv, const char *text) {
    const char *rest = "";
    double number = csv_number(csv, text, &rest);
    return cell_of_text(text, number, rest);
}

static bool is_header(const struct table *table) {
    const struct csv *csv = &table->csv;
    bool names_result = false;
    for (size_t i = 0; i < csv->cells.count && i < MOST_FIELDS; i++) {
        if (*csv->cells.items[i] && !isnan(cell_at(csv, csv->cells.items[i]).number)) {
            return false;
        }
    }
    /* Beside a metric's name in the first column, "n/a" or nothing is a value. */
    size_t filled = 0;
    for (size_t i = 0; i < csv->cells.count && i < MOST_FIELDS; i++) {
        filled += !cell_is_empty(cell_at(csv, csv->cells.items[i]));
    }
    size_t bindings = table->mapping ? table->mapping->bindings.count : 0;
    for (size_t i = 0; i < csv->cells.count && i < MOST_FIELDS && !names_result; i++) {
        struct meaning meaning = meaning_of(csv->cells.items[i]);
        names_result = table->sheets->count == 0 && table->reading->takes_any_table
                           ? true
                           : meaning_is_result(&meaning);
        for (size_t j = 0; j < bindings; j++) {
            names_result |= binding_names(&table->mapping->bindings.items[j], csv->cells.items[i]);
        }
    }
    return names_result && filled > 1;
}

static bool repeats_header(const struct table *table) {
    const struct sheet *sheet = table->sheet;
    bool same = sheet && sheet->fields.count == table->csv.cells.count;
    for (size_t i = 0; same && i < sheet->fields.count; i++) {
        same = text_equal(sheet->fields.items[i].name, table->csv.cells.items[i]);
    }
    return same;
}

static void start_sheet(struct table *table) {
    table->sheet = sheets_add(table->sheets, table->heading ? table->heading : "");
    for (size_t i = 0; i < table->csv.cells.count && i < MOST_FIELDS; i++) {
        const char *name = table->csv.cells.items[i];
        struct meaning meaning = meaning_of(name);
        /* pandas writes its index under no name. */
        meaning.sense = !*name || text_starts_with(name, "Unnamed:") ? IS_EXTRA : meaning.sense;
        sheet_add_field(table->sheet, name)->meaning = meaning;
    }
}

/* The file ends in digits, where every number above them goes on with decimals. */
static bool ends_inside(const struct field *field, const char *cell) {
    bool cut = field->cells.count && *cell && !cell[strspn(cell, "0123456789")];
    for (size_t i = 0; cut && i < field->cells.count; i++) {
        const char *text = field->cells.items[i].text;
        cut = !text || strpbrk(text, ".,");
    }
    return cut;
}

static void add_row(struct table *table) {
    const struct csv *csv = &table->csv;
    struct sheet *sheet = table->sheet;
    size_t count = csv->cells.count;
    while (count > sheet->fields.count && !*csv->cells.items[count - 1]) {
        count--;
    }
    if (count > sheet->fields.count ? count < MOST_FIELDS
                                    : !csv->whole && count < sheet->fields.count) {
        READING_FAIL(table->reading, "the row has %zu cells, but the header has %zu", count,
                     sheet->fields.count);
        return;
    }
    if (!csv->whole && count == sheet->fields.count &&
        ends_inside(&sheet->fields.items[count - 1], csv->cells.items[count - 1])) {
        strings_adopt(
            &table->reading->notes,
            text_format("ends inside line %ld, so its last number may be cut, and was left out",
                        csv->line));
        count--;
    }
    struct sheet_row *row = LIST_PUSH(&sheet->rows);
    row->line = csv->line;
    for (size_t i = 0; i < count && i < sheet->fields.count; i++) {
        struct datum cell = cell_at(csv, csv->cells.items[i]);
        if (!cell_is_empty(cell) && *sheet->fields.items[i].name) {
            key_add_text(&row->key, sheet->fields.items[i].name);
            key_add_text(&row->key, isnan(cell.number) ? cell.text : NULL);
            key_add_number(&row->key, cell.number);
        }
        sheet_put(table->sheets, sheet, &sheet->fields.items[i], cell);
    }
}

static const char *held_cell(const struct table *table, size_t row, size_t column) {
    const struct strings *cells = &table->held.items[row];
    return column < cells->count ? cells->items[column] : "";
}

/* Puts a column of the held rows into the sheet's last row. `suffix` is added to each name. */
static void put_column(struct table *table, struct sheet *sheet, size_t first, size_t column,
                       size_t units, const char *suffix) {
    for (size_t row = 0; row < table->held.count && sheet->fields.count < MOST_FIELDS; row++) {
        char *name = text_format("%s %s %s", held_cell(table, row, first), suffix,
                                 units ? held_cell(table, row, units) : "");
        struct field *field = sheet_find(sheet, text_trim(name));
        if (!field) {
            field = sheet_add_field(sheet, text_trim(name));
            field->meaning = meaning_of(field->name);
        }
        field->meaning.sense =
            row || field->meaning.sense == IS_LABEL || meaning_is_result(&field->meaning)
                ? field->meaning.sense
                : IS_EXTRA;
        key_add_text(&sheet->rows.items[sheet->rows.count - 1].key, held_cell(table, row, column));
        sheet_put(table->sheets, sheet, field, cell_at(&table->csv, held_cell(table, row, column)));
        free(name);
    }
}

/* Its columns are the statistics of one run, or each a run. */
static void add_sideways(struct table *table, size_t first) {
    struct sheet *sheet = sheets_add(table->sheets, table->heading ? table->heading : "");
    const struct strings *header = &table->held.items[0];
    struct meaning corner = meaning_of(header->items[first]);
    bool has_header = corner.sense != IS_LABEL && !meaning_is_result(&corner) &&
                      header->count > first + 1 &&
                      (header->count > first + 2 + first ||
                       isnan(cell_at(&table->csv, header->items[first + 1]).number));
    size_t units = 0;
    for (size_t i = first + 1; i < header->count; i++) {
        units = text_in(header->items[i], "unit units") ? i : units;
    }
    for (size_t i = first + 1; i < header->count && i < MOST_RUN_COLUMNS; i++) {
        struct wording wording = wording_of(header->items[i]);
        bool is_part = has_header && !(wording.words & ~(W_MAX | W_PERCENTILE));
        if (!*header->items[i] || i == units ||
            (has_header && wording.words & (W_NO_RUN | W_INCIDENTAL | W_MEASURED))) {
            continue;
        }
        if (!is_part || !sheet->rows.count) {
            LIST_PUSH(&sheet->rows)->line = table->last_line;
        }
        if (has_header && !is_part) {
            sheet_put_row_name(table->sheets, sheet, header->items[i], header->items[first]);
        }
        put_column(table, sheet, first, i, units,
                   is_part && !text_in(header->items[i], "value") ? header->items[i] : "");
    }
}

static void end_table(struct table *table) {
    size_t first = table->is_markdown;
    size_t metrics = 0;
    for (size_t row = 0; row < table->held.count; row++) {
        struct meaning meaning = meaning_of(held_cell(table, row, first));
        metrics += meaning_is_result(&meaning);
    }
    if (metrics >= 2 && table->held.count < MOST_METRIC_ROWS &&
        table->held.items[0].count > first + 1) {
        add_sideways(table, first);
    }
    while (table->held.count) {
        strings_free(&table->held.items[--table->held.count]);
    }
    table->sheet = NULL;
}

static void hold_row(struct table *table) {
    if (table->held.count < MOST_METRIC_ROWS && table->csv.cells.count > 1) {
        struct strings *cells = LIST_PUSH(&table->held);
        for (size_t i = 0; i < table->csv.cells.count && i < MOST_RUN_COLUMNS; i++) {
            strings_add(cells, table->csv.cells.items[i]);
        }
    }
}

/* False for a line of a Markdown page that is no row of figures. */
static bool is_markdown_row(struct table *table) {
    struct csv *csv = &table->csv;
    const char *first = csv->cells.items[0];
    if (*first || csv->line > table->last_line + 1) {
        end_table(table);
    }
    if (*first == '#') {
        free(table->heading);
        table->heading = csv_name(first, NULL);
    }
    drop_emphasis(csv);
    const char *second = csv_cell(csv, 1);
    return !*first && !(strstr(second, "--") && !second[strspn(second, ":- ")]);
}

static void take_row(struct table *table) {
    const struct csv *csv = &table->csv;
    bool in_markdown_table = table->is_markdown && (table->sheet || table->held.count);
    if (!in_markdown_table && !repeats_header(table) && (!table->sheet || !csv_has_number(csv)) &&
        is_header(table)) {
        end_table(table);
        start_sheet(table);
    } else if (!table->sheet) {
        hold_row(table);
    } else if ((csv_has_number(csv) || table->sheet->rows.count) && !repeats_header(table) &&
               *csv->cells.items[0] != '#' &&
               !text_in(csv_cell(csv, table->is_markdown),
                        "total totals sum average avg mean median")) {
        add_row(table);
    }
}

void sheets_from_tables(struct sheets *sheets, struct reading *reading, struct input *input,
                        const struct mapping *mapping) {
    struct table table = {sheets, reading, mapping, .is_markdown = name_is_markdown(reading->path)};
    struct csv *csv = &table.csv;
    csv_start_with(csv, input, table.is_markdown ? "|" : NULL);
    table.is_markdown = csv->separator == '|' && (table.is_markdown || *input->data == '|');
    while (!sheets->is_full && sheets->count < MOST_SHEETS && csv_next(csv) &&
           (table.sheet || table.is_markdown || csv->line < FIRST_ROWS + (long)table.held.count)) {
        reading->line = csv->line;
        if (!table.is_markdown || is_markdown_row(&table)) {
            take_row(&table);
        }
        table.last_line = csv->line;
    }
    end_table(&table);
    if (sheets->count) {
        reading_note_encoding(reading, csv->foreign_line);
    }
    if (sheets->count && error_is_set(&input->fault)) {
        error_set(&reading->error, csv->line, "%s", input->fault.message);
    }
    free(table.held.items);
    free(table.heading);
    csv_free(csv);
}
