#include "ingest/recognize.h"

#include "base/files.h"
#include "importers/custom/custom.h"
#include "importers/kit/catalog.h"
#include "ingest/printed.h"
#include "read/members.h"
#include "read/yaml.h"

#include <string.h>

/* How far a file is searched before it counts as no result. */
enum { FIRST_RECORDS = 16, FIRST_ROWS = 50, FIRST_ROWS_IF_NAMED = 5000 };

/* These may hold results, in a form that benchdb doesn't read. */
static const struct {
    const char *suffixes;
    const char *advice;
} unreadable[] = {
    {".parquet .feather .arrow .orc", "a table in a binary format; save it as CSV to import it"},
    {".xls .xlsb .ods .numbers",
     "a workbook in a format other than .xlsx; save it as .xlsx or CSV"},
    {".7z .rar", "an archive other than zip or tar; unpack it to import its files"},
};

/* JSON in these is an example or a setting, but what a tool printed is a result. */
static const char only_printed[] = ".md .markdown .rst .ipynb .yaml .yml";

/* Broken JSON without one of these near its start is someone's settings. */
static struct pattern sign_of_result = {
    .source =
        "(?i)ttft|tpot|latenc|throughput|tput_|tok(en)?s?(_per|/s|_s\\b)|avg_ts|"
        "[\"'](duration|completed|model_id|build_commit|backend|benchmarks?|schema_version)[\"']"};

/* One file on its way through the ways of reading, each of which starts at its first byte. */
struct attempt {
    struct reading *reading;
    struct input input;
    const char *name;
    bool named;
    bool promises_json;
    bool is_prose;
    bool has_json;
    bool is_used; /* the input has left its start */
};

static bool from_start(struct attempt *attempt) {
    bool is_used = attempt->is_used;
    attempt->is_used = true;
    return !is_used || reading_restart(attempt->reading, &attempt->input);
}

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

static const struct importer *importer_for_wrapped(const cJSON *record) {
    for (const struct importer *const *at = importers; *at && cJSON_IsObject(record); at++) {
        if ((*at)->recognize_wrapped && (*at)->recognize_wrapped(record)) {
            return *at;
        }
    }
    return NULL;
}

static const struct importer *read_json(struct attempt *attempt) {
    struct reading *reading = attempt->reading;
    struct records records = {.input = &attempt->input, .keys = catalog_special_keys()};
    const struct importer *first = NULL;
    size_t strangers = 0;
    size_t known = 0;
    struct error fault = {0};
    while ((first || strangers < FIRST_RECORDS) && !(reading->skipped && !reading->runs.count) &&
           !reading->is_read && records_next(&records, &fault)) {
        const struct importer *importer = importer_for_record(records.value, first);
        reading->line = records.value_line;
        if (importer) {
            reading_record(reading, records.value, importer->read);
        } else if (!first || first->recognize_wrapped || !(first->finish || first->is_gpu_log)) {
            importer = custom_unwrap(reading, records.value, importer_for_wrapped);
        }
        if (!importer && (cJSON_IsObject(records.value) || records.in_array)) {
            strangers++;
            reading->position++;
        }
        known += importer != NULL;
        first = first ? first : importer;
    }
    if (error_is_set(&fault)) {
        error_set(&reading->error, fault.line, "%s", fault.message);
    }
    if (first && strangers) {
        reading->rows[ROW_READ] = reading->rows[ROW_READ] ? reading->rows[ROW_READ] : known;
        reading->rows[ROW_UNKNOWN] = strangers;
    }
    if (reading->runs.count > 1) {
        reading_keep_apart(reading, 0, false);
    }
    reading_note_encoding(reading, 0);
    attempt->has_json = records.values_seen || strangers || error_is_set(&fault);
    records_free(&records);
    return first;
}

