#include "read/csv.h"

#include "base/mem.h"
#include "base/pattern.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum {
    SAMPLE_LINES = 60,
    MOST_ROW_BYTES = 16 << 20,
    MOST_CELLS = 4096,
    MOST_CELL_SPAN = 128 << 10
};

/* These stand for the line ends that are kept, while their row is cut out as one line. */
#define HIDDEN_CR '\x1D'
#define HIDDEN_LF '\x1E'

/* How many of the first lines the separator splits. */
static size_t lines_split_by(const struct input *input, char separator) {
    size_t lines = 0;
    size_t split = 0;
    size_t seen = 0;
    bool quoted = false;
    for (size_t i = input->start; i <= input->end && lines < SAMPLE_LINES; i++) {
        char c = input->data[i];
        quoted ^= c == '"';
        seen += c == separator && !quoted;
        if (c == '\n' || c == '\r' || i == input->end) {
            lines += c != '\r';
            split += seen > 0;
            seen = 0;
            quoted = false;
        }
    }
    return split;
}

/* Whether the first row has commas alone, and the next has as many. Any other separator below that
 * header is then a cell's text. */
static bool has_header_of_commas(const struct input *input) {
    const char *line = input->data + input->start;
    size_t commas[2] = {0};
    bool alone = strcspn(line, "\t;|") >= strcspn(line, "\r\n");
    for (size_t i = 0; i < COUNT(commas); i++) {
        for (bool quoted = false; *line && *line != '\r' && *line != '\n'; line++) {
            quoted ^= *line == '"';
            commas[i] += *line == ',' && !quoted;
        }
        line += strspn(line, "\r\n");
    }
    return alone && commas[0] > 1 && commas[0] == commas[1];
}

/* Whether any cell holds a comma between digits. Without one, every point is a decimal mark. */
static bool has_comma_in_digits(const struct input *input, char separator) {
    static struct pattern any = {.source = "\\d,\\d"};
    if (!pattern_search(&any, input->data + input->start, input->end - input->start, NULL)) {
        return false;
    }
    bool quoted = false;
    for (size_t i = input->start + 1; i < input->end; i++) {
        const char *at = input->data + i;
        quoted = at[-1] != '\n' && quoted != (at[-1] == '"');
        if (*at == ',' && (quoted || separator != ',') && isdigit((unsigned char)at[-1]) &&
            isdigit((unsigned char)at[1])) {
            return true;
        }
    }
    return false;
}

void csv_start(struct csv *csv, struct input *input) {
    csv_start_with(csv, input, NULL);
}

void csv_start_with(struct csv *csv, struct input *input, const char *only) {
    *csv = (struct csv){.input = input, .separator = *(only ? only : ",")};
    size_t most = 0;
    const char *first = input->data + input->start;
    first += *first == '"';
    if (!only && text_starts_with(first, "sep=") && first[4] && strchr(",;\t|", first[4])) {
        only = first + 4; /* Excel's hint */
        csv->separator = *only;
    }
    /* A comma comes last and needs a clear lead: with the others it may be a decimal comma. */
    const char *candidates = only || has_header_of_commas(input) ? "" : "\t;|,";
    for (const char *candidate = candidates; *candidate; candidate++) {
        size_t split = lines_split_by(input, *candidate);
        if (split > most + (*candidate == ',' ? most / 2 : 0)) {
            most = split;
            csv->separator = *candidate;
        }
    }
    if (csv->separator == ';' || has_comma_in_digits(input, csv->separator)) {
        struct input copy;
        input_from_memory(&copy, input->data + input->start, input->end - input->start);
        struct csv sample = {.input = &copy, .separator = csv->separator};
        csv_survey(csv, &sample);
        csv_free(&sample);
        input_close(&copy);
    }
}

static bool ends_cell(const struct csv *csv, char c) {
    return !c || c == csv->separator || (csv->separator == ' ' && c == '\t');
}

/* Unquotes and terminates the cell at `*at` in place, and moves `*at` to the next one or to NULL.
 */
static char *cut_cell(const struct csv *csv, char **at) {
    char *from = *at + strspn(*at, csv->separator == '\t' ? " " : " \t");
    char *cell = from;
    char *to = cell;
    bool quoted = *from == '"';
    from += quoted;
    for (; *from && (quoted || !ends_cell(csv, *from)); from++) {
        if (quoted && *from == '"') {
            quoted = from[1] == '"';
            if (!quoted) {
                continue;
            }
            from++;
        }
        if (csv->keeps_line_ends && (*from == HIDDEN_CR || *from == HIDDEN_LF)) {
            if (*from == HIDDEN_LF) {
                *to++ = '\n';
            }
            continue;
        }
        bool no_break_space = from[0] == '\xC2' && from[1] == '\xA0';
        from += no_break_space;
        *to++ = no_break_space ? ' ' : *from;
    }
    *at = *from ? from + 1 : NULL;
    *to = '\0';
    return text_trim(cell);
}

