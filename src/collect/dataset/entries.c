#include "collect/dataset/entries.h"

#include "base/files.h"
#include "base/mem.h"
#include "read/json.h"
#include "read/number.h"

#include <math.h>
#include <string.h>

enum { MOST_ENTRY_MB = 64, MOST_NAME_BYTES = 32 };

static const char *const column_names[TRACE_COLUMN_COUNT] = {
    "timestamp", "contexttokens context_tokens request_tokens",
    "generatedtokens generated_tokens response_tokens", "numimages num_images"};

/* The byte so far into the unread input; -1 past its end, or past the limit of an entry. */
static int byte_at(struct input *input, size_t offset) {
    while (input->start + offset >= input->end) {
        if (!input_more(input)) {
            return -1;
        }
    }
    return (unsigned char)input->data[input->start + offset];
}

/* Moves on to the next value, and gives its first byte. */
static int pass_separators(struct entries *entries) {
    for (int byte;; entries->input.start++) {
        byte = byte_at(&entries->input, 0);
        if (byte == (entries->in_array ? ']' : '[')) {
            entries->in_array = !entries->in_array;
        } else if (byte <= 0 || !strchr(entries->in_array ? " \t\r\n," : " \t\r\n", byte)) {
            return byte;
        }
        entries->line += byte == '\n';
    }
}

/* Of the object or string that comes next; 0 if it doesn't end. */
static size_t value_length(struct entries *entries) {
    struct input *input = &entries->input;
    size_t depth = 0;
    bool in_string = false;
    int byte;
    for (size_t at = 0; (byte = byte_at(input, at)) > 0 && !(in_string && byte == '\n');) {
        at += in_string && byte == '\\' ? 2 : 1;
        in_string ^= byte == '"';
        if (in_string && input->start + at < input->end) {
            at += strcspn(input->data + input->start + at, "\"\\\n");
        } else if (!in_string) {
            entries->line += byte == '\n';
            depth += byte == '{' || byte == '[';
            depth -= byte == '}' || byte == ']';
            if (!depth) {
                return at;
            }
        }
    }
    return 0;
}

static bool read_json(struct entries *entries, struct dialog *dialog, struct error *error) {
    struct input *input = &entries->input;
    int first = pass_separators(entries);
    dialog->line = entries->line;
    if (first < 0) {
        return entries->in_array && FAIL(error, "the array doesn't end; was the file cut short?");
    }
    size_t length = first == '{' || first == '"' ? value_length(entries) : 0;
    cJSON *record = length ? cJSON_ParseWithLength(input->data + input->start, length) : NULL;
    input->start += length;
    bool ok = record ? dialog_from_record(dialog, record, entries->workload, error)
                     : FAIL(error, "this is no whole JSON object of up to %d MB", MOST_ENTRY_MB);
    cJSON_Delete(record);
    return ok;
}

static bool read_line(struct entries *entries, struct dialog *dialog, struct error *error) {
    struct input *input = &entries->input;
    while (!dialog->turns.count && byte_at(input, 0) >= 0) {
        dialog->line = entries->line++;
        size_t length = 0;
        int byte;
        while ((byte = byte_at(input, length)) > 0 && byte != '\n') {
            length++;
        }
        if (!byte || (byte < 0 && !input->finished)) {
            return FAIL(error, "this is no line of text of up to %d MB", MOST_ENTRY_MB);
        }
        char *line = mem_strndup(input->data + input->start, length);
        input->start += length + (byte == '\n');
        const char *text = text_trim(line);
        if (*text) {
            dialog_add_turn(dialog, TURN_TEXT, text);
        }
        free(line);
    }
    return dialog->turns.count > 0;
}

static const char *cell_of(const struct entries *entries, enum trace_column column) {
    return csv_cell(&entries->csv, entries->columns[column]);
}

static bool read_time(struct entries *entries, double *seconds) {
    const char *cell = cell_of(entries, TRACE_TIME);
    if (number_parse(cell, seconds)) {
        *seconds *= dialog_time_unit(entries->workload, 1);
        return true;
    }
    struct timestamp time = {NAN, false};
    bool ok = timestamp_parse(cell, &entries->date_order, &time) == TIMESTAMP_VALID;
    *seconds = time.seconds;
    return ok;
}

