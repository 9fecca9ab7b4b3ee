#include "labels/doubts.h"

#include "base/mem.h"

#include <string.h>

static const char path_key[] = "(path)";

void doubts_mark(struct text *marked, const struct words *words) {
    size_t start = marked->length;
    for (size_t i = 0; i < words->count; i++) {
        const struct word *word = &words->items[i];
        if (!word->dropped) {
            size_t gap = marked->length > start ? word->gap : 0;
            text_append(marked, (char[]){'{', word->doubt}, word->doubt ? 2 : 0);
            text_append(marked, word->start, gap);
            text_add(marked, word->text);
            text_add(marked, word->doubt ? "}" : "");
        }
    }
}

static void put_name(struct evidence *evidence, enum rank rank, enum column column,
                     const char *name) {
    if (name) {
        evidence_text(evidence, rank, column, name);
    } else if (rank != RANK_PATH_LABEL) {
        evidence_put(evidence, rank, columns[column].name, (struct value){NAN, mem_strdup("")});
    }
}

void doubts_put_names(struct evidence *evidence, enum rank rank, const struct strings *parts,
                      bool all_sweep) {
    struct text sweep = {0};
    const char *last = NULL;
    for (size_t i = 0; i < parts->count; i++) {
        const char *part = parts->items[i];
        if (*part && !(last && strcasecmp(part, last) == 0)) {
            if (last) {
                text_join(&sweep, "/", last);
            }
            last = part;
        }
    }
    if (!all_sweep) {
        put_name(evidence, rank, RUN_CONFIG, last);
    } else if (last) {
        text_join(&sweep, "/", last);
    }
    put_name(evidence, rank, RUN_SWEEP, sweep.data);
    text_free(&sweep);
}

static unsigned bit_of(char letter) {
    const char *found = letter ? strchr(DOUBT_ORDER, letter) : NULL;
    return found ? 1U << (found - DOUBT_ORDER) : 0;
}

/* Adds the unmarked text if `plain`, and the marked words of the kinds in `set`. */
static void add_unmarked(struct text *out, const char *marked, bool plain, unsigned set) {
    while (*marked) {
        size_t length = strcspn(marked, "{");
        text_append(out, marked, plain ? length : 0);
        marked += length;
        length = strcspn(marked, "}");
        if (length > 2 && bit_of(marked[1]) & set) {
            text_append(out, marked + 2, length - 2);
        }
        marked += length + (marked[length] != '\0');
    }
}

static char *render(const char *marked, unsigned dropped) {
    struct text text = {0};
    add_unmarked(&text, marked, true, ~dropped);
    struct words words = words_split(text_string(&text));
    char *name = words_join(&words); /* without the separator that a dropped first word leaves */
    words_free(&words);
    text_free(&text);
    return name;
}

static struct strings render_parts(const char *marked, unsigned dropped) {
    struct strings parts = strings_split(marked, '/');
    for (size_t i = 0; i < parts.count; i++) {
        if (strchr(parts.items[i], '{')) {
            char *part = render(parts.items[i], dropped);
            free(parts.items[i]);
            parts.items[i] = part;
        }
    }
    return parts;
}

static bool counts(const struct evidence *evidence, const struct claim *claim) {
    return doubts_own_key(claim->key) && claim->value.text && strchr(claim->value.text, '{') &&
           evidence_best(evidence, claim->key) == claim;
}

void doubts_drop(struct evidence *evidence, unsigned set) {
    for (size_t i = 0, count = evidence->count; set && i < count; i++) {
        struct claim claim = evidence->items[i]; /* the list may move */
        if (!counts(evidence, &evidence->items[i])) {
            continue;
        }
        if (text_equal(claim.key, path_key)) {
            struct strings parts = render_parts(claim.value.text, set);
            doubts_put_names(evidence, RANK_SETTLED_NAME, &parts,
                             text_ends_with(claim.value.text, "/"));
            strings_free(&parts);
        } else {
            char *key = mem_strndup(claim.key + 1, strcspn(claim.key + 1, ")"));
            evidence_put(evidence, RANK_SETTLED_TAG, key,
                         (struct value){NAN, render(claim.value.text, set)});
            free(key);
        }
    }
}

static void add_shape(struct text *shape, const char *path) {
    struct strings parts = render_parts(path, 0);
    for (size_t i = 0; i < parts.count; i++) {
        struct words words = words_split(parts.items[i]);
        for (size_t at = 0; at < words.count; at++) {
            text_add(shape,
                     words_bare_number(&words, at, &(double){0}) ? "#" : words.items[at].text);
            text_add(shape, "_");
        }
        words_free(&words);
    }
    strings_free(&parts);
}

char *doubts_shape(const char *sweep, const char *config) {
    struct text shape = {0};
    add_shape(&shape, sweep ? sweep : "");
    add_shape(&shape, config ? config : "");
    return text_take(&shape);
}

static void add_words(struct text *summary, const struct evidence *evidence, unsigned set) {
    const struct claim *path = evidence_best(evidence, path_key);
    add_unmarked(summary, path && counts(evidence, path) ? path->value.text : "", false, set);
    for (size_t i = 0; i < evidence->count; i++) {
        const struct claim *claim = &evidence->items[i];
        if (claim != path && counts(evidence, claim)) {
            add_unmarked(summary, claim->value.text, false, set);
        }
    }
}

char *doubts_summary(const struct evidence *evidence) {
    bool any = false;
    for (size_t i = 0; i < evidence->count && !any; i++) {
        any = counts(evidence, &evidence->items[i]);
    }
    if (!any) {
        return NULL;
    }
    struct text summary = {0};
    for (unsigned kind = 0; kind < DOUBT_KINDS; kind++) {
        add_words(&summary, evidence, 1U << kind);
        text_add(&summary, "\t");
    }
    const struct claim *path = evidence_best(evidence, path_key);
    if (path && path->value.text && strstr(path->value.text, (char[]){'{', DOUBT_NUMBER, '\0'})) {
        add_shape(&summary, path->value.text);
    }
    return text_take(&summary);
}