/* In prose, only the first importer is asked, which knows benchdb's own tables. */
static const struct importer *read_table(struct attempt *attempt) {
    struct reading *reading = attempt->reading;
    struct csv csv;
    csv_start_with(&csv, &attempt->input, attempt->is_prose ? "|" : NULL);
    const struct importer *found = NULL;
    struct strings header = {0};
    while (!found && csv_next(&csv) &&
           csv.line <= (attempt->named ? FIRST_ROWS_IF_NAMED : FIRST_ROWS)) {
        for (const struct importer *const *at = importers;
             *at && !found && (at == importers || !attempt->is_prose); at++) {
            found = (*at)->recognize_row && (*at)->recognize_row(reading, &csv) ? *at : NULL;
        }
        if (csv.cells.count > 2 && (!header.count || found) && !csv_has_number(&csv)) {
            strings_free(&header);
            for (size_t i = 0; i < csv.cells.count; i++) {
                strings_add(&header, csv.cells.items[i]);
            }
        }
    }
    /* Results may have a time, a GPU's name and its power beside them. */
    found = found && found->is_gpu_log && custom_names_runs(&header) ? NULL : found;
    strings_free(&header);
    if (found) {
        reading->error = (struct error){0}; /* it never was JSON */
        reading->line = csv.line;
        found->read_rows(reading, &csv);
        reading_note_encoding(reading, found->is_gpu_log ? 0 : csv.foreign_line);
        if (error_is_set(&attempt->input.fault)) {
            error_set(&reading->error, csv.line, "%s", attempt->input.fault.message);
        }
    }
    csv_free(&csv);
    return found;
}

static const struct importer *read_yaml(struct attempt *attempt) {
    const struct importer *found = NULL;
    for (const struct importer *const *at = importers; *at && !found; at++) {
        bool marked = (*at)->yaml_marker && pattern_search((*at)->yaml_marker, attempt->input.data,
                                                           attempt->input.end, NULL);
        cJSON *document = marked ? yaml_load(attempt->reading->path, &(struct error){0}) : NULL;
        if (document && (*at)->recognize(document)) {
            reading_record(attempt->reading, document, (*at)->read);
            found = *at;
        }
        cJSON_Delete(document);
    }
    return found;
}

static const struct importer *read_custom(struct attempt *attempt) {
    struct reading *reading = attempt->reading;
    struct error earlier = reading->error;
    reading->error = (struct error){0};
    reading->position = 0;
    memset(reading->rows, 0, sizeof reading->rows);
    if (!from_start(attempt) || !custom_read(reading, &attempt->input)) {
        reading->error = earlier;
        return NULL;
    }
    if (attempt->is_prose && !reading->mapping) {
        reading->skipped =
            reading->runs.count
                ? "a Markdown table written by hand, which may only quote; to import it, name its file"
                : NULL;
        reading->error = (struct error){0};
        reading_drop_runs(reading, 0);
        strings_free(&reading->notes);
        return reading->skipped ? &custom_importer : NULL;
    }
    return &custom_importer;
}

static bool may_hold_json(const struct input *input) {
    for (const char *at = input->data; (at = strchr(at, '{')); at++) {
        if (at[1 + strspn(at + 1, " \t\r\n")] == '"') {
            return true;
        }
    }
    return false;
}

static const struct importer *read_known(struct attempt *attempt) {
    bool is_notebook = name_has_suffix(attempt->name, ".ipynb");
    const struct importer *importer = NULL;
    if (name_has_suffix(attempt->name, ".yaml .yml") && from_start(attempt)) {
        importer = read_yaml(attempt);
    }
    if (!importer && !attempt->is_prose && !is_notebook && from_start(attempt) &&
        (attempt->promises_json || attempt->named || may_hold_json(&attempt->input))) {
        importer = read_json(attempt);
    }
    if (!importer && !is_notebook && !(attempt->has_json && attempt->promises_json) &&
        from_start(attempt)) {
        importer = read_table(attempt);
    }
    return importer;
}

