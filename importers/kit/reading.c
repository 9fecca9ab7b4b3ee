/* The reading of a file: its runs, its rows and its neighbours. fields.c has the rest of
 * importer.h. */
#include "importers/kit/importer.h"

#include "base/files.h"
#include "read/members.h"

#include <stdio.h>
#include <string.h>

struct run *reading_add_run(struct reading *reading, const char *tool, const char *kind,
                            const cJSON *values) {
    struct run *run = run_new(tool, kind);
    run->record = ++reading->position;
    key_add_json(&run->hash, values);
    *LIST_PUSH(&reading->runs) = run;
    return run;
}

struct run *reading_only_run(struct reading *reading, const char *tool, const cJSON *values) {
    if (!reading->runs.count) {
        reading_add_run(reading, tool, "serving", NULL);
    }
    struct run *run = reading->runs.items[0];
    key_add_json(&run->hash, values);
    return run;
}

enum { MOST_KEYS = 5000, MOST_GPU_SAMPLES = 5000000 };

struct gpu_sample *reading_add_sample(struct reading *reading) {
    if (reading->log.count < MOST_GPU_SAMPLES) {
        return gpu_log_add(&reading->log);
    }
    READING_FAIL(reading, "the log has more than the limit of %d samples; cut it to the runs' time",
                 MOST_GPU_SAMPLES);
    gpu_log_free(&reading->log);
    reading->is_read = true;
    return NULL;
}

void reading_record(struct reading *reading, const cJSON *record,
                    void (*read)(struct reading *reading, const cJSON *record)) {
    size_t before = reading->runs.count;
    reading->record_failed = false;
    reading->used.count = 0;
    if (cJSON_GetArraySize(record) > MOST_KEYS) {
        READING_FAIL(reading, "the record has more than the limit of %d keys", MOST_KEYS);
        return;
    }
    read(reading, record);
    for (size_t i = before; i < reading->runs.count; i++) {
        if (reading->runs.items[i]->evidence.count >= EVIDENCE_MOST_SETTINGS) {
            READING_FAIL(reading, "the record reaches the limit of %d settings",
                         EVIDENCE_MOST_SETTINGS);
        }
    }
    if (reading->record_failed) {
        reading_drop_runs(reading, before);
    }
}

void reading_drop_runs(struct reading *reading, size_t kept) {
    while (reading->runs.count > kept) {
        run_free(reading->runs.items[--reading->runs.count]);
    }
}

void reading_note_rows(struct reading *reading) {
    static const char *const reasons[ROW_FATES] = {
        [ROW_WARM_UP] = "of warm-up",       [ROW_RESTATES] = "restating others",
        [ROW_NO_FIGURE] = "with no figure", [ROW_OPEN] = "whose names leave the meaning open",
        [ROW_UNKNOWN] = "of no known kind",
    };
    struct text left = {0};
    size_t all = reading->rows[ROW_READ];
    for (enum row_fate fate = ROW_WARM_UP; fate < ROW_FATES; fate++) {
        if (reading->rows[fate]) {
            text_addf(&left, "%s%zu %s", left.length ? ", " : "", reading->rows[fate],
                      reasons[fate]);
            all += reading->rows[fate];
        }
    }
    if (left.length && reading->runs.count) {
        strings_adopt(&reading->notes, text_format("(read %zu of %zu rows) has %s",
                                                   reading->rows[ROW_READ], all, left.data));
    }
    text_free(&left);
}

bool reading_restart(struct reading *reading, struct input *input) {
    input_close(input);
    return input_open(input, reading->path, reading->limit, &reading->error);
}

bool row_has_column(const struct csv *csv, const char *name) {
    /* Every log is asked this many times, and few of its lines have even the name's first word. */
    char word[32];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(name, "_"), name);
    bool found = false;
    for (size_t i = 0; i < csv->cells.count && !found; i++) {
        const char *cell = csv->cells.items[i];
        cell += strspn(cell, " \"'#[(*_");
        char *column = strncasecmp(cell, word, strlen(word)) == 0 || *cell & 0x80
                           ? csv_name(csv->cells.items[i], NULL)
                           : NULL;
        found = text_equal(column, name);
        free(column);
    }
    return found;
}

