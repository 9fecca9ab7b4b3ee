#include "read/records.h"

#include "base/mem.h"

#include <string.h>

/* How much text without any JSON is read before giving up, and how far a token may look ahead. */
enum { MOST_PREAMBLE = 8 << 20, LOOKAHEAD = 4096 };

static const char *here(const struct records *records) {
    return records->input->data + records->input->start;
}

static size_t left(const struct records *records) {
    return records->input->end - records->input->start;
}

/* Moves to the next thing that may be a record. False at the end of the text. */
static bool skip_filler(struct records *records) {
    for (;;) {
        if (left(records) < LOOKAHEAD) {
            input_more(records->input);
        }
        const char *at = here(records);
        size_t step = 1;
        if (!left(records)) {
            return false;
        }
        if (*at == '\n') {
            records->lines++;
        } else if (*at == ']' && records->in_array) {
            records->in_array = false;
        } else if (text_starts_with(at, "\xEF\xBB\xBF")) { /* files joined with cat keep theirs */
            step = 3;
        } else if (!strchr(" \t\r,\x1A\x1E", *at) || !*at) {
            return true;
        }
        records->input->start += step;
    }
}

/* What follows the bracket at `at`; that tells JSON from "[INFO] ..." and "{'a': 1}". */
static char opens_with(const char *at) {
    return at[1 + strspn(at + 1, " \t\r\n")];
}

static bool surely_json(const char *at) {
    return (*at == '{' && strchr("\"}", opens_with(at))) ||
           (*at == '[' && strchr("{[]", opens_with(at)));
}

static bool scan(struct records *records, bool on_trial, struct error *error) {
    struct input *input = records->input;
    struct error fault;
    fault.message[0] = '\0';
    records->value = json_parse(&records->parser, input, records->keys, on_trial, &fault);
    if (records->value) {
        return true;
    }
    long first = records->lines + 1;
    if (records->parser.too_large) {
        return FAIL_AT(error, first,
                       "one record takes more than the limit of %zu MiB; raise it with "
                       "--max-record-mib",
                       input->limit >> 20);
    }
    if (!records->parser.cut && records->parser.lines && records->parser.end[0] == '{' &&
        records->parser.end[-1] == '\n') {
        return FAIL_AT(error, first + records->parser.lines - 1,
                       "the record ends before the next begins; was the run cut short?");
    }
    bool bad_input = records->parser.cut && error_is_set(&input->fault);
    bool after_line_end =
        records->parser.cut && records->parser.lines && input->data[input->end - 1] == '\n';
    return FAIL_AT(error, first + records->parser.lines - after_line_end, "%s",
                   bad_input ? input->fault.message : fault.message);
}

/* A scalar or a plain list that fills its line, or its place in the array. */
static bool other_value(struct records *records) {
    struct error ignored = {0};
    if (!scan(records, true, &ignored)) {
        return false;
    }
    const char *after = records->parser.end + strspn(records->parser.end, " \t\r");
    return !*after || *after == '\n' || (records->in_array && strchr(",]", *after));
}

static bool pass_log_line(struct records *records, struct error *error) {
    while (!memchr(here(records), '\n', left(records)) && left(records) < MOST_PREAMBLE &&
           input_more(records->input)) {
    }
    const char *line = here(records);
    const char *end = memchr(line, '\n', left(records));
    size_t length = end ? (size_t)(end - line) : left(records);
    size_t last = length;
    while (last && strchr(" \r,", line[last - 1])) {
        last--;
    }
    bool json_like = *line == '"' || *line == '}' || *line == '{' ||
                     (last && line[last - 1] == '}' && memmem(line, length, "\":", 2) &&
                      !memchr(line, '{', strcspn(line, "\"")));
    if (records->values_seen && json_like && !text_starts_with(line, "{'")) {
        return FAIL_AT(error, records->lines + 1, "not valid JSON: the rest of a broken record?");
    }
    if (records->values_seen && memchr(line, '\0', length)) {
        return FAIL_AT(error, records->lines + 1, "not valid JSON: binary data after a record");
    }
    const char *record = memmem(line, length, "{\"", 2);
    if (record && record > line && last && line[last - 1] == '}') {
        length = (size_t)(record - line); /* a record behind a log prefix */
    }
    records->input->start += length;
    records->passed_over += records->values_seen ? 0 : length;
    return true;
}

static bool accept(struct records *records) {
    records->value_line = records->lines + 1;
    records->lines += records->parser.lines;
    records->input->start = (size_t)(records->parser.end - records->input->data);
    records->values_seen += !records->in_array;
    return true;
}

bool records_next(struct records *records, struct error *error) {
    records->value = NULL;
    while (records->passed_over < MOST_PREAMBLE && skip_filler(records)) {
        const char *at = here(records);
        if (surely_json(at) && *at == '[' && !records->in_array) {
            records->in_array = true;
            records->values_seen++;
            records->input->start++;
        } else if (surely_json(at)) {
            return scan(records, false, error) && accept(records);
        } else if ((records->in_array || *at == '[') && other_value(records)) {
            return accept(records);
        } else if (!pass_log_line(records, error)) {
            return false;
        }
    }
    if (error_is_set(&records->input->fault)) {
        return FAIL_AT(error, records->lines + 1, "%s", records->input->fault.message);
    }
    if (records->passed_over >= MOST_PREAMBLE) {
        return FAIL_AT(
            error, records->lines + 1,
            "no record starts within the limit of %d MiB of other text; cut that text off",
            MOST_PREAMBLE >> 20);
    }
    if (records->in_array) {
        return FAIL_AT(error, records->lines + 1, "the array has no end; was the run cut short?");
    }
    return false;
}

void records_free(struct records *records) {
    json_parser_free(&records->parser);
    *records = (struct records){0};
}

cJSON *records_load_first(const char *path, struct error *error) {
    return records_load_first_with(path, NULL, error);
}

cJSON *records_load_first_with(const char *path, const struct special_keys *keys,
                               struct error *error) {
    struct input input;
    if (!input_open(&input, path, INPUT_DEFAULT_LIMIT, error)) {
        return NULL;
    }
    struct records records = {.input = &input, .keys = keys};
    bool found = records_next(&records, error) || FAIL_AT(error, 1, "holds no JSON record");
    cJSON *value = found ? cJSON_Duplicate(records.value, true) : NULL;
    records_free(&records);
    input_close(&input);
    return value;
}
