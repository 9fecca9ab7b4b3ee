/* Warehouses store these bytes, so what a field means never changes. A record is its head and then
 * fields, and claims are fields alone. A field is a letter and its parts:
 *
 *   n  column, number              t  column, text
 *   c  rank, origin, key, number   k  rank, origin, key, text
 *   r  name, low, high             m  name, number
 *   e  extra   s  settings   p  path   q  what a pattern left of the path   o  first key
 *
 * Numbers are doubles, texts end with a zero, and rank and origin are a byte each. A column is two
 * bytes of the hash of its name, so that columns.def may gain columns anywhere. */
#include "store/write/packing.h"

#include "base/mem.h"
#include "model/figures.h"

#include <pthread.h>

struct head {
    char key[KEY_TEXT_SIZE - 1];
    int64_t bulk[BULK_KINDS];
    double twin[4]; /* tolerance, count, first and second */
    uint32_t requests;
    uint32_t position;
    int16_t grade;
    uint8_t family;
    uint8_t rank;
    uint8_t rest_rank;
    uint8_t one_load;
    uint8_t in_layout;
    uint8_t load_in_path;
};

_Static_assert(sizeof(struct head) == 96, "the head has no padding");

static uint16_t tags[COLUMN_COUNT];
static pthread_once_t tags_made = PTHREAD_ONCE_INIT;

static void make_tags(void) {
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        struct key key = {0};
        key_add_text(&key, columns[column].name);
        tags[column] = (uint16_t)key.low;
    }
}

static void add_number(struct text *bytes, double number) {
    text_append(bytes, (const char *)&number, sizeof number);
}

static void add_text(struct text *bytes, const char *text) {
    text_append(bytes, text, strlen(text) + 1);
}

static void add_named(struct text *bytes, char letter, const char *text) {
    if (text) {
        text_add_char(bytes, letter);
        add_text(bytes, text);
    }
}

static void add_columns(struct text *bytes, const struct run *run, bool labels) {
    pthread_once(&tags_made, make_tags);
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        if (run_knows(run, column) && column_is_resolved(column) == labels) {
            struct value value = run_value(run, column);
            char field[1 + sizeof *tags + sizeof(double)] = {value.text ? 't' : 'n'};
            memcpy(field + 1, &tags[column], sizeof *tags);
            memcpy(field + 1 + sizeof *tags, &value.number, sizeof(double));
            text_append(bytes, field, sizeof field - (value.text ? sizeof(double) : 0));
            if (value.text) {
                add_text(bytes, value.text);
            }
        }
    }
}

void pack_claims(struct text *bytes, const struct evidence *evidence) {
    for (size_t i = 0; i < evidence->count; i++) {
        const struct claim *claim = &evidence->items[i];
        text_append(
            bytes, (char[]){claim->value.text ? 'k' : 'c', (char)claim->rank, (char)claim->of_path},
            3);
        add_text(bytes, claim->key);
        if (claim->value.text) {
            add_text(bytes, claim->value.text);
        } else {
            add_number(bytes, claim->value.number);
        }
    }
}

void pack_figures(struct text *bytes, const struct run *run) {
    add_columns(bytes, run, false);
    add_named(bytes, 'e', run->extra_text);
    add_named(bytes, 's', run->settings_text);
    for (size_t i = 0; i < run->measures.count; i++) {
        add_named(bytes, 'm', run->measures.items[i].name);
        add_number(bytes, run->measures.items[i].value);
    }
}

void pack_record(struct text *bytes, const struct record *record) {
    const struct run *run = record->run;
    const struct identity *identity = &run->identity;
    struct head head = {
        .twin = {identity->tolerance_ms, identity->count, identity->first_ms, identity->second_ms},
        .requests = (uint32_t)record->requests,
        .position = (uint32_t)run->record,
        .grade = (int16_t)identity->grade,
        .family = (uint8_t)identity->family,
        .rank = (uint8_t)run->rank,
        .rest_rank = (uint8_t)run->place.rest_rank,
        .one_load = run->place.one_load,
        .in_layout = run->place.in_layout,
        .load_in_path = run->load_in_path};
    memcpy(head.key, identity->key, sizeof head.key);
    memcpy(head.bulk, record->bulk, sizeof head.bulk);
    text_append(bytes, (const char *)&head, sizeof head);
    add_columns(bytes, run, true);
    pack_figures(bytes, run);
    pack_claims(bytes, &run->evidence);
    for (size_t i = 0; i < run->figures.count; i++) {
        add_named(bytes, 'r', run->figures.items[i].name);
        add_number(bytes, run->figures.items[i].low);
        add_number(bytes, run->figures.items[i].high);
    }
    add_named(bytes, 'p', run->place.path);
    add_named(bytes, 'q', run->place.rest);
    add_named(bytes, 'o', record->first_key);
}

