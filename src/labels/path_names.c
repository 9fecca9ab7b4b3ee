/* `sweep` and `config` from a path, and a record's tags: what is left once the words that are sure
 * to differ between the runs of one curve are dropped. */
#include "base/mem.h"
#include "importers/kit/catalog.h"
#include "labels/path.h"
#include "labels/path_words.h"

/* Without the separators that a pattern leaves at its ends. The caller frees it. */
static char *tidy(const char *part) {
    struct words words = words_split(part);
    char *tidied = words_join(&words);
    words_free(&words);
    return tidied;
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

static bool is_fixed(const struct run *run, const char *part, bool is_stem) {
    static _Thread_local uint64_t free_folders[PARTS_REMEMBERED];
    if (is_stem) {
        return catalog_is_fixed_name(run, part, true);
    }
    uint64_t hash = part_hash(part) + 3 * part_hash(run_text(run, RUN_TOOL));
    uint64_t *known = &free_folders[hash % PARTS_REMEMBERED];
    *known = *known == hash || !catalog_is_fixed_name(run, part, false) ? hash : 0;
    return !*known;
}

/* A part that is empty, or repeats the one before, is left out. */
void labels_add_names(struct run *run, const struct path_parts *path, enum rank rank) {
    size_t count = path->parts.count;
    const char **parts = mem_zeroed(2 * count, sizeof *parts);
    char **left = (char **)parts + count;
    for (size_t i = 0; i < count; i++) {
        const char *part = path->parts.items[i];
        parts[i] = is_fixed(run, part, i + 1 == count) ? "" : part;
    }
    name_drop_words(&(struct name){run, path->one_load, parts, count, false}, rank, left);
    struct text sweep = {0};
    const char *last = NULL;
    for (size_t i = 0; i < count; i++) {
        left[i] = left[i] || rank == RANK_PATH_LABEL ? left[i] : tidy(parts[i]);
        const char *part = left[i] ? left[i] : parts[i];
        if (*part && !(last && !strcasecmp(part, last))) {
            if (last) {
                text_join(&sweep, "/", last);
            }
            last = part;
        }
    }
    if (!path->all_sweep) {
        put_name(&run->evidence, rank, RUN_CONFIG, last);
    } else if (last) {
        text_join(&sweep, "/", last);
    }
    put_name(&run->evidence, rank, RUN_SWEEP, sweep.data);
    text_free(&sweep);
    for (size_t i = 0; i < count; i++) {
        free(left[i]);
    }
    free(parts);
}

static void clean_tag(struct run *run, const char *key, const char *tag, bool one_load) {
    char *left = NULL;
    name_drop_words(&(struct name){run, one_load, &tag, 1, true}, RANK_TAG, &left);
    evidence_put(&run->evidence, RANK_TAG, key, (struct value){NAN, left});
}

bool labels_key_names_build(const char *key) {
    struct words words = words_split(key);
    bool found = false;
    for (size_t i = 0; i < words.count && !found; i++) {
        found = text_in(words_at(&words, i), "image version revision build commit sha hash digest "
                                             "branch checkpoint ckpt model driver release");
    }
    words_free(&words);
    return found;
}

/* In a home-made file, any other text may be a tag. */
void labels_clean_tags(struct run *run, bool one_load) {
    bool any = text_equal(run_text(run, RUN_TOOL), "custom");
    for (size_t i = 0, count = run->evidence.count; i < count; i++) {
        const struct claim claim = run->evidence.items[i];
        const char *text = claim.value.text;
        bool is_tag = any ? text && claim.rank == run->rank && text[strspn(text, "0123456789.")] &&
                                column_find(claim.key) == COLUMN_COUNT &&
                                !labels_key_names_build(claim.key)
                          : text && text_in(claim.key, "tag label name run_name");
        if (is_tag && evidence_best(&run->evidence, claim.key) == &run->evidence.items[i]) {
            clean_tag(run, claim.key, text, one_load);
        }
    }
}
