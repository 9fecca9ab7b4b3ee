#include "ingest/printed.h"

#include "base/files.h"
#include "base/redact.h"

#include <ctype.h>

/* No marker is longer, so one that the window's end cuts is whole in the next. */
enum { LONGEST_MARKER = 200, LONGEST_HEADING = 48 };

struct readers {
    struct reader {
        const struct importer *importer;
        void *state; /* NULL until its marker is found */
    } * items;
    size_t count;
    size_t capacity;
    const struct importer *first; /* to add a run, or to give a reason for none */
    bool at_last_resort;
};

static void find_markers(struct readers *readers, struct input *input) {
    do {
        for (size_t i = 0; i < readers->count; i++) {
            struct reader *reader = &readers->items[i];
            if (!reader->state &&
                pattern_search(reader->importer->marker, input->data + input->start,
                               input->end - input->start, NULL)) {
                reader->state = mem_zeroed(1, reader->importer->state_size);
            }
        }
        input->start = input->end > LONGEST_MARKER ? input->end - LONGEST_MARKER : 0;
    } while (input_more(input));
}

static void offer(struct reading *reading, struct readers *readers, const char *line) {
    for (size_t i = 0; i < readers->count; i++) {
        struct reader *reader = &readers->items[i];
        size_t before = reading->runs.count;
        const char *skipped = reading->skipped;
        if (reader->state && reader->importer->is_last_resort == readers->at_last_resort) {
            reader->importer->read_line(reading, reader->state, line);
        }
        if (reader->state && !line) {
            memset(reader->state, 0, reader->importer->state_size);
        }
        if (!readers->first && (reading->runs.count > before || reading->skipped != skipped ||
                                reading->record_failed)) {
            readers->first = reader->importer;
        }
    }
}

/* Takes out a terminal's codes for colour and movement, in place. */
static void drop_escapes(char *line) {
    char *to = strchr(line, '\x1B');
    for (const char *from = to; to && (*to = *from); from += *from != '\0') {
        if (*from == '\x1B' && from[1] == '[') {
            from += 2 + strspn(from + 2, "0123456789;?");
        } else {
            to++;
        }
    }
}

/* A heading ends what stood under the last. Its words become a short name. */
static bool take_heading(struct reading *reading, struct readers *readers, const char *line) {
    /* Not a result that was pasted with a comment mark before each line. */
    static struct pattern heading = {.source =
                                         "\\A(#{1,6}) +(?!.*(?:===|---|:  +\\d))([^|]*\\w[^|]*)$"};
    struct match match;
    if (*line != '#' || !pattern_find(&heading, line, &match)) {
        return false;
    }
    offer(reading, readers, NULL);
    struct strings *headings = &reading->headings;
    while (headings->count >= match.groups[1].length) {
        free(headings->items[--headings->count]);
    }
    while (headings->count + 1 < match.groups[1].length) {
        strings_add(headings, "");
    }
    struct text name = {0};
    bool gap = false;
    char *safe = redact_title(match.groups[2].start);
    for (const char *at = safe; *at; at++) {
        if (*at == '<' && (at[1] == '/' || isalpha((unsigned char)at[1])) && strchr(at, '>')) {
            at = strchr(at, '>'); /* past a tag */
        }
        bool plain = *at & 0x80 || !strchr(" \t!\"#$%&'()*,/:;<=>?@[\\]^`{}~-", *at);
        if (name.length >= LONGEST_HEADING && !plain) {
            break;
        }
        if (plain) {
            text_join(&name, gap ? "-" : "", (char[]){*at, '\0'});
        }
        gap = !plain;
    }
    free(safe);
    strings_adopt(headings, text_take(&name));
    return true;
}

