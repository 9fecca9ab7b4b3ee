#include "importers/kit/printed.h"

#include "base/pattern.h"
#include "read/file_names.h"

#include <ctype.h>

enum { MOST_VALUES = 400, MOST_CELLS = 100, LONGEST_LINE = 4000 };

struct run *printed_add_run(struct reading *reading, const char *tool, const char *kind,
                            const cJSON *values) {
    struct run *run = reading_add_run(reading, tool, kind, values);
    run->identity.grade = GRADE_PRINTED;
    /* A page's copy is a record of its own, so that the log's path names the run. */
    if (name_is_markdown(reading->path)) {
        run->identity.grade = GRADE_QUOTED;
        key_add_text(&run->hash, "quoted");
    }
    run->load_in_path = true;
    for (size_t i = 0; i < reading->headings.count; i++) {
        strings_add(&run->surroundings, reading->headings.items[i]);
    }
    return run;
}

char *printed_name(const char *label, size_t length) {
    char *closed = text_format("%.*s:", (int)length, label); /* so a bracket doesn't end it */
    char *name = csv_name(closed, NULL);
    free(closed);
    return name;
}

static cJSON *number_of(const struct span *span) {
    struct text digits = {0};
    for (size_t i = 0; i < span->length; i++) {
        text_append(&digits, span->start + i, span->start[i] != ',');
    }
    cJSON *number = cJSON_CreateString(text_string(&digits));
    text_free(&digits);
    return number;
}

#define NUMBER "((?:\\d{1,3}(?:,\\d{3})+|\\d+)(?:\\.\\d+)?(?:[eE][-+]?\\d\\d?)?)"

cJSON *printed_number(const char *text) {
    static struct pattern number = {.source = "\\A\\s*(?:-(?=0\\.0+\\b))?" NUMBER "%?(?:\\s|$)"};
    struct match match;
    return pattern_find(&number, text, &match) ? number_of(&match.groups[1]) : NULL;
}

bool printed_put_spread(cJSON *object, const char *cell, const char *mean, const char *deviation) {
    /* The sign arrives in many encodings, and as +/-. */
    static struct pattern spread = {.source = "\\A" NUMBER "(?:\\s*[^\\d\\s.,]+\\s*" NUMBER ")?$"};
    struct match match;
    if (!pattern_find(&spread, cell, &match)) {
        return false;
    }
    json_put(object, mean, number_of(&match.groups[1]));
    if (match.groups[2].start) {
        json_put(object, deviation, number_of(&match.groups[2]));
    }
    return true;
}

static size_t bar_length(const char *at) {
    return *at == '|' ? 1 : text_starts_with(at, "│") || text_starts_with(at, "┃") ? 3 : 0;
}

struct strings printed_cells(const char *line) {
    struct strings cells = {0};
    const char *start = NULL;
    for (const char *at = line; (at = strpbrk(at, "|\xE2")) && cells.count < MOST_CELLS; at++) {
        size_t bar = bar_length(at);
        if (bar && start) {
            const char *end = at;
            start += strspn(start, " \t*`");
            while (end > start && strchr(" \t*`", end[-1])) {
                end--;
            }
            strings_adopt(&cells, mem_strndup(start, (size_t)(end - start)));
        }
        start = bar ? at + bar : start;
    }
    return cells;
}

struct strings printed_names(const struct strings *cells) {
    struct strings names = {0};
    for (size_t i = 0; i < cells->count; i++) {
        strings_adopt(&names, printed_name(cells->items[i], strlen(cells->items[i])));
    }
    return names;
}

const char *printed_cell(const struct strings *header, const struct strings *cells,
                         const char *name) {
    for (size_t i = 0; i < header->count && i < cells->count; i++) {
        if (text_equal(header->items[i], name)) {
            return cells->items[i];
        }
    }
    return "";
}

void block_open(struct block *block, const char *line, const char *marker) {
    *block = (struct block){cJSON_CreateObject(), cJSON_CreateObject(),
                            mem_strndup(line, (size_t)(marker - line)), 0};
}

/* Any digits match any others, and any spaces any others. */
const char *block_text(const struct block *block, const char *line) {
    const char *at = line;
    for (const char *shape = block->prefix; *(shape += strspn(shape, " \t"));) {
        at += strspn(at, " \t");
        size_t digits = strspn(shape, "0123456789");
        if (digits ? !isdigit((unsigned char)*at) : *at != *shape) {
            return line;
        }
        shape += digits ? digits : 1;
        at += digits ? strspn(at, "0123456789") : 1;
    }
    return at;
}

bool block_add(const struct reading *reading, struct block *block, const char *name,
               const char *value) {
    cJSON *number = printed_number(value);
    const char *point = number ? strchr(number->valuestring, '.') : NULL;
    size_t decimals = point ? strlen(point + 1) : 0;
    bool is_new = !json_has(block->texts, name);
    /* A pasted block often lacks its last line end. Its digits show that it is whole. */
    bool whole = reading->line_is_whole || (decimals && decimals == block->decimals);
    if (is_new && whole && cJSON_GetArraySize(block->texts) < MOST_VALUES) {
        char *copy = mem_strdup(value);
        json_put(block->texts, name, cJSON_CreateString(text_trim(copy)));
        free(copy);
        json_put(block->numbers, name, number ? number : cJSON_CreateNull());
        block->decimals = decimals;
    } else {
        cJSON_Delete(number);
    }
    return is_new;
}

bool block_add_line(const struct reading *reading, struct block *block, const char *line) {
    /* A label has no colon of its own, so lines of a log that fall between are no values. */
    static struct pattern pair = {.source = "\\A\\s*([[:alnum:][][^:=]{0,70}):\\s*(\\S.*)$"};
    struct match match;
    if (strlen(line) > LONGEST_LINE || !pattern_find(&pair, block_text(block, line), &match)) {
        return true;
    }
    char *name = printed_name(match.groups[1].start, match.groups[1].length);
    bool is_new = block_add(reading, block, name, match.groups[2].start);
    free(name);
    return is_new;
}

void block_close(struct reading *reading, struct block *block,
                 void (*read)(struct reading *reading, const cJSON *numbers)) {
    if (block->numbers) {
        reading->block = block;
        reading_record(reading, block->numbers, read);
        reading->block = NULL;
    }
    cJSON_Delete(block->numbers);
    cJSON_Delete(block->texts);
    free(block->prefix);
    *block = (struct block){0};
}