static bool read_row(struct entries *entries, struct dialog *dialog, struct error *error) {
    if (!csv_next(&entries->csv)) {
        return false;
    }
    dialog->line = entries->csv.line;
    double at;
    double counts[TRACE_COLUMN_COUNT] = {0};
    if (!read_time(entries, &at)) {
        return FAIL(error, "the row's timestamp is no time");
    }
    for (enum trace_column column = TRACE_INPUT; column < TRACE_COLUMN_COUNT; column++) {
        if (entries->columns[column] != SIZE_MAX &&
            !(number_parse(cell_of(entries, column), &counts[column]) &&
              range_holds(&range_of_counts, counts[column]))) {
            return FAIL(error, "column %zu must be a whole number from 0 to %.0f",
                        entries->columns[column] + 1, range_of_counts.most);
        }
    }
    /* Without tokens, the request failed when it was recorded. Images can't be made up. */
    if (counts[TRACE_INPUT] > 0 && counts[TRACE_OUTPUT] > 0 && counts[TRACE_IMAGES] == 0) {
        struct turn *turn = dialog_add_turn(dialog, TURN_LENGTH, NULL);
        turn->at = at;
        turn->input_tokens = counts[TRACE_INPUT];
        turn->output_tokens = counts[TRACE_OUTPUT];
    }
    return true;
}

/* A row without a prompt holds nothing to send. */
static bool read_prompt_row(struct entries *entries, struct dialog *dialog, struct error *error) {
    const struct csv *csv = &entries->csv;
    if (!csv_next(&entries->csv)) {
        return false;
    }
    dialog->line = csv->line;
    if (csv->cells.count > entries->names.count && *csv_cell(csv, csv->cells.count - 1)) {
        return FAIL(error,
                    "the row has %zu cells, and the header %zu; a prompt that holds the separator "
                    "needs quotes",
                    csv->cells.count, entries->names.count);
    }
    if (csv->foreign_line) {
        return FAIL(error, "the row is not UTF-8; save the table as \"CSV UTF-8\"");
    }
    cJSON *record = cJSON_CreateObject();
    for (size_t i = 0; i < entries->names.count; i++) {
        const char *name = entries->names.items[i];
        if (*name && *csv_cell(csv, i)) {
            cJSON_AddStringToObject(record, name, csv_cell(csv, i));
        }
    }
    bool ok = !*csv_cell(csv, entries->prompt) ||
              dialog_from_record(dialog, record, entries->workload, error);
    cJSON_Delete(record);
    return ok;
}

static bool find_trace_columns(struct entries *entries) {
    bool found = !entries->workload->prompt_column;
    for (enum trace_column column = 0; column < TRACE_COLUMN_COUNT; column++) {
        entries->columns[column] = SIZE_MAX;
        for (size_t i = 0; i < entries->csv.cells.count; i++) {
            char *name = csv_name(csv_cell(&entries->csv, i), NULL);
            entries->columns[column] =
                text_in(name, column_names[column]) ? i : entries->columns[column];
            free(name);
        }
        found &= entries->columns[column] != SIZE_MAX || column == TRACE_IMAGES;
    }
    return found;
}

/* The column that has that name, as it is typed or as csv_name() spells it; else SIZE_MAX. */
static size_t column_named(const struct csv *csv, const char *wanted) {
    for (size_t i = 0; i < csv->cells.count; i++) {
        char *name = csv_name(csv_cell(csv, i), NULL);
        bool fits = !strcasecmp(csv_cell(csv, i), wanted) || text_equal(name, wanted);
        free(name);
        if (fits) {
            return i;
        }
    }
    return SIZE_MAX;
}

static bool find_prompt_columns(struct entries *entries) {
    static const char *const usual[] = {"prompt", "instruction", "text"};
    static const char details[] = "input output output_length output_tokens max_tokens";
    const char *chosen = entries->workload->prompt_column;
    const char *field = NULL;
    entries->prompt = SIZE_MAX;
    for (size_t i = 0; i < COUNT(usual) && entries->prompt == SIZE_MAX; i++) {
        field = chosen ? chosen : usual[i];
        entries->prompt = column_named(&entries->csv, field);
    }
    for (size_t i = 0; i < entries->csv.cells.count; i++) {
        char *name = csv_name(csv_cell(&entries->csv, i), NULL);
        strings_add(&entries->names, i == entries->prompt     ? field
                                     : text_in(name, details) ? name
                                                              : "");
        free(name);
    }
    return entries->prompt != SIZE_MAX;
}

