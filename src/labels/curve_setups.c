/* A set-up's name is its config without the words that restate its workload or model, and then as
 * many of its other labels as it takes to tell it from the curves that it will stand beside. */
#include "base/mem.h"
#include "base/order.h"
#include "labels/curve.h"
#include "model/variant.h"
#include "read/words.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const char *const length_words[LENGTH_COUNT] = {
    "i in ip isl input inputlen inlen ilen il prompt ctx pp",
    "o out op osl output outputlen outlen olen ol gen tg"};

/* Reads "128" or "8k" at `*at`, and says whether that is the curve's length. */
static bool take_length(const char **at, const struct curve_name *name, enum length length) {
    if (!isdigit((unsigned char)**at)) {
        return false;
    }
    double number = 0;
    for (; isdigit((unsigned char)**at); ++*at) {
        number = 10 * number + (**at - '0');
    }
    bool thousands = tolower((unsigned char)**at) == 'k';
    *at += thousands;
    number *= thousands ? 1024 : 1;
    return isnan(name->asked[length])
               ? fabs(number - name->measured[length]) <= 0.15 * number
               : fabs(number - name->asked[length]) <= (thousands ? 0.03 * number : 0);
}

/* Reads a name such as "isl" at `*at`. */
static bool take_length_word(const char **at, enum length length) {
    size_t letters = 0;
    while (isalpha((unsigned char)(*at)[letters])) {
        letters++;
    }
    char *word = mem_strndup(*at, letters);
    bool found = letters && text_in(word, length_words[length]);
    free(word);
    *at += found ? letters : 0;
    return found;
}

/* "in128", "128in", and for both lengths "1k1k", "1024x128" and "in128out64". */
static bool restates_lengths(const char *word, const struct curve_name *name) {
    for (enum length length = 0; length < LENGTH_COUNT; length++) {
        const char *before = word;
        const char *after = word;
        if ((take_length_word(&before, length) && take_length(&before, name, length) && !*before) ||
            (take_length(&after, name, length) && take_length_word(&after, length) && !*after)) {
            return true;
        }
    }
    take_length_word(&word, LENGTH_IN);
    if (!take_length(&word, name, LENGTH_IN)) {
        return false;
    }
    word += *word == 'x';
    take_length_word(&word, LENGTH_OUT);
    return take_length(&word, name, LENGTH_OUT) && !*word;
}

/* How many words from `index` on are those of `phrase`; 0 if they aren't. */
static size_t spells(const struct words *words, size_t index, const struct words *phrase) {
    for (size_t i = 0; i < phrase->count; i++) {
        if (strcasecmp(words_at(words, index + i), words_at(phrase, i)) != 0) {
            return 0;
        }
    }
    return phrase->count;
}

/* How many words from `index` on restate the lengths: "in128", "isl_128", "input-len-128" or
 * "1024_128". */
static size_t length_phrase(const struct words *words, size_t index,
                            const struct curve_name *name) {
    struct text joined = {0};
    size_t taken = 0;
    for (size_t i = 0; i < 3 && index + i < words->count && !taken; i++) {
        const char *word = words_at(words, index + i);
        bool two_numbers = i && isdigit((unsigned char)joined.data[joined.length - 1]) &&
                           isdigit((unsigned char)*word);
        text_add(&joined, two_numbers ? "x" : "");
        text_add(&joined, word);
        taken = restates_lengths(joined.data, name) ? i + 1 : 0;
    }
    text_free(&joined);
    return taken;
}

/* The words of the model's name with its owner, without, and those of the dataset. */
enum { PHRASES = 3 };

