#include "collect/dataset/entries.h"

#include "base/files.h"
#include "base/mem.h"
#include "read/number.h"

#include <math.h>
#include <string.h>

enum { MOST_ENTRY_MB = 64 };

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

static bool read_header(struct entries *entries, struct error *error) {
    csv_start(&entries->csv, &entries->input);
    size_t cells = csv_next(&entries->csv) ? entries->csv.cells.count : 0;
    for (enum trace_column column = 0; column < TRACE_COLUMN_COUNT; column++) {
        entries->columns[column] = SIZE_MAX;
        for (size_t i = 0; i < cells; i++) {
            char *name = csv_name(csv_cell(&entries->csv, i), NULL);
            entries->columns[column] =
                text_in(name, column_names[column]) ? i : entries->columns[column];
            free(name);
        }
        if (entries->columns[column] == SIZE_MAX && column != TRACE_IMAGES) {
            return FAIL_AT(
                error, 1,
                "a table needs the columns TIMESTAMP, ContextTokens and GeneratedTokens, "
                "or Timestamp, Request tokens and Response tokens");
        }
    }
    return true;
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
    if (first < 0 || strcasestr(name, ".txt")) {
        return true;
    }
    if (first == '{' || first == '[' || strcasestr(name, ".json")) {
        entries->read = read_json;
    } else if (strcasestr(name, ".csv") || strcasestr(name, ".tsv") ||
               first_line_has(input, "ContextTokens") || first_line_has(input, "Request tokens")) {
        entries->read = read_row;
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
    input_close(&entries->input);
    *entries = (struct entries){0};
}
