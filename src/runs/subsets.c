#include "runs/subsets.h"

#include "base/map.h"
#include "base/mem.h"
#include "base/order.h"

#include <ctype.h>

/* These bound the work. Real folders have a few groupings, and short names. */
enum { MOST_GROUPINGS = 16, LONGEST_NAME = 80 };

/* The keys that some rows state. */
struct grouping_keys {
    uint64_t hash;
    size_t count;
    const struct evidence *example;
};

/* What has one set of labels. */
struct labelled {
    uint64_t labels;
    struct record_list rows;
    struct {
        struct record_list *items;
        size_t count;
        size_t capacity;
    } files;
};

struct search {
    struct {
        struct labelled *items;
        size_t count;
        size_t capacity;
    } sets;
    struct map set_places;  /* by labels, from 1 */
    struct map file_places; /* by labels and file, from 1 */
};

static bool is_stated(const struct claim *claim) {
    return claim->rank == RANK_RECORD;
}

/* A set of labels is the sum of these, in any order. */
static uint64_t hash_label(const char *name, const void *value, size_t length) {
    struct key key = {0};
    key_add_text(&key, name);
    key_add_bytes(&key, value, length);
    return key.low;
}

static uint64_t hash_claim(const struct claim *claim) {
    const struct value *value = &claim->value;
    return value->text ? hash_label(claim->key, value->text, strlen(value->text))
                       : hash_label(claim->key, &value->number, sizeof value->number);
}

static uint64_t labels_of(const struct record *row) {
    const struct evidence *evidence = &row->run->evidence;
    uint64_t labels = 0;
    for (size_t i = 0; i < evidence->count; i++) {
        labels += is_stated(&evidence->items[i]) ? hash_claim(&evidence->items[i]) : 0;
    }
    return labels;
}

static struct grouping_keys keys_of(const struct record *row) {
    struct grouping_keys keys = {.example = &row->run->evidence};
    for (size_t i = 0; i < keys.example->count; i++) {
        if (is_stated(&keys.example->items[i])) {
            keys.hash += hash_label(keys.example->items[i].key, "", 0);
            keys.count++;
        }
    }
    return keys;
}

static int fewest_keys_first(const void *left, const void *right) {
    const struct grouping_keys *a = left;
    const struct grouping_keys *b = right;
    return a->count != b->count ? ORDER(a->count, b->count) : ORDER(a->hash, b->hash);
}

static uint64_t place_key(uint64_t labels, const struct record *record) {
    return labels + hash_label("", &record->file, sizeof record->file);
}

static void add_row(struct search *search, struct record *row) {
    uint64_t labels = labels_of(row);
    int64_t *place = map_at(&search->set_places, labels);
    if (!*place) {
        LIST_PUSH(&search->sets)->labels = labels;
        *place = (int64_t)search->sets.count;
    }
    *LIST_PUSH(&search->sets.items[*place - 1].rows) = row;
}

static void add(struct search *search, uint64_t labels, struct record *record) {
    int64_t set_place = map_get(&search->set_places, labels);
    if (!set_place) {
        return;
    }
    struct labelled *set = &search->sets.items[set_place - 1];
    int64_t *place = map_at(&search->file_places, place_key(labels, record));
    if (!*place) {
        *LIST_PUSH(&set->files) = (struct record_list){0};
        *place = (int64_t)set->files.count;
    }
    struct record_list *records = &set->files.items[*place - 1];
    if (!records->count || records->items[records->count - 1] != record) {
        *LIST_PUSH(records) = record;
    }
}

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || (unsigned char)c >= 0x80;
}

/* With each run of whole words in `name` as the value of the key that the record lacks. */
static void add_by_words(struct search *search, uint64_t labels, const char *lacked,
                         const char *name, struct record *record) {
    for (const char *start = name; *start; start++) {
        bool starts_word = is_in_word(*start) && (start == name || !is_in_word(start[-1]));
        for (const char *last = start; starts_word && *last; last++) {
            if (is_in_word(*last) && !is_in_word(last[1])) {
                add(search, labels + hash_label(lacked, start, (size_t)(last + 1 - start)), record);
            }
        }
    }
}

static void add_by_keys(struct search *search, const struct evidence *keys, struct record *record) {
    const struct evidence *evidence = &record->run->evidence;
    const struct claim *lacked = NULL;
    uint64_t labels = 0;
    for (const struct claim *key = keys->items; key && key < keys->items + keys->count; key++) {
        const struct claim *own =
            is_stated(key) ? evidence_find(evidence, key->key, RANK_RECORD) : NULL;
        if (is_stated(key) && !own && lacked) {
            return;
        }
        lacked = is_stated(key) && !own ? key : lacked;
        labels += own ? hash_claim(own) : 0;
    }
    if (!lacked) {
        add(search, labels, record);
    }
    for (size_t i = 0; lacked && i < evidence->count; i++) {
        const struct claim *claim = &evidence->items[i];
        if (is_stated(claim) && claim->value.text && strlen(claim->value.text) <= LONGEST_NAME &&
            !evidence_find(keys, claim->key, RANK_RECORD)) {
            add_by_words(search, labels, lacked->key, claim->value.text, record);
        }
    }
}

/* Frees the set. */
static void hand_over(const struct search *search, struct labelled *set, subsets_found *found) {
    size_t alone = 0;
    for (size_t i = 0; i < set->rows.count; i++) {
        struct record *row = set->rows.items[i];
        int64_t place = map_get(&search->file_places, place_key(set->labels, row));
        if (place && set->files.items[place - 1].count == 1) {
            set->rows.items[alone++] = row;
        }
    }
    set->rows.count = alone;
    size_t subsets = 0;
    for (size_t i = 0; i < set->files.count; i++) {
        if (set->files.items[i].count > 1) {
            set->files.items[subsets++] = set->files.items[i];
        } else {
            free(set->files.items[i].items);
        }
    }
    if (alone && subsets) {
        found(set->rows, set->files.items, subsets);
    }
    while (subsets) {
        free(set->files.items[--subsets].items);
    }
    free(set->files.items);
    free(set->rows.items);
}

void subsets_find(struct record_list rows, struct record_list records, subsets_found *found) {
    struct search search = {0};
    struct map seen = {0};
    struct {
        struct grouping_keys *items;
        size_t count;
        size_t capacity;
    } groupings = {0};
    for (size_t i = 0; i < rows.count; i++) {
        struct grouping_keys keys = keys_of(rows.items[i]);
        add_row(&search, rows.items[i]);
        if (!(*map_at(&seen, keys.hash))++) {
            *LIST_PUSH(&groupings) = keys;
        }
    }
    order_items(groupings.items, groupings.count, sizeof *groupings.items, fewest_keys_first);
    for (size_t i = 0; i < records.count; i++) {
        for (size_t j = 0; j < groupings.count && j < MOST_GROUPINGS; j++) {
            add_by_keys(&search, groupings.items[j].example, records.items[i]);
        }
    }
    for (size_t i = 0; i < search.sets.count; i++) {
        hand_over(&search, &search.sets.items[i], found);
    }
    free(search.sets.items);
    free(groupings.items);
    map_free(&seen);
    map_free(&search.set_places);
    map_free(&search.file_places);
}