static void start_from_config(struct curve_name *name, const char *config) {
    const char *stem;
    size_t length = curve_model_stem(name->model ? name->model : "", &stem);
    char *texts[PHRASES] = {mem_strdup(name->model ? name->model : ""), mem_strndup(stem, length),
                            mem_strdup(name->dataset ? name->dataset : "")};
    texts[0][strcspn(texts[0], "/")] = strchr(texts[0], '/') ? '_' : '\0';
    struct words phrases[PHRASES];
    for (size_t i = 0; i < PHRASES; i++) {
        phrases[i] = words_split(texts[i]);
    }
    struct words words = words_split(config);
    for (size_t index = 0; index < words.count;) {
        size_t taken = length_phrase(&words, index, name);
        for (size_t i = 0; i < PHRASES && !taken; i++) {
            taken = spells(&words, index, &phrases[i]);
        }
        for (size_t i = 0; i < taken; i++) {
            words.items[index + i].dropped = true;
        }
        index += taken ? taken : 1;
    }
    char *rest = words_join(&words);
    text_add(&name->setup, rest);
    free(rest);
    words_free(&words);
    for (size_t i = 0; i < PHRASES; i++) {
        words_free(&phrases[i]);
        free(texts[i]);
    }
}

/* The labels that may tell curves apart, the most telling first. */
static const struct label {
    const char *column;
    const char *before; /* NULL for "column=" */
    const char *after;
} labels_in_turn[] = {
    {"hardware", "", ""},
    {"framework", "", ""},
    {"precision", "", ""},
    {"variant", "", ""},
    {"tp", "tp", ""},
    {"gpus", "", "gpu"},
    {"pp", "pp", ""},
    {"ep", "ep", ""},
    {"dp", "dp", ""},
    {"dp_attention", "dpa", ""},
    {"prefill_gpus", NULL, ""},
    {"decode_gpus", NULL, ""},
    {"prefill_workers", NULL, ""},
    {"decode_workers", NULL, ""},
    {"prefill_tp", NULL, ""},
    {"decode_tp", NULL, ""},
    {"prefill_ep", NULL, ""},
    {"decode_ep", NULL, ""},
    {"prefill_dp", NULL, ""},
    {"decode_dp", NULL, ""},
    {"framework_version", "", ""},
    {"commit_id", "@", ""},
    {"profile", "", ""},
    {"sweep", "", ""},
    {"kind", "", ""},
    {"tool", "by ", ""},
    {"x_name", "over ", ""},
    {"concurrency", "cap", ""},
    {"config", "", ""},
    {"model", "", ""},
};

struct group {
    struct curve_name *names;
    size_t count;
    const struct rows *labels;
    size_t column;
};

static const struct cell *cell_of(const struct group *group, size_t index) {
    return rows_at(group->labels, group->names[index].row, group->column);
}

static bool varies(const struct group *group) {
    for (size_t i = 1; i < group->count; i++) {
        if (!cell_equal(cell_of(group, 0), cell_of(group, i))) {
            return true;
        }
    }
    return false;
}

static struct strings split_folders(const char *path) {
    return strings_split(path, '/');
}

/* Of a variant's pairs or a sweep's folders, adds those that not all in the group have. */
static void add_parts(const struct group *group, struct strings (*split)(const char *)) {
    struct strings *parts = mem_zeroed(group->count, sizeof *parts);
    for (size_t i = 0; i < group->count; i++) {
        parts[i] = cell_of(group, i)->type == CELL_TEXT ? split(cell_of(group, i)->text) : parts[i];
    }
    struct strings shared = {0};
    for (size_t part = 0; part < parts->count; part++) {
        size_t holders = 0;
        while (holders < group->count && strings_contain(&parts[holders], parts->items[part])) {
            holders++;
        }
        if (holders == group->count) {
            strings_add(&shared, parts->items[part]);
        }
    }
    for (size_t i = 0; i < group->count; i++) {
        for (size_t part = 0; part < parts[i].count; part++) {
            if (!strings_contain(&shared, parts[i].items[part])) {
                text_join(&group->names[i].setup, " ", parts[i].items[part]);
            }
        }
        strings_free(&parts[i]);
    }
    strings_free(&shared);
    free(parts);
}

