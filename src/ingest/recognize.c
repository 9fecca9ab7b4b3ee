#include "ingest/recognize.h"

#include "base/files.h"
#include "importers/kit/catalog.h"
#include "ingest/printed.h"

#include <string.h>

/* How far a file is searched before it counts as no result. */
enum { FIRST_RECORDS = 16, FIRST_ROWS = 50, FIRST_ROWS_IF_NAMED = 5000 };

/* Source code may quote a result without being one. */
static const char never_results[] =
    ".html .htm .py .sh .toml .c .h .cpp .js .ts .rs .go .sql .svg .xml .tex .patch .diff";

/* JSON in these is an example or a setting, but what a tool printed is a result. */
static const char only_printed[] = ".md .markdown .rst .ipynb .yaml .yml";

static const struct importer *importer_for_record(const cJSON *record,
                                                  const struct importer *first) {
    for (const struct importer *const *at = importers; *at && cJSON_IsObject(record); at++) {
        const struct importer *importer = *at;
        /* Formats that build one thing from all their records can't share a file. */
        bool mixes =
            !first || importer == first ||
            !(importer->finish || first->finish || importer->is_gpu_log || first->is_gpu_log);
        if (importer->recognize && mixes && importer->recognize(record)) {
            return importer;
        }
    }
    return NULL;
}

static const struct importer *read_json(struct reading *reading, struct input *input,
                                        bool *has_json) {
    struct records records = {.input = input, .keys = catalog_special_keys()};
    const struct importer *first = NULL;
    size_t strangers = 0;
    long stranger_line = 0;
    struct error fault = {0};
    while ((first || strangers < FIRST_RECORDS) && !(reading->skipped && !reading->runs.count) &&
           !reading->is_read && records_next(&records, &fault)) {
        const struct importer *importer = importer_for_record(records.value, first);
        reading->line = records.value_line;
        if (importer) {
            reading_record(reading, records.value, importer->read);
            first = first ? first : importer;
        } else if (cJSON_IsObject(records.value) || records.in_array) {
            stranger_line = strangers++ ? stranger_line : reading->line;
            reading->position++;
        }
    }
    if (error_is_set(&fault)) {
        error_set(&reading->error, fault.line, "%s", fault.message);
    }
    if (first && strangers && reading->runs.count) {
        strings_adopt(
            &reading->notes,
            text_format("has %zu record%s of no known kind, from line %ld, which were passed over",
                        strangers, strangers == 1 ? "" : "s", stranger_line));
    }
    reading_note_encoding(reading, 0);
    *has_json = records.values_seen || strangers || error_is_set(&fault);
    records_free(&records);
    return first;
}

static const struct importer *read_table(struct reading *reading, struct input *input, long rows) {
    struct csv csv;
    csv_start(&csv, input);
    const struct importer *found = NULL;
    while (!found && csv_next(&csv) && csv.line <= rows) {
        for (const struct importer *const *at = importers; *at && !found; at++) {
            found = (*at)->recognize_row && (*at)->recognize_row(reading, &csv) ? *at : NULL;
        }
    }
    if (found) {
        reading->error = (struct error){0}; /* it never was JSON */
        reading->line = csv.line;
        found->read_rows(reading, &csv);
        reading_note_encoding(reading, found->is_gpu_log ? 0 : csv.foreign_line);
        if (error_is_set(&input->fault)) {
            error_set(&reading->error, csv.line, "%s", input->fault.message);
        }
    }
    csv_free(&csv);
    return found;
}

static bool may_hold_json(const struct input *input) {
    for (const char *at = input->data; (at = strchr(at, '{')); at++) {
        if (at[1 + strspn(at + 1, " \t\r\n")] == '"') {
            return true;
        }
    }
    return false;
}

/* Each way of reading starts at the file's first byte. */
static bool start_again(struct reading *reading, struct input *input) {
    input_close(input);
    return input_open(input, reading->path, reading->limit, &reading->error);
}

const struct importer *recognize_and_read(struct reading *reading, bool named) {
    const char *name = path_name(reading->path);
    bool promises_json = name_has_suffix(name, ".json .jsonl .ndjson");
    bool is_prose = !named && name_has_suffix(name, only_printed);
    struct input input;
    if ((!named && name_has_suffix(name, never_results)) ||
        !input_open(&input, reading->path, reading->limit, &reading->error)) {
        if (!named && !promises_json && !name_has_suffix(name, ".csv")) {
            reading->error = (struct error){0};
        }
        return NULL;
    }
    /* A crash can leave zeros after whole records, so only a zero early on marks binary data. */
    bool binary = memchr(input.data, '\0', input.end < 256 ? input.end : 256) != NULL;
    bool empty =
        input.finished && !error_is_set(&input.fault) && !input.data[strspn(input.data, " \t\r\n")];
    bool has_json = false;
    bool going = !binary;
    const struct importer *importer = NULL;
    if (going && !is_prose && (promises_json || named || may_hold_json(&input))) {
        importer = read_json(reading, &input, &has_json);
        going = !importer && start_again(reading, &input);
    }
    if (going && !is_prose && !(has_json && promises_json)) {
        importer = read_table(reading, &input, named ? FIRST_ROWS_IF_NAMED : FIRST_ROWS);
        going = !importer && start_again(reading, &input);
    }
    if (going) {
        importer = printed_read(reading, &input);
    }
    input_close(&input);
    if (importer && importer->finish) {
        importer->finish(reading);
    } else if (!importer && promises_json && !has_json) {
        error_set(&reading->error, 1, "%s",
                  binary  ? "not valid JSON: it is binary data"
                  : empty ? "the file is empty; is it still being written?"
                          : "not valid JSON: no line starts a record");
    } else if (!importer && !promises_json && !named) {
        reading->error = (struct error){0};
    }
    return importer;
}
