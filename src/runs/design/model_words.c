/* The model of runs that record none, from the words of their names: llama_405b_online. It counts
 * only where a study's names speak of several models, which must not be ranked as rivals. */
#include "runs/design/steps.h"

enum { MOST_BETWEEN = 4 }; /* words from a family to its size */

struct stretch {
    const struct field *field;
    struct use *first; /* NULL for none */
    struct use *last;
};

static bool is_free(const struct use *use) {
    return !use->dropped && (use->cause == UNEXPLAINED || use->cause == IS_SETUP_WORD) &&
           !(use->word->meanings & MEANS_PRECISION);
}

/* 4.5, r1 or v3 */
static bool is_version(const struct use *use) {
    return use->word->number < 10 && (use->word->is_bare || text_in(use->word->stem, "r v m k"));
}

/* The family with all words up to its size if that follows, and else with its version. A bare
 * "llama" or "gpt" may be a tool. */
static struct stretch from_family(const struct field *field, struct use *family) {
    const struct use *end = field->uses + field->phrase->count;
    struct use *last = family;
    for (struct use *use = family + 1; use < end && use <= family + MOST_BETWEEN && is_free(use);
         use++) {
        if (use->word->meanings & MEANS_MODEL_SIZE) {
            return (struct stretch){field, family, use};
        }
        last = use == family + 1 && is_version(use) && *use->at->gap == '-' ? use : last;
    }
    return (struct stretch){
        field, last == family && text_in(family->word->text, "llama gpt") ? NULL : family, last};
}

/* Of its words before the size. */
static uint64_t hash_family(const struct stretch *family) {
    uint64_t hash = 0;
    for (const struct use *use = family->first; use <= family->last; use++) {
        hash += use->word->meanings & MEANS_MODEL_SIZE ? 0 : use->word->folded;
    }
    return hash;
}

/* The nearest of each. A size alone counts only in the path, and a draft model is a setting. */
static void find_stretches(const struct form *form, struct stretch *family, struct stretch *size) {
    *family = *size = (struct stretch){0};
    for (const struct field *field = form->fields + form->field_count; field-- > form->fields;) {
        for (struct use *use = field->uses; use < field->uses + field->phrase->count; use++) {
            if (strcasestr(use->word->text, "draft") || strstr(field->key->name, "draft")) {
                break;
            }
            if (!family->first && is_free(use) && use->word->meanings & MEANS_MODEL) {
                *family = from_family(field, use);
            }
            if (!size->first && is_free(use) && use->word->meanings & MEANS_MODEL_SIZE &&
                (field_is_path(field) || (family->first && family->last == use))) {
                *size = (struct stretch){field, use, use};
            }
        }
    }
    if (family->first && family->last->word->meanings & MEANS_MODEL_SIZE) {
        *size = (struct stretch){family->field, family->last, family->last};
    }
}

static bool is_within(const struct use *use, const void *context) {
    const struct stretch *stretch = context;
    return use >= stretch->first && use <= stretch->last;
}

static void take(struct text *name, struct stretch *stretch) {
    if (stretch->first) {
        const struct use *end = stretch->field->uses + stretch->field->phrase->count;
        while (stretch->last + 1 < end && is_free(stretch->last + 1) &&
               stretch->last[1].word->meanings & MEANS_MODEL_KIND &&
               *stretch->last[1].at->gap == '-') {
            stretch->last++;
        }
        text_add(name, name->length ? "-" : "");
        field_spell(name, stretch->field, is_within, stretch);
    }
    for (struct use *use = stretch->first; use && use <= stretch->last; use++) {
        use_explain(use, RESTATES_LABEL);
    }
}

void find_models_in_words(struct work *work) {
    struct map firsts = {0};
    struct map varied = {0};
    struct text name = {0};
    for (size_t pass = 0; pass < 1U + (varied.count > 0); pass++) {
        for (size_t i = 0; i < work->forms.count; i++) {
            struct form *form = work->forms.items[i];
            uint64_t study = form->study->hash;
            struct stretch family;
            struct stretch size;
            if (run_text(form->run, RUN_MODEL) || (pass && !map_get(&varied, study))) {
                continue;
            }
            find_stretches(form, &family, &size);
            if (pass) {
                text_truncate(&name, 0);
                size.first = size.first == family.last ? NULL : size.first;
                take(&name, &family);
                take(&name, &size);
                form->model = name.length ? arena_copy(&work->memory, name.data) : NULL;
            } else if ((family.first && map_differs(&firsts, study, hash_family(&family))) ||
                       (size.first && map_differs(&firsts, ~study, size.first->word->folded))) {
                *map_at(&varied, study) = 1;
            }
        }
    }
    for (size_t i = 0; varied.count && i < work->count; i++) {
        if (work->members[i].form->model) {
            put_text(work->members[i].run, RUN_MODEL, work->members[i].form->model);
        }
    }
    text_free(&name);
    map_free(&firsts);
    map_free(&varied);
}
