#include "analysis/compare_sides.h"

#include "base/mem.h"
#include "base/suggest.h"
#include "model/columns.h"
#include "model/spell.h"
#include "model/variant.h"
#include "read/number.h"
#include "stats/summary.h"

#include <math.h>
#include <string.h>

static const char workload_and_load[] =
    "kind dataset isl osl x_name x concurrency request_rate batch_size";

struct condition {
    char *key;
    char sign[3];
    const char *value; /* points into the text */
};

static bool parse_condition(const char *text, struct condition *condition) {
    size_t key = strcspn(text, "=<>!");
    size_t sign = !text[key] ? 0 : text[key] != '=' && text[key + 1] == '=' ? 2 : 1;
    *condition = (struct condition){mem_strndup(text, key), "", text + key + sign};
    memcpy(condition->sign, text + key, sign);
    return key && sign && !text_equal(condition->sign, "!");
}

bool side_check_syntax(const char *text, struct error *error) {
    struct strings parts = strings_split(text, ',');
    bool ok = true;
    for (size_t i = 0; ok && i < parts.count; i++) {
        struct condition condition;
        ok = parse_condition(parts.items[i], &condition) ||
             FAIL(error, "a side is KEY=VALUE[,KEY=VALUE], with =, !=, < or >; not \"%s\"", text);
        free(condition.key);
    }
    strings_free(&parts);
    return ok;
}

/* A column's value, or that of a key of `variant`; "" for neither. The caller frees it. */
static char *value_of(const struct rows *repeats, size_t row, const char *key) {
    char *in_variant = rows_find(repeats, key) < repeats->names.count
                           ? NULL
                           : variant_value(rows_text(repeats, row, "variant"), key);
    if (in_variant) {
        return in_variant;
    }
    struct text value = {0};
    cell_write(&value, rows_cell(repeats, row, key));
    return text_take(&value);
}

static bool holds(const struct condition *condition, const struct rows *repeats, size_t row) {
    char *value = value_of(repeats, row, condition->key);
    /* Defaults are left out of a run's labels, so "spec=none" asks for the runs without one. */
    const char *wanted =
        !*value && text_in(condition->value, "none off null") ? "" : condition->value;
    if (text_equal(condition->key, "model") &&
        text_equal(wanted, rows_text(repeats, row, "common_model"))) {
        free(value);
        value = mem_strdup(wanted);
    }
    double a;
    double b;
    int order = text_equal(condition->key, "measured_at")
                    ? strncmp(value, wanted, *wanted ? strlen(wanted) : 1)
                : text_in(condition->key, "framework_version") ? strverscmp(value, wanted)
                : !rows_text(repeats, row, condition->key) && number_parse(value, &a) &&
                        number_parse(wanted, &b)
                    ? (a > b) - (a < b)
                    : strcmp(value, wanted);
    bool result = condition->sign[0] == '!' ? order != 0
                  : order == 0              ? strchr(condition->sign, '=') != NULL
                               : *value && condition->sign[0] == (order < 0 ? '<' : '>');
    free(value);
    return result;
}

static bool explain_empty(const struct side *side, const struct rows *repeats,
                          struct error *error) {
    const char *key = side->keys.items[0];
    struct strings seen = {0};
    struct text list = {0};
    for (size_t row = 0; row < rows_count(repeats) && seen.count < 12; row++) {
        char *value = value_of(repeats, row, key);
        if (*value && !strings_contain(&seen, value)) {
            strings_add(&seen, value);
            text_join(&list, ", ", value);
        }
        free(value);
    }
    struct suggestion suggestion = {.typed = key};
    for (size_t i = 0; i < repeats->names.count; i++) {
        suggest_offer(&suggestion, repeats->names.items[i]);
    }
    if (seen.count) {
        error_set(error, 0, "no run has %s; values of %s: %s", side->text, key, list.data);
    }
    error_set(error, 0, "no run has %s%s", side->text,
              suggestion.distance ? suggest_phrase(&suggestion, "") : "");
    strings_free(&seen);
    text_free(&list);
    return false;
}

bool side_select(struct side *side, const struct rows *repeats, struct error *error) {
    struct strings parts = strings_split(side->text, ',');
    struct condition *conditions = mem_zeroed(parts.count, sizeof *conditions);
    for (size_t i = 0; i < parts.count; i++) {
        parse_condition(parts.items[i], &conditions[i]);
        strings_adopt(&side->keys, conditions[i].key);
    }
    double point_id = NAN;
    for (size_t row = 0; row < rows_count(repeats); row++) {
        bool selected = true;
        for (size_t i = 0; selected && i < parts.count; i++) {
            selected = holds(&conditions[i], repeats, row);
        }
        if (selected && rows_number(repeats, row, "point_id") != point_id) {
            point_id = rows_number(repeats, row, "point_id");
            LIST_PUSH(&side->points)->repeats = repeats;
        }
        if (selected) {
            *LIST_PUSH(&side->points.items[side->points.count - 1]) = row;
        }
    }
    free(conditions);
    strings_free(&parts);
    return side->points.count || explain_empty(side, repeats, error);
}

struct keyed {
    char *key;
    struct side_point *point;
    size_t side;
};

static int compare_keyed(const void *a, const void *b) {
    const struct keyed *first = a;
    const struct keyed *second = b;
    int order = strcmp(first->key, second->key);
    return order ? order : (first->side > second->side) - (first->side < second->side);
}