static void read_lines(struct reading *reading, struct readers *readers, struct input *input,
                       bool is_markdown) {
    bool fenced = false;
    reading->line = 0;
    for (char *line; (line = input_line(input, &reading->line_is_whole));) {
        reading->line++;
        drop_escapes(line);
        text_plain_spaces(line);
        fenced ^= text_starts_with(line + strspn(line, " >"), "```");
        if (!is_markdown || fenced || !take_heading(reading, readers, line)) {
            offer(reading, readers, line);
        }
    }
    offer(reading, readers, NULL);
    strings_free(&reading->headings);
    if (error_is_set(&input->fault)) {
        error_set(&reading->error, reading->line, "%s", input->fault.message);
    }
}

/* A notebook keeps a text as a list of its lines. */
static void add_lines(struct text *page, const cJSON *text) {
    text_add(page, json_string(text) ? json_string(text) : "");
    for (const cJSON *line = cJSON_IsArray(text) ? text->child : NULL; line; line = line->next) {
        add_lines(page, line);
    }
}

/* Writes a notebook, or the texts of any other JSON, as a Markdown page. */
static void add_texts(struct text *page, const cJSON *node) {
    const char *kind = json_string(json_get(node, "cell_type"));
    const cJSON *outputs = json_get(node, "outputs");
    if (text_equal(kind, "markdown")) {
        add_lines(page, json_get(node, "source"));
        text_add(page, "\n");
    } else if (kind) {
        text_add(page, "```\n");
        for (const cJSON *output = outputs ? outputs->child : NULL; output; output = output->next) {
            add_lines(page, json_get(output, "text"));
            add_lines(page, json_get(json_get(output, "data"), "text/plain"));
        }
        text_add(page, "\n```\n");
    } else if (json_string(node) && strchr(node->valuestring, '\n')) {
        text_addf(page, "```\n%s\n```\n", node->valuestring);
    }
    for (const cJSON *item = kind ? NULL : node->child; item; item = item->next) {
        add_texts(page, item);
    }
}

static void read_json_texts(struct reading *reading, struct readers *readers, struct input *input) {
    struct records records = {.input = input};
    struct text page = {0};
    while (page.length < reading->limit && records_next(&records, &reading->error)) {
        add_texts(&page, records.value);
    }
    records_free(&records);
    struct input texts;
    input_from_memory(&texts, text_string(&page), page.length);
    text_free(&page);
    read_lines(reading, readers, &texts, true);
    input_close(&texts);
}

/* By its name; but not a run that was made without one, or after one. */
static bool is_warm_up(const char *path) {
    static struct pattern warm_up = {
        .source =
            "(?i)(?:no|with|without|after|post)[-_ ]?warm[-_ ]?up(*SKIP)(*FAIL)|warm[-_ ]?up"};
    return pattern_find(&warm_up, path_name(path), NULL);
}

const struct importer *printed_read(struct reading *reading, struct input *input, bool in_json) {
    struct readers readers = {0};
    for (const struct importer *const *at = importers; *at; at++) {
        if ((*at)->marker) {
            *LIST_PUSH(&readers) = (struct reader){*at, NULL};
        }
    }
    size_t before = reading->runs.count;
    struct error earlier = reading->error;
    reading->error = (struct error){0};
    reading->record_failed = false;
    find_markers(&readers, input);
    for (int last = 0; last < 2 && !readers.first && !(last && before); last++) {
        bool is_marked = false;
        for (size_t i = 0; i < readers.count; i++) {
            is_marked |=
                readers.items[i].state && readers.items[i].importer->is_last_resort == last;
        }
        readers.at_last_resort = last;
        if (!is_marked || !reading_restart(reading, input)) {
            continue;
        }
        if (in_json) {
            read_json_texts(reading, &readers, input);
        } else {
            read_lines(reading, &readers, input, name_is_markdown(reading->path));
        }
    }
    reading->error = readers.first ? reading->error : earlier; /* if so, it never was JSON */
    if (reading->runs.count > before && is_warm_up(reading->path)) {
        reading_drop_runs(reading, before);
        reading->skipped =
            "printed runs in a file that is named as a warm-up; rename it to import them";
    }
    reading_keep_apart(reading, before, true);
    for (size_t i = 0; i < readers.count; i++) {
        free(readers.items[i].state);
    }
    free(readers.items);
    return readers.first;
}