/* The quote that ends the cell which opens at `at`; NULL if none is near, or text follows it. */
static char *closing_quote(const struct csv *csv, char *at) {
    const char *start = at;
    while ((at = strchr(at + 1, '"')) && at[1] == '"') {
        at++;
    }
    bool closes = at && at - start < (csv->keeps_line_ends ? MOST_ROW_BYTES : MOST_CELL_SPAN) &&
                  (ends_cell(csv, at[1]) || at[1] == '\r' || at[1] == '\n');
    return closes ? at : NULL;
}

/* Turns the line ends inside the next row's quoted cells into spaces. */
static void join_lines(struct csv *csv) {
    char *row = csv->input->data + csv->input->start;
    for (char *at = row; *(at += strcspn(at, "\"\r\n")) == '"'; at++) {
        char *end = at == row || at[-1] == csv->separator ? closing_quote(csv, at) : NULL;
        for (; end && at < end; at++) {
            csv->joined += *at == '\n';
            if (*at == '\r' || *at == '\n') {
                bool starts_crlf = at[0] == '\r' && at[1] == '\n';
                *at = !csv->keeps_line_ends ? ' ' : starts_crlf ? HIDDEN_CR : HIDDEN_LF;
            }
        }
    }
}

/* Reads on to a line end outside quotes, for cells that may be as long as a row. */
static void read_past_quotes(struct input *input) {
    bool quoted = false;
    for (size_t at = 0;
         at < MOST_ROW_BYTES && (input->start + at < input->end || input_more(input)); at++) {
        char c = input->data[input->start + at];
        quoted ^= c == '"';
        if (!quoted && (c == '\n' || c == '\r')) {
            return;
        }
    }
}

/* The next row as one line; NULL at the end, and with a fault for a row that is too long. */
static char *next_line(struct csv *csv) {
    struct input *input = csv->input;
    if (input->end - input->start < MOST_CELL_SPAN) {
        input_more(input);
    }
    size_t length;
    while ((length = strcspn(input->data + input->start, "\r\n")) == input->end - input->start &&
           length < MOST_ROW_BYTES && input_more(input)) {
    }
    if (length >= MOST_ROW_BYTES) {
        error_set(&input->fault, 0, "a row is longer than the limit of %d MiB",
                  MOST_ROW_BYTES >> 20);
        return NULL;
    }
    if (csv->keeps_line_ends) {
        read_past_quotes(input);
    }
    csv->line += csv->joined;
    csv->joined = 0;
    join_lines(csv);
    return input_line(input, &csv->whole);
}

static bool is_utf8(const char *text) {
    unsigned code;
    for (size_t length; *text; text += length) {
        length = *text & 0x80 ? text_decode_utf8(text, &code) : 1;
        if (!length) {
            return false;
        }
    }
    return true;
}

bool csv_next(struct csv *csv) {
    for (char *line; (line = next_line(csv));) {
        csv->line++;
        csv->foreign_line = csv->foreign_line || is_utf8(line) ? csv->foreign_line : csv->line;
        csv->cells.count = 0;
        line += text_starts_with(line, "\xEF\xBB\xBF") ? 3 : 0;
        line = csv->separator == ' ' ? text_trim(line) : line;
        bool empty = true;
        while (line) {
            if (csv->cells.count == MOST_CELLS) {
                return FAIL(&csv->input->fault, "a row has more than the limit of %d cells",
                            MOST_CELLS);
            }
            char *cell = cut_cell(csv, &line);
            *LIST_PUSH(&csv->cells) = cell;
            empty = empty && !*cell;
        }
        if (!empty) {
            return true;
        }
    }
    return false;
}

const char *csv_cell(const struct csv *csv, size_t index) {
    return index < csv->cells.count ? csv->cells.items[index] : "";
}

char *csv_name(const char *cell, char unit[CSV_UNIT_SIZE]) {
    size_t length = strlen(cell);
    const char *bracket = !length                   ? NULL
                          : cell[length - 1] == ']' ? strrchr(cell, '[')
                          : cell[length - 1] == ')' ? strrchr(cell, '(')
                                                    : NULL;
    if (unit) {
        snprintf(unit, CSV_UNIT_SIZE, "%.*s", bracket ? (int)strlen(bracket) - 2 : 0,
                 bracket ? bracket + 1 : "");
        text_lower(unit);
    }
    struct text name = {0};
    bool gap = false;
    for (const char *at = cell; *at && at != bracket; at++) {
        if (isalnum((unsigned char)*at)) {
            text_join(&name, gap ? "_" : "", (char[]){(char)tolower((unsigned char)*at), '\0'});
        }
        gap = !isalnum((unsigned char)*at);
    }
    return text_take(&name);
}

void csv_free(struct csv *csv) {
    free(csv->cells.items);
    free(csv->shown.items);
    *csv = (struct csv){0};
}