static void add_label(const struct group *group, const struct label *label) {
    if (text_in(label->column, "variant sweep")) {
        add_parts(group, text_equal(label->column, "sweep") ? split_folders : variant_pairs);
        return;
    }
    for (size_t i = 0; i < group->count; i++) {
        const struct cell *cell = cell_of(group, i);
        struct text *setup = &group->names[i].setup;
        bool said = cell->type == CELL_TEXT && text_equal(label->column, "hardware") &&
                    strcasestr(text_string(setup), cell->text);
        if (cell->type != CELL_NULL && !said) {
            text_join(setup, " ", label->before ? label->before : label->column);
            text_add(setup, label->before ? "" : "=");
            size_t start = setup->length;
            cell_write(setup, cell);
            /* Of a commit's full hash, as much as git shows. */
            bool is_hash = text_equal(label->column, "commit_id") && setup->length - start == 40;
            text_truncate(setup, is_hash ? start + 8 : setup->length);
            text_add(setup, label->after);
        }
    }
}

static int by_workload(const void *left, const void *right) {
    const struct curve_name *a = left;
    const struct curve_name *b = right;
    int order = order_texts(a->model, b->model);
    return order ? order : order_texts(a->workload, b->workload);
}

static int by_setup(const void *left, const void *right) {
    return strcmp(text_string(&((const struct curve_name *)left)->setup),
                  text_string(&((const struct curve_name *)right)->setup));
}

static int by_setup_and_row(const void *left, const void *right) {
    size_t a = ((const struct curve_name *)left)->row;
    size_t b = ((const struct curve_name *)right)->row;
    int order = by_setup(left, right);
    return order ? order : (a > b) - (a < b);
}

/* Adds the label where it parts curves of one name. Hardware that one needs, all get, so that they
 * read alike. Returns whether any names were the same. */
static bool tell_apart(struct group all, const struct label *label) {
    bool alike = false;
    bool changed = false;
    all.column = rows_find(all.labels, label->column);
    for (size_t first = 0, end; first < all.count; first = end) {
        end = curve_group_end(all.names, first, all.count, by_setup);
        struct group same = {all.names + first, end - first, all.labels, all.column};
        alike = alike || same.count > 1;
        if (varies(&same)) {
            bool for_all = label == labels_in_turn;
            add_label(for_all ? &all : &same, label);
            changed = true;
            end = for_all ? all.count : end;
        }
    }
    if (changed) {
        qsort(all.names, all.count, sizeof *all.names, by_setup_and_row);
    }
    return alike;
}

/* A name that is still empty takes the first label that says anything. */
static void fill_empty(struct curve_name *name, const struct rows *labels) {
    static const char *const stand_ins[] = {"hardware", "framework", "profile"};
    for (size_t i = 0; i < COUNT(stand_ins) && !name->setup.length; i++) {
        cell_write(&name->setup, rows_cell(labels, name->row, stand_ins[i]));
    }
}

static void name_group(struct group group) {
    qsort(group.names, group.count, sizeof *group.names, by_setup_and_row);
    for (size_t i = 0; i < COUNT(labels_in_turn) && tell_apart(group, &labels_in_turn[i]); i++) {
    }
    for (size_t i = 0; i < group.count; i++) {
        fill_empty(&group.names[i], group.labels);
    }
    qsort(group.names, group.count, sizeof *group.names, by_setup_and_row);
    for (size_t first = 0, end; first < group.count; first = end) {
        end = curve_group_end(group.names, first, group.count, by_setup);
        for (size_t i = first + 1; i < end; i++) {
            text_addf(&group.names[i].setup, " #%zu", i - first + 1);
        }
    }
}

void curve_name_setups(struct curve_name *names, size_t count, const struct rows *labels) {
    for (size_t i = 0; i < count; i++) {
        const char *config = rows_text(labels, names[i].row, "config");
        start_from_config(&names[i], config ? config : "");
    }
    qsort(names, count, sizeof *names, by_workload);
    for (size_t first = 0, end; first < count; first = end) {
        end = curve_group_end(names, first, count, by_workload);
        name_group((struct group){names + first, end - first, labels, 0});
    }
}