/* A tool's own file goes first, then what a tool printed, and last what someone made by hand. */
static const struct importer *read_any_way(struct attempt *attempt) {
    struct reading *reading = attempt->reading;
    bool is_json = custom_is_json(&attempt->input) &&
                   (attempt->promises_json || name_has_suffix(attempt->name, ".ipynb"));
    const struct importer *importer = reading->mapping ? read_custom(attempt) : NULL;
    if (importer) {
        return importer;
    }
    if (name_is_workbook(attempt->name)) {
        importer = from_start(attempt) ? read_table(attempt) : NULL;
        return importer || reading->is_neighbour ? importer : read_custom(attempt);
    }
    importer = read_known(attempt);
    if (reading->is_neighbour) {
        return importer;
    }
    /* A log may have some runs as JSON and others only printed. */
    bool may_have_more = importer && attempt->has_json && !attempt->promises_json &&
                         !importer->finish && reading->runs.count && !error_is_set(&reading->error);
    if ((may_have_more || (!importer && !is_json)) && from_start(attempt)) {
        const struct importer *printer = printed_read(reading, &attempt->input, false);
        importer = importer ? importer : printer;
    }
    bool may_be_custom = attempt->promises_json ||
                         name_has_suffix(attempt->name, ".csv .tsv .md .markdown") ||
                         (attempt->named && !name_has_suffix(attempt->name, ".ipynb"));
    if (!importer && may_be_custom) {
        importer = read_custom(attempt);
    }
    if (is_json && (!importer || (importer == &custom_importer && !reading->runs.count)) &&
        from_start(attempt)) {
        const struct importer *printer = printed_read(reading, &attempt->input, true);
        importer = printer ? printer : importer;
    }
    return importer;
}

const struct importer *recognize_and_read(struct reading *reading, bool named) {
    const char *name = path_name(reading->path);
    struct attempt attempt = {reading, .name = name, .named = named,
                              .promises_json = name_has_suffix(name, ".json .jsonl .ndjson"),
                              .is_prose = !named && name_has_suffix(name, only_printed)};
    struct input *input = &attempt.input;
    for (size_t i = 0; i < COUNT(unreadable); i++) {
        reading->skipped =
            name_has_suffix(name, unreadable[i].suffixes) ? unreadable[i].advice : reading->skipped;
    }
    if (name_is_archive(name)) { /* the walk has opened any other */
        reading->skipped =
            "an archive that is large, or starts with no sign of a result; to search all of it, name it";
    }
    /* Excel keeps a lock under such a name while a workbook is open. */
    bool is_other =
        !named && !reading->mapping && (name_is_never_result(name) || text_starts_with(name, "~$"));
    if (reading->skipped || is_other || !reading_restart(reading, input)) {
        if (!named && !attempt.promises_json && !name_has_suffix(name, ".csv .xlsx")) {
            reading->error = (struct error){0};
        }
        return NULL;
    }
    /* A crash can leave zeros after whole records, so only a zero early on marks binary data. A
     * log that was rotated starts with them. */
    bool binary = !name_has_suffix(name, ".log .out .txt") &&
                  memchr(input->data, '\0', input->end < 256 ? input->end : 256) != NULL;
    bool damaged = error_is_set(&input->fault);
    bool empty = input->finished && !damaged && !input->data[strspn(input->data, " \t\r\n")];
    bool is_pointer = text_starts_with(input->data, "version https://git-lfs.");
    bool shows_result =
        !input->finished || pattern_search(&sign_of_result, input->data, input->end, NULL);
    const struct importer *importer = binary ? NULL : read_any_way(&attempt);
    input_close(input);
    reading_note_rows(reading);
    if (importer && importer->finish) {
        importer->finish(reading);
    } else if (!importer && attempt.promises_json && !attempt.has_json) {
        error_set(
            &reading->error, 1, "%s",
            binary  ? "not valid JSON: it is binary data, or UTF-16 without a BOM; save it as UTF-8"
            : empty ? "the file is empty; is it still being written?"
                    : "not valid JSON: no line starts a record");
    } else if (binary && name_has_suffix(name, ".csv .tsv")) {
        reading->skipped = "binary data, or UTF-16 without a BOM; save it as UTF-8";
    } else if (binary && name_is_workbook(name) && !named) {
        reading->skipped =
            "a workbook with a password, or in an older format; save it as .xlsx or CSV";
    } else if (!importer && !attempt.promises_json && !named) {
        reading->error = (struct error){0};
    }
    /* A file that was cut short may end before any sign. */
    bool is_stranger = !shows_result && !binary && !empty && !damaged &&
                       !strstr(reading->error.message, "cut short");
    if (!importer && !named && (is_pointer || (is_stranger && error_is_set(&reading->error)))) {
        reading->error = (struct error){0};
        reading->skipped = is_pointer ? "a Git LFS pointer; \"git lfs pull\" fetches the file"
                                      : "not valid JSON, and with no sign of a result";
    }
    return importer;
}
