/* `sweep` and `config` from a path, and a record's tags: what is left once the words that are sure
 * to differ between the runs of one curve are dropped. */
#include "base/mem.h"
#include "importers/kit/catalog.h"
#include "labels/path.h"
#include "labels/path_words.h"

static bool any_dropped(const struct words *words) {
    for (size_t i = 0; i < words->count; i++) {
        if (words->items[i].dropped) {
            return true;
        }
    }
    return false;
}

/* What a pattern leaves says "none" too, so as to hide what the whole path says. */
static void put_name(struct evidence *evidence, enum rank rank, enum column column,
                     const char *name) {
    if (name) {
        evidence_text(evidence, rank, column, name);
    } else if (rank != RANK_PATH_LABEL) {
        evidence_put(evidence, rank, columns[column].name, (struct value){NAN, mem_strdup("")});
    }
}

/* A part that is empty, or repeats the one before, is left out. */
void labels_add_names(struct run *run, const struct path_parts *path, enum rank rank) {
    const struct strings *parts = &path->parts;
    struct name name = {run, path->one_load, mem_zeroed(parts->count, sizeof(struct words)),
                        parts->count, false};
    for (size_t i = 0; i < parts->count; i++) {
        bool fixed = catalog_is_fixed_name(run, parts->items[i], i + 1 == parts->count);
        name.parts[i] = words_split(fixed ? "" : parts->items[i]);
    }
    name_drop_words(&name, rank);
    struct text sweep = {0};
    char *last = NULL;
    for (size_t i = 0; i < parts->count; i++) {
        struct words *words = &name.parts[i];
        bool tidied = any_dropped(words) || !words->count || rank != RANK_PATH_LABEL;
        char *part = tidied ? words_join(words) : mem_strdup(parts->items[i]);
        bool is_new = *part && !(last && !strcasecmp(part, last));
        if (is_new && last) {
            text_join(&sweep, "/", last);
        }
        free(is_new ? last : part);
        last = is_new ? part : last;
        words_free(words);
    }
    if (!path->all_sweep) {
        put_name(&run->evidence, rank, RUN_CONFIG, last);
    } else if (last) {
        text_join(&sweep, "/", last);
    }
    put_name(&run->evidence, rank, RUN_SWEEP, sweep.data);
    text_free(&sweep);
    free(last);
    free(name.parts);
}

static void clean_tag(struct run *run, const char *key, const char *tag, bool one_load) {
    struct words words = words_split(tag);
    name_drop_words(&(struct name){run, one_load, &words, 1, true}, RANK_TAG);
    if (any_dropped(&words)) {
        evidence_put(&run->evidence, RANK_TAG, key, (struct value){NAN, words_join(&words)});
    }
    words_free(&words);
}

/* In a home-made file, any text may be a tag, unless its key says that it is a version. */
void labels_clean_tags(struct run *run, bool one_load) {
    bool any = text_equal(run_text(run, RUN_TOOL), "custom");
    for (size_t i = 0, count = run->evidence.count; i < count; i++) {
        const struct claim claim = run->evidence.items[i];
        const char *text = claim.value.text;
        bool is_tag = any ? text && claim.rank == run->rank && text[strspn(text, "0123456789.")] &&
                                column_find(claim.key) == COLUMN_COUNT &&
                                !text_in(claim.key, "version build image")
                          : text && text_in(claim.key, "tag label name run_name");
        if (is_tag && evidence_best(&run->evidence, claim.key) == &run->evidence.items[i]) {
            clean_tag(run, claim.key, text, one_load);
        }
    }
}
