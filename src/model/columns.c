#include "model/columns.h"

#include "base/mem.h"
#include "base/text.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

const struct column_info columns[] = {
#define STORED(id, text, kind, ...) {.name = text, .type = kind, __VA_ARGS__},
#define DERIVED(text, ...) {.name = text, .type = TYPE_REAL, __VA_ARGS__},
#include "model/columns.def"
    {0}};

_Static_assert(COUNT(columns) <= MOST_COLUMNS, "a column_list must hold every column");

/* The columns by a hash of their names; each slot has a place in `columns`, from 1. */
static unsigned char slots[4 * MOST_COLUMNS];

static unsigned char *slot_of(const char *name) {
    size_t at = 0;
    for (const char *letter = name; *letter; letter++) {
        at = 33 * at + (unsigned char)*letter;
    }
    while (slots[at % COUNT(slots)] &&
           !text_equal(columns[slots[at % COUNT(slots)] - 1].name, name)) {
        at++;
    }
    return &slots[at % COUNT(slots)];
}

static void fill_slots(void) {
    for (size_t i = COUNT(columns) - 1; i--;) {
        *slot_of(columns[i].name) = (unsigned char)(i + 1);
    }
}

/* `count` if the name is none of the first so many. */
static size_t search(const char *name, size_t count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_slots);
    size_t place = *slot_of(name);
    return place && place <= count ? place - 1 : count;
}

enum column column_find(const char *name) {
    return (enum column)search(name, COLUMN_COUNT);
}

const struct column_info *column_named(const char *name) {
    const struct column_info *column = &columns[search(name, COUNT(columns) - 1)];
    return column->name ? column : NULL;
}

/* Marks the columns that one name of a column or a role stands for. */
static void mark(const char *name, bool marked[MOST_COLUMNS]) {
    static const struct {
        const char *name;
        enum column_role role;
    } roles[] = {{"series", IN_SERIES},  {"load", IN_POINT}, {"brief", BRIEF},
                 {"topology", TOPOLOGY}, {"pooled", POOLED}, {"ranged", WITH_RANGE}};
    unsigned role = 0;
    for (size_t i = 0; i < COUNT(roles); i++) {
        role |= text_equal(name, roles[i].name) ? roles[i].role : 0;
    }
    for (size_t i = 0; role && columns[i].name; i++) {
        marked[i] |= (columns[i].role & role) != 0;
    }
    for (size_t i = 0; text_equal(name, "stored") && i < COLUMN_COUNT; i++) {
        marked[i] = true;
    }
    marked[search(name, COUNT(columns) - 1)] = true;
}

/* What curves are ranked by unasked: the first of these that the rivals have. */
static const char ranking_figures[] =
    "output_throughput total_throughput request_throughput median_intvty mean_intvty "
    "median_e2e_ms mean_e2e_ms median_ttft_ms mean_ttft_ms";

void columns_select(const char *words, struct column_list *list) {
    list->count = 0;
    if (text_starts_with(words, "ranking")) {
        columns_select(ranking_figures, list);
        words += strlen("ranking");
    }
    for (size_t length; (length = strcspn(words += strspn(words, " \n"), " \n")); words += length) {
        bool removes = *words == '-';
        bool marked[MOST_COLUMNS] = {0};
        char *word = mem_strndup(words + removes, length - removes);
        for (char *rest = word, *name; (name = strsep(&rest, "+"));) {
            mark(name, marked);
        }
        free(word);
        size_t kept = 0;
        for (size_t i = 0; i < list->count; i++) {
            list->items[kept] = list->items[i];
            kept += !(removes && marked[list->items[i] - columns]);
            marked[list->items[i] - columns] = false;
        }
        list->count = kept;
        for (size_t i = 0; !removes && columns[i].name; i++) {
            if (marked[i]) {
                list->items[list->count++] = &columns[i];
            }
        }
    }
}

bool column_has(enum column column, unsigned roles) {
    return column < COLUMN_COUNT && columns[column].role & roles;
}

bool column_is_resolved(enum column column) {
    return columns[column].role & (LABELLED | RESOLVED);
}

const char *column_objection(enum column column, double number) {
    if (number < 0) {
        return "0 or more";
    }
    if (!(number < 9e15)) { /* past this, a double can't count */
        return "less than 9e15";
    }
    return columns[column].type != TYPE_REAL && number != trunc(number) ? "a whole number" : NULL;
}
