#include "analysis/grouping.h"

#include "base/files.h"
#include "base/mem.h"
#include "labels/path_guess.h"
#include "model/columns.h"
#include "model/variant.h"

#include <math.h>

enum { MOST_NAMED = 3, MOST_COMPARED = 2000 };

/* A label in which neighbours differ. */
struct difference {
    char *name;
    size_t pairs;
    char *example;
};

struct differences {
    struct difference *items;
    size_t count;
    size_t capacity;
};

static void note(struct differences *all, const char *name, const char *a, const char *b) {
    if (text_equal(a, b)) {
        return;
    }
    size_t i = 0;
    while (i < all->count && !text_equal(all->items[i].name, name)) {
        i++;
    }
    if (i == all->count) {
        *LIST_PUSH(all) = (struct difference){
            mem_strdup(name), 0,
            text_format("%s and %s", a && *a ? a : "none", b && *b ? b : "none")};
    }
    all->items[i].pairs++;
}

static void note_variants(struct differences *all, const char *a, const char *b) {
    struct strings pairs = variant_pairs(a);
    for (size_t i = 0; i < pairs.count; i++) {
        char *key = mem_strndup(pairs.items[i], strcspn(pairs.items[i], "="));
        char *own = variant_value(a, key);
        char *other = variant_value(b, key);
        note(all, key, own, other);
        free(other);
        free(own);
        free(key);
    }
    strings_free(&pairs);
}

static void note_pair(struct differences *all, const struct rows *curves,
                      const struct column_list *labels, size_t first, size_t second) {
    for (size_t i = 0; i < labels->count; i++) {
        const char *name = labels->items[i]->name;
        struct text a = {0};
        struct text b = {0};
        cell_write(&a, rows_cell(curves, first, name));
        cell_write(&b, rows_cell(curves, second, name));
        if (text_equal(name, "variant")) {
            note_variants(all, a.data, b.data);
        } else {
            note(all, name, text_string(&a), text_string(&b));
        }
        text_free(&a);
        text_free(&b);
    }
}

static int commonest_first(const void *left, const void *right) {
    const struct difference *a = left;
    const struct difference *b = right;
    return a->pairs == b->pairs ? strcmp(a->name, b->name) : a->pairs < b->pairs ? 1 : -1;
}

static void tell_differences(struct strings *sentences, const struct rows *curves,
                             const size_t *lone, size_t count) {
    struct column_list labels;
    columns_select("series concurrency", &labels);
    struct differences all = {0};
    for (size_t i = 1; i < count; i++) {
        note_pair(&all, curves, &labels, lone[i - 1], lone[i]);
    }
    if (all.count) {
        qsort(all.items, all.count, sizeof *all.items, commonest_first);
    }
    struct text list = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (i < MOST_NAMED && 3 * all.items[i].pairs >= all.items[0].pairs) {
            text_addf(&list, "%s%s (%s)", i ? ", " : "", all.items[i].name, all.items[i].example);
        }
        free(all.items[i].name);
        free(all.items[i].example);
    }
    if (list.length) {
        strings_adopt(sentences, text_format("Neighbouring curves differ in %s.", list.data));
    }
    text_free(&list);
    free(all.items);
}

static const char *below_root(const char *path, const struct strings *roots) {
    for (size_t i = 0; i < roots->count; i++) {
        if (path_below(path, roots->items[i]) != path) {
            return path_below(path, roots->items[i]);
        }
    }
    return path_name(path);
}

static struct path_guess guess_pattern(const struct rows *curves, const size_t *lone, size_t count,
                                       const struct strings *roots) {
    struct column_list labels;
    columns_select("series concurrency -sweep -config", &labels);
    struct lone_file *files = mem_zeroed(count, sizeof *files);
    struct strings others = {0};
    for (size_t i = 0; i < count; i++) {
        struct text key = {0};
        for (size_t j = 0; j < labels.count; j++) {
            cell_write(&key, rows_cell(curves, lone[i], labels.items[j]->name));
            text_add(&key, "/");
        }
        strings_adopt(&others, text_take(&key));
        files[i] = (struct lone_file){below_root(rows_text(curves, lone[i], "path"), roots),
                                      others.items[i], rows_text(curves, lone[i], "x_name"),
                                      rows_number(curves, lone[i], "x")};
    }
    struct path_guess guess = path_guess(files, count);
    strings_free(&others);
    free(files);
    return guess;
}

static void tell_next_step(struct strings *sentences, const struct rows *curves, const size_t *lone,
                           size_t count, const struct strings *roots) {
    struct path_guess guess = guess_pattern(curves, lone, count, roots);
    if (guess.pattern && !strchr(guess.pattern, '\'')) {
        strings_adopt(sentences, text_format("If %s, start from: --pattern '%s' --dry-run",
                                             guess.guesses_load
                                                 ? "the number in the names is the concurrency"
                                                 : "the starred words say nothing about the set-up",
                                             guess.pattern));
    } else {
        strings_add(sentences, "To set them side by side: benchdb pivot output_throughput --rows "
                               "workload --cols setup");
    }
    free(guess.pattern);
}

struct strings grouping_explain(const struct rows *curves, const struct strings *roots) {
    size_t *lone = mem_zeroed(MOST_COMPARED, sizeof *lone);
    size_t count = 0;
    for (size_t row = 0; row < rows_count(curves) && count < MOST_COMPARED; row++) {
        if (rows_number(curves, row, "points") == 1) {
            lone[count++] = row;
        }
    }
    struct strings sentences = {0};
    tell_differences(&sentences, curves, lone, count);
    tell_next_step(&sentences, curves, lone, count, roots);
    free(lone);
    return sentences;
}
