/* `sweep` and `config` from a path, and a record's tag: what is left once the words that differ
 * between the runs of one curve are dropped. */
#include "base/mem.h"
#include "importers/kit/catalog.h"
#include "labels/doubts.h"
#include "labels/path.h"
#include "labels/path_words.h"

#include <string.h>

static bool any_word(const struct words *words, bool dropped) {
    for (size_t i = 0; i < words->count; i++) {
        if (dropped ? words->items[i].dropped : words->items[i].doubt != 0) {
            return true;
        }
    }
    return false;
}

/* Text with a brace in it can't be marked, so its doubtful words stay. */
static void put_marked(struct evidence *evidence, enum rank rank, const char *key,
                       const char *marked, bool markable) {
    struct text clean = {0};
    text_add_utf8(&clean, markable ? marked : "");
    evidence_put(evidence, rank, key, (struct value){NAN, text_take(&clean)});
}

void labels_add_names(struct run *run, const struct path_parts *path, enum rank rank) {
    const struct strings *parts = &path->parts;
    struct name name = {
        run,          path->one_load, mem_zeroed(parts->count, sizeof(struct words)),
        parts->count, false,          false};
    for (size_t i = 0; i < parts->count; i++) {
        bool fixed = catalog_is_fixed_name(run, parts->items[i], i + 1 == parts->count);
        name.parts[i] = words_split(fixed ? "" : parts->items[i]);
    }
    name_judge_words(&name);
    struct strings kept = {0};
    struct text marked = {0};
    bool doubtful = false;
    bool markable = true;
    for (size_t i = 0; i < parts->count; i++) {
        struct words *words = &name.parts[i];
        bool tidied = any_word(words, true) || !words->count || rank != RANK_PATH_LABEL;
        strings_adopt(&kept, tidied ? words_join(words) : mem_strdup(parts->items[i]));
        if (any_word(words, false)) {
            text_join(&marked, "/", "");
            doubts_mark(&marked, words);
            doubtful = true;
        } else if (*kept.items[i]) {
            text_join(&marked, "/", kept.items[i]);
        }
        markable = markable && !strpbrk(kept.items[i], "{}");
        words_free(words);
    }
    doubts_put_names(&run->evidence, rank, &kept, path->all_sweep);
    text_add(&marked, path->all_sweep ? "/" : "");
    /* What a pattern leaves always has this claim, to hide the doubts of the whole path. */
    if ((doubtful && markable) || rank != RANK_PATH_LABEL) {
        put_marked(&run->evidence, rank, "(path)", marked.data, markable);
    }
    text_free(&marked);
    strings_free(&kept);
    free(name.parts);
}

static void clean_tag(struct run *run, const char *key, const char *tag, bool one_load) {
    struct words words = words_split(tag);
    struct name name = {run, one_load, &words, 1, true, false};
    name_judge_words(&name);
    if (name.has_load) {
        evidence_put(&run->evidence, RANK_TAG, key, (struct value){NAN, words_join(&words)});
    }
    if (name.has_load && any_word(&words, false)) {
        struct text marked = {0};
        char *own_key = text_format("(%s)", key);
        doubts_mark(&marked, &words);
        put_marked(&run->evidence, RANK_TAG, own_key, marked.data, !strpbrk(tag, "{}"));
        free(own_key);
        text_free(&marked);
    }
    words_free(&words);
}

/* In a home-made file, any text may be a tag. */
void labels_clean_tags(struct run *run, bool one_load) {
    bool any = text_equal(run_text(run, RUN_TOOL), "custom");
    for (size_t i = 0, count = run->evidence.count; i < count; i++) {
        const struct claim claim = run->evidence.items[i];
        bool is_tag = any ? column_find(claim.key) == COLUMN_COUNT && claim.rank == run->rank
                          : text_in(claim.key, "tag label name run_name");
        if (is_tag && claim.value.text &&
            evidence_best(&run->evidence, claim.key) == &run->evidence.items[i]) {
            clean_tag(run, claim.key, claim.value.text, one_load);
        }
    }
}