/* Past the end, it gives zeros and empty texts. */
struct cursor {
    const char *at;
    size_t left;
    bool damaged;
    enum column column; /* the last that was read, after which the next is looked for */
};

static void take(struct cursor *cursor, void *out, size_t size) {
    if (size > cursor->left) {
        memset(out, 0, size);
        *cursor = (struct cursor){.damaged = true};
        return;
    }
    memcpy(out, cursor->at, size);
    cursor->at += size;
    cursor->left -= size;
}

static double take_number(struct cursor *cursor) {
    double number;
    take(cursor, &number, sizeof number);
    return number;
}

static const char *take_text(struct cursor *cursor) {
    const char *text = cursor->at;
    const char *end = cursor->left ? memchr(text, '\0', cursor->left) : NULL;
    if (!end) {
        *cursor = (struct cursor){.damaged = true};
        return "";
    }
    cursor->left -= (size_t)(end + 1 - text);
    cursor->at = end + 1;
    return text;
}

static struct value take_value(struct cursor *cursor, bool is_text) {
    return is_text ? (struct value){NAN, mem_strdup(take_text(cursor))}
                   : (struct value){take_number(cursor), NULL};
}

static void take_column(struct cursor *cursor, struct run *run, bool is_text) {
    uint16_t tag;
    take(cursor, &tag, sizeof tag);
    for (size_t tries = 0; tags[cursor->column] != tag && tries < COLUMN_COUNT; tries++) {
        cursor->column = cursor->column + 1 < COLUMN_COUNT ? cursor->column + 1 : 0;
    }
    cursor->damaged |= tags[cursor->column] != tag;
    run_put(run, cursor->column, take_value(cursor, is_text));
}

static void take_claim(struct cursor *cursor, struct evidence *evidence, bool is_text) {
    unsigned char parts[2];
    take(cursor, parts, sizeof parts);
    const char *key = take_text(cursor);
    evidence_append(evidence, (enum rank)parts[0], key, take_value(cursor, is_text))->of_path =
        parts[1];
}

static void take_field(struct cursor *cursor, struct record *record) {
    struct run *run = record->run;
    static const char letters[] = "espqo";
    char **texts[] = {&run->extra_text, &run->settings_text, &run->place.path, &run->place.rest,
                      &record->first_key};
    char letter;
    take(cursor, &letter, 1);
    if (letter == 'n' || letter == 't') {
        take_column(cursor, run, letter == 't');
    } else if (letter == 'c' || letter == 'k') {
        take_claim(cursor, &run->evidence, letter == 'k');
    } else if (letter == 'm') {
        const char *name = take_text(cursor);
        run_add_measure(run, name, take_number(cursor));
    } else if (letter == 'r') {
        const char *name = take_text(cursor);
        double low = take_number(cursor);
        figures_add(&run->figures, name, low, take_number(cursor));
    } else if (letter && strchr(letters, letter)) {
        char **text = texts[strchr(letters, letter) - letters];
        free(*text);
        *text = mem_strdup(take_text(cursor));
    } else {
        cursor->damaged = true;
    }
}

bool unpack_record(const char *bytes, size_t length, struct record *record) {
    pthread_once(&tags_made, make_tags);
    struct cursor cursor = {.at = bytes, .left = length};
    struct head head;
    take(&cursor, &head, sizeof head);
    struct run *run = record->run = run_new_finished();
    run->identity = (struct identity){"",           head.grade,   (enum family)head.family,
                                      head.twin[0], head.twin[1], head.twin[2],
                                      head.twin[3]};
    memcpy(run->identity.key, head.key, sizeof head.key);
    memcpy(record->bulk, head.bulk, sizeof head.bulk);
    record->key = key_number(run->identity.key);
    record->requests = head.requests;
    run->record = head.position;
    run->rank = (enum rank)head.rank;
    run->place = (struct run_place){NULL, NULL, (enum rank)head.rest_rank, head.one_load != 0,
                                    head.in_layout != 0};
    run->load_in_path = head.load_in_path != 0;
    while (cursor.left && !cursor.damaged) {
        take_field(&cursor, record);
    }
    return !cursor.damaged;
}

bool unpack_claims(const char *bytes, size_t length, struct evidence *evidence) {
    struct cursor cursor = {.at = bytes, .left = length};
    while (cursor.left) {
        char letter;
        take(&cursor, &letter, 1);
        take_claim(&cursor, evidence, letter == 'k');
    }
    return !cursor.damaged;
}
