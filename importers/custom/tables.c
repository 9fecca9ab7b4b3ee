/* Sheets from CSV, TSV and Markdown. A table may have a title above it, stand below another, or lie
 * on its side, with a row for each metric. */
#include "base/redact.h"
#include "importers/custom/steps.h"

enum { FIRST_ROWS = 50, MOST_METRIC_ROWS = 300, MOST_RUN_COLUMNS = 100 };

struct table {
    struct sheets *sheets;
    struct reading *reading;
    const struct mapping *mapping;
    struct csv csv;
    bool is_markdown;
    char *heading;
    bool has_new_heading; /* since the last row */
    char *worksheet;      /* its name and a space; NULL outside a workbook */
    char *held_heading;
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

static size_t filled_cells(const struct csv *csv) {
    size_t filled = 0;
    for (size_t i = 0; i < csv->cells.count; i++) {
        filled += !cell_is_empty(cell_at(csv, csv->cells.items[i]));
    }
    return filled;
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
    size_t bindings = table->mapping ? table->mapping->bindings.count : 0;
    for (size_t i = 0; i < csv->cells.count && i < MOST_FIELDS && !names_result; i++) {
        struct meaning meaning = meaning_of(csv->cells.items[i]);
        names_result = table->sheets->count == 0 && table->reading->takes_any_table
                           ? true
                           : name_shows_result(csv->cells.items[i], &meaning);
        for (size_t j = 0; j < bindings; j++) {
            names_result |= binding_names(&table->mapping->bindings.items[j], csv->cells.items[i]);
        }
    }
    return (names_result && filled_cells(csv) > 1) ||
           names_long_table(csv->cells.items, csv->cells.count);
}

static bool repeats_header(const struct table *table) {
    const struct sheet *sheet = table->sheet;
    bool same = sheet && sheet->fields.count == table->csv.cells.count;
    for (size_t i = 0; same && i < sheet->fields.count; i++) {
        same = text_equal(sheet->fields.items[i].name, table->csv.cells.items[i]);
    }
    return same;
}

/* Counting is far quicker than loading. */
static bool has_too_many_cells(const struct table *table) {
    struct input input;
    if (table->csv.input->finished || table->worksheet ||
        !input_open(&input, table->reading->path, table->reading->limit, &(struct error){0})) {
        return false;
    }
    size_t cells = 0;
    char separator = table->csv.separator;
    do {
        for (const char *at = input.data; at < input.data + input.end; at++) {
            cells += (at[1] == separator || at[1] == '\n') && *at >= '0' && *at <= '9';
        }
        input.start = input.end;
    } while (cells <= MOST_SHEET_CELLS && input_more(&input));
    input_close(&input);
    return cells > MOST_SHEET_CELLS;
}

static void start_sheet(struct table *table) {
    table->sheets->is_full |= !table->sheets->count && has_too_many_cells(table);
    table->sheet = sheets_add(table->sheets, table->heading);
    for (size_t i = 0; i < table->csv.cells.count && i < MOST_FIELDS; i++) {
        const char *name = table->csv.cells.items[i];
        struct meaning meaning = meaning_of(name);
        /* pandas writes its index under no name. */
        meaning.sense = !*name || text_starts_with(name, "Unnamed:") ? AS_REMARK : meaning.sense;
        sheet_add_field(table->sheet, name)->meaning = meaning;
    }
}

/* Takes the row as a second line of the header, if it holds units and statistics alone. A name that
 * is blank above one of those was merged with the name to its left. */
static bool extend_header(struct table *table) {
    const struct csv *csv = &table->csv;
    struct sheet *sheet = table->sheet;
    size_t parts = 0;
    for (size_t i = 0; i < csv->cells.count && !sheet->rows.count; i++) {
        struct wording wording = wording_of(csv->cells.items[i]);
        parts += !(wording.words & ~(W_TOKENS | W_REQUESTS | W_PER_SECOND | W_PER_TOKEN)) &&
                 (wording.to_ms > 0 || wording.seconds > 0 || wording.statistic != NO_STATISTIC);
    }
    char *above = mem_strdup("");
    for (size_t i = 0; parts && i < sheet->fields.count; i++) {
        struct field *field = &sheet->fields.items[i];
        if (*field->name) {
            free(above);
            above = mem_strdup(field->name);
        }
        char *name = text_format("%s %s", above, csv_cell(csv, i));
        if (*csv_cell(csv, i)) {
            field->meaning = meaning_of(name);
        }
        if (wording_of(csv_cell(csv, i)).statistic != NO_STATISTIC ||
            (!*field->name && *csv_cell(csv, i))) {
            free(field->name);
            field->name = mem_strdup(text_trim(name));
        }
        free(name);
    }
    free(above);
    return parts;
}

/* Merged cells are saved as one value with blanks below it, in a table's first columns. A blank may
 * also mean "none", and stays if rows differ in nothing else. */
static void fill_merged_cells(struct sheet *sheet) {
    EACH_FIELD (field, sheet) {
        enum sense sense = field->meaning.sense;
        if (!sense_is_label(sense) && sense != AS_SETTING && sense != AS_UNKNOWN && *field->name) {
            break;
        }
        struct field filled = {.name = field->name};
        size_t blanks = 0;
        for (size_t row = 0; row < sheet->rows.count && *field->name; row++) {
            bool is_merged = row && cell_is_empty(field_cell(field, row)) &&
                             !sheet->rows.items[row].is_filled_left;
            struct datum cell = field_cell(is_merged ? &filled : field, row - is_merged);
            *LIST_PUSH(&filled.cells) = cell;
            sheet->rows.items[row].is_filled_left |= !is_merged;
            blanks += is_merged;
        }
        uint64_t *groups = blanks ? groups_by_labels(sheet) : NULL;
        if (groups && field_tells_apart(field)) {
            groups_join(sheet, groups, field);
        }
        bool fills = groups && (sense == AS_MODEL || groups_count(sheet, groups, &filled) >=
                                                         groups_count(sheet, groups, field));
        free(fills ? field->cells.items : filled.cells.items);
        field->cells = fills ? filled.cells : field->cells;
        free(groups);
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
    /* In a workbook, no cell can slip, so one beside the table is a remark. */
    while (count > sheet->fields.count && (table->worksheet || !*csv->cells.items[count - 1])) {
        count--;
    }
    if (count > sheet->fields.count || (!csv->whole && count < sheet->fields.count)) {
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
        struct field *field = sheet_named(sheet, text_trim(name));
        if (!row && !sense_is_label(field->meaning.sense) && !meaning_is_result(&field->meaning)) {
            field_settle(field, AS_REMARK);
        }
        key_add_text(&sheet->rows.items[sheet->rows.count - 1].key, held_cell(table, row, column));
        sheet_put(table->sheets, sheet, field, cell_at(&table->csv, held_cell(table, row, column)));
        free(name);
    }
}

/* Its columns are the statistics of one run, or each a run. */
static void add_sideways(struct table *table, size_t first) {
    struct sheet *sheet = sheets_add(table->sheets, table->held_heading);
    const struct strings *header = &table->held.items[0];
    struct meaning corner = meaning_of(header->items[first]);
    bool has_header = !sense_is_label(corner.sense) && !meaning_is_result(&corner) &&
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
    if (table->sheet) {
        fill_merged_cells(table->sheet);
    }
    table->sheet = NULL;
}

/* A row of words after a title starts another table, and one that is wider than the row of words
 * before it is the true header. */
static void hold_row(struct table *table) {
    const struct csv *csv = &table->csv;
    struct meaning first = meaning_of(csv_cell(csv, table->is_markdown));
    bool is_head = !table->is_markdown && !csv_has_number(csv) && !meaning_is_result(&first) &&
                   !sense_is_label(first.sense);
    size_t above = 0;
    for (size_t i = 0; table->held.count == 1 && i < table->held.items[0].count; i++) {
        above += *held_cell(table, 0, i) != '\0';
    }
    if (is_head && (table->has_new_heading || csv->line > table->last_line + 1 ||
                    (above && above < filled_cells(csv)))) {
        end_table(table);
    }
    if (!table->held.count) {
        free(table->held_heading);
        table->held_heading = mem_strdup(table->heading);
    }
    if (table->held.count < MOST_METRIC_ROWS && csv->cells.count > 1) {
        struct strings *cells = LIST_PUSH(&table->held);
        for (size_t i = 0; i < csv->cells.count && i < MOST_RUN_COLUMNS; i++) {
            strings_add(cells, csv->cells.items[i]);
        }
    }
}

static void take_heading(struct table *table, const char *text) {
    char *safe = redact_title(text);
    char *closed = text_format("%s%s:", table->worksheet ? table->worksheet : "", safe);
    free(table->heading);
    table->heading = csv_name(closed, NULL);
    table->has_new_heading = true;
    free(closed);
    free(safe);
}

/* False for a line of a Markdown page that is no row of figures. */
static bool is_markdown_row(struct table *table) {
    struct csv *csv = &table->csv;
    const char *first = csv->cells.items[0];
    if (*first || csv->line > table->last_line + 1) {
        end_table(table);
    }
    if (*first == '#') {
        take_heading(table, first);
    }
    drop_emphasis(csv);
    const char *second = csv_cell(csv, 1);
    return !*first && !(strstr(second, "--") && !second[strspn(second, ":- ")]);
}

/* False for a title, a comment, or the start of a worksheet. */
static bool is_csv_row(struct table *table) {
    const struct csv *csv = &table->csv;
    const char *first = csv->cells.items[0];
    if (*first == CSV_WORKSHEET) {
        end_table(table);
        free(table->worksheet);
        table->worksheet = NULL;
        take_heading(table, first + 1);
        table->worksheet = text_format("%s ", table->heading);
        return false;
    }
    bool is_alone = *first && isnan(cell_at(csv, first).number) && csv->whole;
    for (size_t i = 1; i < csv->cells.count && is_alone; i++) {
        is_alone = !*csv->cells.items[i];
    }
    /* Within a table, a label with no figures beside it is a row. */
    bool is_title =
        is_alone && (!table->sheet || csv->line > table->last_line + 1 || csv->cells.count == 1 ||
                     field_has_numbers(table->sheet->fields.items));
    if (is_title && (*first != '#' || !table->sheet)) {
        take_heading(table, first);
    }
    return !is_title;
}

/* The rows below a title are a table of their own, under the same header. */
static void go_on_below_title(struct table *table) {
    const struct sheet *above = table->sheet;
    end_table(table);
    table->sheet = sheets_add(table->sheets, table->heading);
    EACH_FIELD (field, above) {
        sheet_add_field(table->sheet, field->name)->meaning = field->meaning;
    }
}

static void take_row(struct table *table) {
    const struct csv *csv = &table->csv;
    bool has_number = csv_has_number(csv);
    bool in_markdown_table = table->is_markdown && (table->sheet || table->held.count);
    if (table->sheet && table->has_new_heading && table->sheet->rows.count) {
        go_on_below_title(table);
    }
    if (repeats_header(table) || (table->sheet && !has_number && extend_header(table))) {
        return;
    }
    if (!in_markdown_table && (!table->sheet || !has_number) && is_header(table)) {
        end_table(table);
        start_sheet(table);
    } else if (!table->sheet) {
        hold_row(table);
    } else if (text_in(csv_cell(csv, table->is_markdown),
                       "total totals sum average avg mean median")) {
        table->reading->rows[ROW_RESTATES]++;
    } else if (*csv->cells.items[0] != '#' && (has_number || filled_cells(csv) > 1)) {
        add_row(table);
    }
}

void sheets_from_tables(struct sheets *sheets, struct reading *reading, struct input *input) {
    struct table table = {sheets, reading, reading->mapping,
                          .is_markdown = name_is_markdown(reading->path),
                          .heading = mem_strdup("")};
    struct csv *csv = &table.csv;
    csv_start_with(csv, input, table.is_markdown ? "|" : NULL);
    table.is_markdown = csv->separator == '|' && (table.is_markdown || *input->data == '|');
    while (!sheets->is_full && csv_next(csv) &&
           (sheets->count || table.sheet || table.is_markdown || table.worksheet ||
            csv->line < FIRST_ROWS + (long)table.held.count)) {
        reading->line = csv->line;
        if (table.is_markdown ? is_markdown_row(&table) : is_csv_row(&table)) {
            take_row(&table);
            table.has_new_heading = false;
        }
        if (sheets->count > MOST_SHEETS) {
            READING_FAIL(reading, "the file has more than the limit of %d tables", MOST_SHEETS);
            break;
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
    free(table.worksheet);
    free(table.heading);
    free(table.held_heading);
    csv_free(csv);
}