/* A variant without the keys that the sides name, or measured lengths. */
static void add_variant(struct text *key, const char *variant, struct side *const sides[2]) {
    struct strings pairs = variant_pairs(variant);
    for (size_t i = 0; i < pairs.count; i++) {
        char *name = mem_strndup(pairs.items[i], strcspn(pairs.items[i], "="));
        text_add(key, strings_contain(&sides[0]->keys, name) ||
                              strings_contain(&sides[1]->keys, name) ||
                              variant_is_measured(pairs.items[i])
                          ? ""
                          : pairs.items[i]);
        free(name);
    }
    strings_free(&pairs);
}

/* Sorts the points of both sides by the named columns. Returns whether any key is on both sides;
 * with `pair`, also matches the points that are alone with their key on each. */
static bool group(struct side *const sides[2], const struct rows *repeats, const char *names,
                  bool pair) {
    size_t count = 0;
    struct keyed *all = mem_zeroed(sides[0]->points.count + sides[1]->points.count, sizeof *all);
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < sides[side]->points.count; i++) {
            struct side_point *point = &sides[side]->points.items[i];
            struct text key = {0};
            for (size_t column = 0; column < repeats->names.count; column++) {
                const char *name = repeats->names.items[column];
                const struct cell *cell = rows_at(repeats, point->items[0], column);
                if (!text_in(name, names) || strings_contain(&sides[0]->keys, name) ||
                    strings_contain(&sides[1]->keys, name)) {
                    continue;
                }
                if (text_equal(name, "variant")) {
                    add_variant(&key, rows_text(repeats, point->items[0], name), sides);
                } else {
                    cell_write(&key, text_equal(name, "model")
                                         ? rows_cell(repeats, point->items[0], "common_model")
                                         : cell);
                }
                text_add_char(&key, '\x1F');
            }
            all[count++] = (struct keyed){text_take(&key), point, side};
        }
    }
    qsort(all, count, sizeof *all, compare_keyed);
    bool shared = false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && text_equal(all[end].key, all[first].key)) {
            end++;
        }
        bool both = all[first].side != all[end - 1].side;
        shared = shared || both;
        for (size_t i = first; pair && i < end; i++) {
            all[i].point->ambiguous = both && end - first > 2;
            all[i].point->match =
                both && end - first == 2 ? all[first + end - 1 - i].point : all[i].point->match;
        }
    }
    for (size_t i = 0; i < count; i++) {
        free(all[i].key);
    }
    free(all);
    return shared;
}

static bool has_choice(const struct side *side) {
    bool any = false;
    for (size_t i = 0; i < side->points.count; i++) {
        any = any || side->points.items[i].ambiguous;
    }
    return any;
}

void sides_match(struct side *base, struct side *candidate, const struct rows *repeats) {
    struct side *const sides[2] = {base, candidate};
    struct text names = {0};
    text_add(&names, workload_and_load);
    group(sides, repeats, names.data, true);
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        if (columns[column].role & IN_SERIES &&
            group(sides, repeats, columns[column].name, false)) {
            text_join(&names, " ", columns[column].name);
        }
    }
    /* Measured lengths count only where they leave a choice, since a side may cut its replies
     * short. */
    if (group(sides, repeats, names.data, true) && has_choice(base) &&
        group(sides, repeats, "workload", false)) {
        text_add(&names, " workload");
        group(sides, repeats, names.data, true);
    }
    text_free(&names);
}

void side_free(struct side *side) {
    for (size_t i = 0; i < side->points.count; i++) {
        free(side->points.items[i].items);
    }
    free(side->points.items);
    strings_free(&side->keys);
}

struct sample side_sample(const struct side_point *point, const char *name) {
    struct sample sample = {mem_zeroed(point->count, sizeof(double)), 0, NAN};
    for (size_t i = 0; i < point->count; i++) {
        double value = rows_number(point->repeats, point->items[i], name);
        if (!isnan(value)) {
            sample.values[sample.count++] = value;
        }
    }
    sample.median = stats_quantile(sample.values, sample.count, 0.5);
    return sample;
}

double side_median(const struct side_point *point, const char *name) {
    struct sample sample = side_sample(point, name);
    free(sample.values);
    return sample.median;
}

char *side_describe(const struct side_point *point) {
    static const char *const labels[] = {"profile", "sweep", "config"};
    struct text name = {0};
    for (size_t i = 0; i < COUNT(labels); i++) {
        const char *label = rows_text(point->repeats, point->items[0], labels[i]);
        if (label) {
            text_join(&name, "/", label);
        }
    }
    const char *workload = rows_text(point->repeats, point->items[0], "workload");
    if (workload) {
        text_join(&name, " ", workload);
    }
    text_add_char(&name, ' ');
    spell_load(&name, point->repeats, point->items[0], "x");
    return text_take(&name);
}

bool sides_share_runs(const struct side *base, const struct side *candidate, size_t rows) {
    bool *taken = mem_zeroed(rows, sizeof(bool));
    bool shared = false;
    for (const struct side *side = base; side; side = side == base ? candidate : NULL) {
        for (size_t i = 0; i < side->points.count; i++) {
            for (size_t j = 0; j < side->points.items[i].count; j++) {
                shared = shared || taken[side->points.items[i].items[j]];
                taken[side->points.items[i].items[j]] = true;
            }
        }
    }
    free(taken);
    return shared;
}