static size_t filled_cells(const struct csv *csv) {
    size_t count = 0;
    for (size_t i = 0; i < csv->cells.count; i++) {
        count += csv->cells.items[i][0] != '\0';
    }
    return count;
}

static size_t columns_named(const struct csv *csv, const struct strings *names) {
    size_t count = 0;
    for (size_t i = 0; i < csv->cells.count; i++) {
        char *name = csv_name(csv->cells.items[i], NULL);
        count += *name && strings_contain(names, name);
        free(name);
    }
    return count;
}

static cJSON *row_object(const struct csv *csv, const struct strings *names) {
    cJSON *row = cJSON_CreateObject();
    for (size_t i = 0; i < names->count; i++) {
        const char *cell = csv_cell(csv, i);
        double number = csv_number(csv, cell, NULL);
        if (*cell && *names->items[i] && !text_in(cell, "n/a na nan null - #n/a")) {
            /* A commit such as 1234e56 or 0012345 is no number. */
            bool is_text = isnan(number) || text_ends_with(names->items[i], "commit");
            cJSON *value = is_text ? cJSON_CreateString(cell) : cJSON_CreateNumber(number);
            /* As a version or a name, 2.10 is not 2.1. */
            if (!is_text && !cell[strspn(cell, "0123456789.")]) {
                value->valuestring = mem_strdup(cell);
            }
            json_put(row, names->items[i], value);
        }
    }
    return row;
}

/* A spreadsheet's sum has no words but its name. */
static bool is_sum_row(const struct csv *csv) {
    const char *rest = "";
    const char *second = csv_cell(csv, 1);
    return text_in(csv_cell(csv, 0), "total totals sum") &&
           (!*second || !isnan(csv_number(csv, second, &rest)));
}

void reading_rows(struct reading *reading, struct csv *csv,
                  void (*read)(struct reading *reading, const cJSON *record)) {
    struct strings names = {0};
    for (size_t i = 0; i < csv->cells.count; i++) {
        strings_adopt(&names, csv_name(csv->cells.items[i], NULL));
    }
    while (names.count && csv_next(csv)) {
        reading->line = csv->line;
        bool has_number = csv_has_number(csv);
        size_t named = has_number ? 0 : columns_named(csv, &names);
        if (named && named < filled_cells(csv)) {
            break; /* the header of another table about the same things */
        }
        if ((!has_number && csv->whole) || is_sum_row(csv)) {
            continue; /* the header again, units, a remark, or a spreadsheet's total */
        }
        if (csv->cells.count < names.count ? !csv->whole : filled_cells(csv) > names.count) {
            READING_FAIL(reading, "the row has %zu cells, but the header has %zu", csv->cells.count,
                         names.count);
            continue;
        }
        cJSON *row = row_object(csv, &names);
        reading_record(reading, row, read);
        cJSON_Delete(row);
    }
    strings_free(&names);
}

char *reading_beside(const struct reading *reading, const char *name) {
    for (size_t i = 0; packings[i]; i++) {
        char *path = text_format("%.*s%s%s", (int)(path_name(reading->path) - reading->path),
                                 reading->path, name, packings[i]);
        if (member_stat(path, &(struct stat){0})) {
            return path;
        }
        free(path);
    }
    return NULL;
}

cJSON *reading_load_beside(const struct reading *reading, const char *name) {
    char *path = reading_beside(reading, name);
    cJSON *record = path ? records_load_first(path, &(struct error){0}) : NULL;
    free(path);
    return record;
}

void reading_free(struct reading *reading) {
    reading_drop_runs(reading, 0);
    free(reading->runs.items);
    free(reading->used.items);
    gpu_log_free(&reading->log);
    strings_free(&reading->notes);
    *reading = (struct reading){0};
}
