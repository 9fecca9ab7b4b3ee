/* GPU logs as tables: `nvidia-smi --query-gpu` with or without header and units, `nvidia-smi dmon`,
 * amd-smi, rocm-smi and `dcgmi dmon`. Headers may repeat, and other lines may come between. */
#include "base/files.h"
#include "importers/telemetry/gpu_layout.h"

#include <string.h>

struct table {
    struct reading *reading;
    struct csv *csv;
    struct gpu_layout layout;
    enum date_order order;
    struct strings undated; /* for each sample, a date that could be either way round, or NULL */
    bool had_last_unit;
    long first_odd_line;
    size_t odd_lines;
    bool noted_value;
};

/* dmon's header is "# gpu pwr gtemp ...", with spaces between the columns. */
static bool spaced_header(const struct csv *csv, struct gpu_layout *layout) {
    const char *line = csv_cell(csv, 0);
    if (*line != '#' || (csv->cells.count > 1 && csv->separator != ' ' && csv->separator != '\t')) {
        return false;
    }
    struct strings names = {0};
    for (size_t i = 0; i < csv->cells.count; i++) {
        for (const char *at = csv->cells.items[i]; *(at += strspn(at, "# "));
             at += strcspn(at, " ")) {
            strings_adopt(&names, mem_strndup(at, strcspn(at, " ")));
        }
    }
    bool found =
        gpu_layout_from_names(layout, names.items, names.count, false) && layout->places[GPU_INDEX];
    strings_free(&names);
    return found;
}

static bool read_header(struct table *table) {
    if (spaced_header(table->csv, &table->layout)) {
        table->csv->separator = ' ';
        return true;
    }
    return gpu_layout_from_names(&table->layout, table->csv->cells.items, table->csv->cells.count,
                                 false);
}

/* A row of numbers after nvidia-smi's kind of timestamp, or in a file named like a GPU log. */
static bool looks_like_samples(const struct reading *reading, const struct csv *csv) {
    const char *first = csv_cell(csv, 0);
    bool named =
        strcasestr(path_name(reading->path), "gpu") || strcasestr(path_name(reading->path), "smi");
    bool stamped = strspn(first, "0123456789") == 4 && first[4] == '/' && strchr(first, ':');
    const char *unit;
    return csv->cells.count > 1 &&
           (stamped || (named && csv->line == 1 && strchr("0123456789", *first))) &&
           !isnan(csv_number(csv, csv_cell(csv, 1), &unit));
}

static bool recognize_row(const struct reading *reading, const struct csv *csv) {
    struct gpu_layout layout;
    size_t unread;
    return spaced_header(csv, &layout) ||
           gpu_layout_from_names(&layout, csv->cells.items, csv->cells.count, false) ||
           (gpu_layout_from_row(&layout, csv, &unread) &&
            (layout.places[GPU_TIME] || csv->line == 1)) ||
           looks_like_samples(reading, csv);
}

static bool lay_out_without_header(struct table *table) {
    struct reading *reading = table->reading;
    size_t width = table->csv->cells.count;
    struct strings names = strings_split(reading->gpu_columns ? reading->gpu_columns : "", ',');
    size_t unread = 0;
    bool known =
        (names.count == width && gpu_layout_from_names(&table->layout, names.items, width, true)) ||
        gpu_layout_from_row(&table->layout, table->csv, &unread);
    if (!known && reading->gpu_columns) {
        strings_adopt(&reading->notes,
                      text_format("has no header and %zu columns, but --gpu-columns names %zu",
                                  width, names.count));
    } else if (!known) {
        strings_adopt(
            &reading->notes,
            text_format(
                "has no header, and its %zu columns are no known layout; name them with --gpu-columns",
                width));
    } else if (unread) {
        strings_adopt(
            &reading->notes,
            text_format(
                "has no header, and %zu of its columns can't be told by their units; name them with --gpu-columns",
                unread));
    }
    strings_free(&names);
    reading->undecoded = !known;
    return known;
}

static const char *cell_of(const struct table *table, int column) {
    size_t place = table->layout.places[column];
    return place ? csv_cell(table->csv, place - 1) : "";
}

static double read_measurement(struct table *table, enum gpu_field field) {
    static const double highest[GPU_FIELD_COUNT] = {
        [GPU_INDEX] = 1e6,  [GPU_TEMPERATURE_C] = 200,   [GPU_POWER_W] = 1e5,
        [GPU_SM_MHZ] = 1e5, [GPU_UTILIZATION_PCT] = 100, [GPU_MEMORY_MIB] = 1e9};
    const char *cell = cell_of(table, (int)field);
    cell += field == GPU_INDEX && text_starts_with(cell, "card") ? 4 : 0;
    const char *unit = "";
    double number = csv_number(table->csv, cell, &unit);
    number *= gpu_unit_scale(field, *unit ? unit : table->layout.units[field]);
    if (number < 0 || number > highest[field]) {
        if (!table->noted_value) {
            strings_adopt(
                &table->reading->notes,
                text_format(
                    "has the impossible value \"%.20s\" in line %ld; such values were left out",
                    cell, table->csv->line));
        }
        table->noted_value = true;
        return NAN;
    }
    return number;
}