static bool refuse_header(const struct entries *entries, struct error *error) {
    if (entries->workload->trace) {
        return FAIL_AT(error, 1,
                       "a table needs the columns TIMESTAMP, ContextTokens and GeneratedTokens, "
                       "or Timestamp, Request tokens and Response tokens");
    }
    struct text names = {0};
    for (size_t i = 0; i < entries->csv.cells.count; i++) {
        text_addf(&names, "%s%.*s", i ? ", " : "", MOST_NAME_BYTES, csv_cell(&entries->csv, i));
    }
    const char *chosen = entries->workload->prompt_column;
    error_set(error, 1,
              "the table has no column \"%s\"; --prompt-column names the one to send, of %s",
              chosen ? chosen : "prompt", text_string(&names));
    text_free(&names);
    return false;
}

/* A prompt may hold any separator, so only the header can show the table's. */
static bool read_header(struct entries *entries, struct error *error) {
    const char *header = entries->input.data + entries->input.start;
    header += strspn(header, "\r\n");
    char first = header[strcspn(header, ",;\t|\r\n")];
    bool has_tabs = strcspn(header, "\t") < strcspn(header, "\r\n") ||
                    strcasestr(path_name(workload_file(entries->workload)), ".tsv");
    csv_start_with(&entries->csv, &entries->input,
                   has_tabs       ? "\t"
                   : first == ';' ? ";"
                   : first == '|' ? "|"
                                  : ",");
    entries->csv.keeps_line_ends = true;
    if (!csv_next(&entries->csv)) {
        return FAIL(error, "the table has no header");
    }
    bool is_trace = find_trace_columns(entries);
    entries->read = is_trace ? read_row : read_prompt_row;
    return is_trace
               ? api_streams(workload_api(entries->workload)) ||
                     FAIL(error, "for %s, each entry must be one text", entries->workload->endpoint)
               : find_prompt_columns(entries) || refuse_header(entries, error);
}

static bool first_line_has(struct input *input, const char *word) {
    char *line = mem_strndup(input->data + input->start, strcspn(input->data + input->start, "\n"));
    bool found = strcasestr(line, word) != NULL;
    free(line);
    return found;
}

bool entries_open(struct entries *entries, const struct workload *workload, struct error *error) {
    *entries = (struct entries){.workload = workload, .line = 1};
    struct input *input = &entries->input;
    if (!input_open(input, workload_file(workload), (size_t)MOST_ENTRY_MB << 20, error)) {
        return false;
    }
    const char *name = path_name(workload_file(workload));
    size_t at = 0;
    int first;
    while ((first = byte_at(input, at)) > 0 && strchr(" \t\r\n", first)) {
        at++;
    }
    entries->read = read_line;
    if (first < 0 || (strcasestr(name, ".txt") && !workload->prompt_column)) {
        return true;
    }
    if (first == '{' || first == '[' || strcasestr(name, ".json")) {
        entries->read = read_json;
    } else if (workload->prompt_column || strcasestr(name, ".csv") || strcasestr(name, ".tsv") ||
               first_line_has(input, "ContextTokens") || first_line_has(input, "Request tokens")) {
        return read_header(entries, error);
    }
    return true;
}

bool entries_next(struct entries *entries, struct dialog *dialog, struct error *error) {
    dialog_free(dialog);
    struct error fault = {0};
    if (entries->read(entries, dialog, &fault)) {
        return true;
    }
    /* Damaged compression explains a broken entry, so it comes first. */
    const struct error *cause =
        error_is_set(&entries->input.fault) ? &entries->input.fault : &fault;
    return error_is_set(cause) && FAIL_AT(error, dialog->line, "%s", cause->message);
}

void entries_close(struct entries *entries) {
    csv_free(&entries->csv);
    strings_free(&entries->names);
    input_close(&entries->input);
    *entries = (struct entries){0};
}
