/* Paths of one shape are laid side by side, word by word. A word that varies is the load, or noise,
 * or else a setting. */
#include "labels/path_guess.h"

#include "base/mem.h"
#include "base/pattern.h"
#include "base/text.h"

#include <math.h>

enum { MOST_FILES = 2000 };

struct split_path {
    const struct lone_file *file;
    struct strings words;
    char *shape; /* the separators, with a # for each word */
    double x;
};

struct alike {
    struct split_path *items;
    size_t count;
};

enum word_use { WORD_CONSTANT, WORD_LOAD, WORD_SKIPPED, WORD_SETTING };

static struct pattern word_pattern = {.source = "(?:[^-_/. ]|(?<=\\d)\\.(?=\\d))+"};
static struct pattern numbered = {.source = "^([[:alpha:]=]*)(\\d+(?:\\.\\d+)?)([[:alpha:]]*)$"};

static struct split_path split(const struct lone_file *file) {
    struct split_path path = {.file = file, .x = file->x};
    struct text shape = {0};
    const char *at = file->path;
    for (struct match match; pattern_find(&word_pattern, at, &match);) {
        text_addf(&shape, "%.*s#", (int)(match.groups[0].start - at), at);
        strings_adopt(&path.words, match_text(&match, 0));
        at = match.groups[0].start + match.groups[0].length;
    }
    text_add(&shape, at);
    path.shape = text_take(&shape);
    return path;
}

static int by_shape(const void *a, const void *b) {
    return strcmp(((const struct split_path *)a)->shape, ((const struct split_path *)b)->shape);
}

static struct alike commonest_shape(struct split_path *paths, size_t count) {
    qsort(paths, count, sizeof *paths, by_shape);
    struct alike best = {paths, 0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !by_shape(&paths[first], &paths[end])) {
            end++;
        }
        best = end - first > best.count ? (struct alike){paths + first, end - first} : best;
    }
    return best;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Frees the list. */
static size_t count_distinct(struct strings *list) {
    size_t distinct = 0;
    qsort(list->items, list->count, sizeof(char *), by_text);
    for (size_t i = 0; i < list->count; i++) {
        distinct += !i || !text_equal(list->items[i], list->items[i - 1]);
    }
    strings_free(list);
    return distinct;
}

static size_t count_values(struct alike paths, size_t at) {
    struct strings values = {0};
    for (size_t i = 0; i < paths.count; i++) {
        strings_add(&values, paths.items[i].words.items[at]);
    }
    return count_distinct(&values);
}

/* How many curves the settings would give; `with_load`, how many points. */
static size_t count_groups(struct alike paths, const enum word_use *uses, bool with_load) {
    struct strings keys = {0};
    for (size_t nth = 0; nth < paths.count; nth++) {
        const struct split_path *path = &paths.items[nth];
        struct text key = {0};
        text_addf(&key, "%s/%g", path->file->others, with_load ? path->x : 0);
        for (size_t at = 0; at < path->words.count; at++) {
            text_join(&key, "/", uses[at] == WORD_SETTING ? path->words.items[at] : "");
        }
        strings_adopt(&keys, text_take(&key));
    }
    return count_distinct(&keys);
}

static bool same_span(struct span a, struct span b) {
    return a.length == b.length && !memcmp(a.start, b.start, a.length);
}

/* The number in a word that has the same letters around it as the first path's; else NaN. */
static double number_at(struct alike paths, size_t index, size_t at) {
    struct match first;
    struct match own;
    return pattern_find(&numbered, paths.items[0].words.items[at], &first) &&
                   pattern_find(&numbered, paths.items[index].words.items[at], &own) &&
                   same_span(first.groups[1], own.groups[1]) &&
                   same_span(first.groups[3], own.groups[3])
               ? strtod(own.groups[2].start, NULL)
               : NAN;
}

static bool all_numbered(struct alike paths, size_t at) {
    bool all = true;
    for (size_t i = 0; all && i < paths.count; i++) {
        all = !isnan(number_at(paths, i, at));
    }
    return all;
}

/* Where the records have no load, any small whole number may be it. */
static bool is_load(struct alike paths, size_t at) {
    bool all = true;
    for (size_t i = 0; all && i < paths.count; i++) {
        double number = number_at(paths, i, at);
        all = isnan(paths.items[i].x) ? number >= 1 && number <= 8192 && number == floor(number)
                                      : number == paths.items[i].x;
    }
    return all;
}

static void judge_words(struct alike paths, enum word_use *uses, size_t count) {
    bool has_load = false;
    for (size_t at = count; at--;) {
        uses[at] = count_values(paths, at) == 1      ? WORD_CONSTANT
                   : !has_load && is_load(paths, at) ? WORD_LOAD
                                                     : WORD_SETTING;
        has_load = has_load || uses[at] == WORD_LOAD;
        for (size_t i = 0; uses[at] == WORD_LOAD && i < paths.count; i++) {
            paths.items[i].x = number_at(paths, i, at);
        }
    }
    size_t points = count_groups(paths, uses, true);
    for (size_t at = count; at--;) {
        if (uses[at] == WORD_SETTING) {
            uses[at] = WORD_SKIPPED;
            uses[at] = count_groups(paths, uses, true) == points ? WORD_SKIPPED : WORD_SETTING;
        }
    }
}

static void add_word(struct text *pattern, struct alike paths, size_t at, const char *key) {
    struct match match;
    if (all_numbered(paths, at) && pattern_find(&numbered, paths.items->words.items[at], &match)) {
        text_addf(pattern, "%.*s%s%s", (int)match.groups[1].length, match.groups[1].start, key,
                  match.groups[3].start);
    } else {
        text_add(pattern, key);
    }
}

static char *write_pattern(struct alike paths, const enum word_use *uses) {
    const struct split_path *first = paths.items;
    const char *load = isnan(first->file->x) ? "concurrency" : first->file->x_name;
    struct text pattern = {0};
    size_t at = 0;
    size_t settings = 0;
    for (const char *shape = first->shape; *shape; at += *shape++ == '#') {
        if (*shape != '#' || at >= first->words.count) {
            text_add_char(&pattern, *shape);
        } else if (uses[at] == WORD_CONSTANT) {
            text_add(&pattern, first->words.items[at]);
        } else {
            char *key = uses[at] == WORD_LOAD      ? text_format("{%s}", load)
                        : uses[at] == WORD_SKIPPED ? mem_strdup("*")
                                                   : text_format("{setting%zu}", ++settings);
            add_word(&pattern, paths, at, key);
            free(key);
        }
    }
    return text_take(&pattern);
}

struct path_guess path_guess(const struct lone_file *files, size_t count) {
    count = count < MOST_FILES ? count : MOST_FILES;
    struct split_path *all = mem_zeroed(count, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        all[i] = split(&files[i]);
    }
    struct path_guess guess = {0};
    struct alike paths = commonest_shape(all, count);
    if (paths.count > 1) {
        enum word_use *uses = mem_zeroed(paths.items->words.count, sizeof *uses);
        judge_words(paths, uses, paths.items->words.count);
        if (2 * count_groups(paths, uses, false) <= count_groups(paths, uses, true)) {
            guess = (struct path_guess){write_pattern(paths, uses), isnan(paths.items->file->x)};
        }
        free(uses);
    }
    for (size_t i = 0; i < count; i++) {
        strings_free(&all[i].words);
        free(all[i].shape);
    }
    free(all);
    return guess;
}