/* Single reasons stand in for the mask only if they tell both heat and power. */
static double read_reasons(const struct table *table) {
    static const struct {
        int column;
        unsigned bit;
    } singles[] = {{GPU_SW_POWER_CAP, 0x4},
                   {GPU_HW_SLOWDOWN, 0x8},
                   {GPU_SW_THERMAL, 0x20},
                   {GPU_HW_THERMAL, 0x40}};
    const char *cell = cell_of(table, GPU_THROTTLE_REASONS);
    char *end;
    unsigned long long mask = strtoull(cell, &end, 16);
    if (end != cell && !*end && mask < 1ULL << 52 && (!mask || strncasecmp(cell, "0x", 2) == 0)) {
        return (double)mask;
    }
    unsigned told = 0;
    mask = 0;
    for (size_t i = 0; i < COUNT(singles); i++) {
        cell = cell_of(table, singles[i].column);
        mask |= strcasecmp(cell, "Active") ? 0 : singles[i].bit;
        told |= text_ends_with(cell, "Active") ? singles[i].bit : 0;
    }
    return (told & 0x24) == 0x24 ? (double)mask : NAN;
}

static void read_time(struct table *table, struct gpu_sample *sample) {
    char *text = text_format("%s %s", cell_of(table, GPU_DATE), cell_of(table, GPU_TIME));
    bool ambiguous =
        timestamp_parse(text_trim(text), &table->order, &sample->time) == TIMESTAMP_AMBIGUOUS;
    strings_add(&table->undated, ambiguous ? text_trim(text) : NULL);
    free(text);
}

/* False for a row of another width, and for a last line that was cut inside a cell. */
static bool row_fits(struct table *table) {
    struct csv *csv = table->csv;
    if (csv->separator == ' ' && text_equal(csv_cell(csv, 0), "GPU")) { /* dcgmi's "GPU 0" */
        memmove(csv->cells.items, csv->cells.items + 1, --csv->cells.count * sizeof(char *));
    }
    size_t width = csv->cells.count;
    while (width > table->layout.width && !*csv_cell(csv, width - 1)) {
        width--;
    }
    const char *unit = "";
    const char *last = csv_cell(csv, width - 1);
    bool is_number = !isnan(csv_number(csv, last, &unit));
    bool cut = !csv->whole && ((is_number && table->had_last_unit && !*unit) ||
                               (text_starts_with(last, "0x") && strlen(last) < 18));
    table->had_last_unit = is_number && *unit;
    return width == table->layout.width && !cut;
}

static bool read_sample(struct table *table) {
    double values[GPU_FIELD_COUNT];
    bool measured = false;
    for (enum gpu_field field = 0; field < GPU_FIELD_COUNT; field++) {
        values[field] =
            field == GPU_THROTTLE_REASONS ? read_reasons(table) : read_measurement(table, field);
        measured = measured || (field != GPU_INDEX && !isnan(values[field]));
    }
    /* A spreadsheet's row of totals has a word, or nothing, where the time belongs. */
    const char *time = cell_of(table, GPU_TIME);
    if (!measured || (table->layout.places[GPU_TIME] && !strpbrk(time, "0123456789")) ||
        text_in(csv_cell(table->csv, 0), "total totals sum average mean")) {
        return false;
    }
    struct gpu_log *log = &table->reading->log;
    struct gpu_sample *sample = reading_add_sample(table->reading);
    if (!sample) {
        return false;
    }
    memcpy(sample->values, values, sizeof values);
    const char *id = cell_of(table, GPU_ID);
    sample->values[GPU_INDEX] =
        isnan(values[GPU_INDEX]) ? gpu_log_index(log, id, NAN) : values[GPU_INDEX];
    read_time(table, sample);
    gpu_log_name(log, cell_of(table, GPU_NAME));
    return true;
}

static void settle_times(struct table *table) {
    struct gpu_log *log = &table->reading->log;
    size_t unknown = 0;
    const char *ambiguous = NULL;
    for (size_t i = 0; i < log->count; i++) {
        const char *text = table->undated.items[i];
        if (text &&
            timestamp_parse(text, &table->order, &log->items[i].time) == TIMESTAMP_AMBIGUOUS) {
            ambiguous = text;
        }
        unknown += isnan(log->items[i].time.seconds) != 0;
    }
    if (ambiguous) {
        strings_adopt(
            &table->reading->notes,
            text_format(
                "has dates such as \"%s\" that could be day first or month first, so its times were left out; save them as YYYY-MM-DD",
                ambiguous));
    } else if (unknown && table->layout.places[GPU_TIME]) {
        strings_adopt(
            &table->reading->notes,
            text_format("has %zu times without a readable date, which were left out", unknown));
    }
}

static void read_rows(struct reading *reading, struct csv *csv) {
    struct table table = {.reading = reading, .csv = csv};
    if (!read_header(&table) && !lay_out_without_header(&table)) {
        return;
    }
    do {
        if (!csv_has_number(csv)) {
            read_header(&table);
        } else if (!(row_fits(&table) && read_sample(&table)) && csv->whole &&
                   csv->cells.count > 1) {
            table.first_odd_line = table.odd_lines++ ? table.first_odd_line : csv->line;
        }
    } while (!reading->is_read && csv_next(csv));
    settle_times(&table);
    if (table.odd_lines && !reading->log.count) {
        error_set(&reading->error, table.first_odd_line, "no row fits the header's %zu columns",
                  table.layout.width);
    } else if (table.odd_lines) {
        strings_adopt(
            &reading->notes,
            text_format("has %zu line%s that fit no sample and went unread, from line %ld",
                        table.odd_lines, table.odd_lines == 1 ? "" : "s", table.first_odd_line));
    } else if (!reading->log.count) {
        reading->skipped = "a GPU log with no samples";
    }
    strings_free(&table.undated);
}

const struct importer gpu_table_importer = {
    .name = "gpu-log",
    .version = 2,
    .set_endings = ".gpu",
    .table_endings = "_gpu -gpu .dmon _dmon",
    .is_gpu_log = true,
    .recognize_row = recognize_row,
    .read_rows = read_rows,
};
