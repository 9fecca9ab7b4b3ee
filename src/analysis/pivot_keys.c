#include "analysis/pivot_keys.h"

#include "base/mem.h"
#include "base/order.h"
#include "model/variant.h"

static struct pivot_key *add_key(struct pivot_keys *keys, const char *name) {
    struct pivot_key *key = LIST_PUSH(keys);
    key->name = mem_strdup(name);
    strings_add(&key->values.names, name);
    return key;
}

/* A value that reads as a number and back again is one, so that it sorts and charts as one. */
static void add_variant_value(struct rows *values, const char *value) {
    struct text digits = {0};
    double number = value ? strtod(value, NULL) : NAN;
    if (isfinite(number)) {
        text_add_number(&digits, number);
    }
    if (text_equal(digits.data, value)) {
        rows_add_real(values, number);
    } else {
        rows_add_text(values, value);
    }
    text_free(&digits);
}

static void add_variant_keys(struct pivot_keys *keys, const struct rows *points, const size_t *rows,
                             size_t count) {
    size_t first = keys->count;
    size_t column = rows_find(points, "variant");
    for (size_t i = 0; i < count; i++) {
        const struct cell *cell = rows_at(points, rows[i], column);
        struct strings pairs = variant_pairs(cell->type == CELL_TEXT ? cell->text : NULL);
        for (size_t pair = 0; pair < pairs.count; pair++) {
            char *equals = strchr(pairs.items[pair], '=');
            if (equals && (*equals = '\0', !pivot_keys_find(keys, pairs.items[pair]))) {
                add_key(keys, pairs.items[pair])->of_variant = true;
            }
        }
        strings_free(&pairs);
    }
    for (size_t index = first; index < keys->count; index++) {
        for (size_t i = 0; i < count; i++) {
            const struct cell *cell = rows_at(points, rows[i], column);
            char *value =
                variant_value(cell->type == CELL_TEXT ? cell->text : NULL, keys->items[index].name);
            add_variant_value(&keys->items[index].values, value);
            free(value);
        }
    }
}

struct pivot_keys pivot_keys_make(const struct rows *points, const size_t *rows, size_t count) {
    struct pivot_keys keys = {0};
    for (size_t column = 0; column < points->names.count; column++) {
        const char *name = points->names.items[column];
        if (!text_equal(name, "model")) {
            struct pivot_key *key =
                add_key(&keys, text_equal(name, "common_model") ? "model" : name);
            for (size_t i = 0; i < count; i++) {
                rows_add_copy(&key->values, rows_at(points, rows[i], column));
            }
        }
    }
    add_variant_keys(&keys, points, rows, count);
    return keys;
}

void pivot_keys_add_figure(struct pivot_keys *keys, const struct strings *figures,
                           const size_t *places, size_t count) {
    struct pivot_key *namesake = pivot_keys_find(keys, "figure");
    if (namesake) {
        free(namesake->name);
        namesake->name = mem_strdup("figure_");
    }
    struct pivot_key *key = add_key(keys, "figure");
    key->partition = (struct partition){mem_zeroed(count + 1, sizeof(size_t)), figures->count};
    for (size_t i = 0; i < count; i++) {
        rows_add_text(&key->values, figures->items[places[i]]);
        key->partition.of[i] = places[i];
    }
}

void pivot_keys_free(struct pivot_keys *keys) {
    for (size_t i = 0; i < keys->count; i++) {
        free(keys->items[i].name);
        free(keys->items[i].partition.of);
        rows_free(&keys->items[i].values);
    }
    free(keys->items);
}

struct pivot_key *pivot_keys_find(const struct pivot_keys *keys, const char *name) {
    for (size_t i = 0; i < keys->count; i++) {
        if (text_equal(keys->items[i].name, name)) {
            return &keys->items[i];
        }
    }
    return NULL;
}

typedef int point_order(const void *left, const void *right, void *context);

/* Points that are equal to the one before them aren't sorted, and most are. */
static struct partition number_groups(size_t count, point_order *order, void *context) {
    struct partition partition = {mem_zeroed(count, sizeof(size_t)), 0};
    size_t *leaders = mem_zeroed(count, sizeof *leaders);
    size_t led = 0;
    for (size_t i = 0, before = 0; i < count; before = i++) {
        bool leads = !i || order(&before, &i, context);
        partition.of[i] = leads ? 0 : SIZE_MAX;
        leaders[led] = i;
        led += leads;
    }
    qsort_r(leaders, led, sizeof *leaders, order, context);
    for (size_t i = 0; i < led; i++) {
        partition.groups += !i || order(&leaders[i - 1], &leaders[i], context);
        partition.of[leaders[i]] = partition.groups - 1;
    }
    for (size_t i = 1; i < count; i++) {
        partition.of[i] = partition.of[i] == SIZE_MAX ? partition.of[i - 1] : partition.of[i];
    }
    free(leaders);
    return partition;
}

static int by_value(const void *left, const void *right, void *values) {
    static const int places[] = {
        [CELL_INTEGER] = 0, [CELL_REAL] = 0, [CELL_TEXT] = 1, [CELL_NULL] = 2};
    const struct cell *a = (const struct cell *)values + *(const size_t *)left;
    const struct cell *b = (const struct cell *)values + *(const size_t *)right;
    return places[a->type] != places[b->type] ? places[a->type] - places[b->type]
           : a->type == CELL_TEXT             ? order_texts(a->text, b->text)
                                              : order_numbers(cell_number(a), cell_number(b));
}

struct partition pivot_key_partition(struct pivot_key *key) {
    if (!key->partition.of) {
        key->partition = number_groups(key->values.cells.count, by_value, key->values.cells.items);
    }
    return key->partition;
}

static int by_groups(const void *left, const void *right, void *context) {
    const struct partition *both = context;
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    const size_t *of = both[0].of[a] != both[0].of[b] ? both[0].of : both[1].of;
    return (of[a] > of[b]) - (of[a] < of[b]);
}

struct partition partition_refine(struct partition first, struct partition second, size_t count) {
    return number_groups(count, by_groups, (struct partition[]){first, second});
}
