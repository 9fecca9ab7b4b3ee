/* Servers and providers spell one model in their own ways: llama2-70b, llama-v2-70b-chat and
 * meta-llama/Llama-2-70b-chat-hf. Within a study these meet as rivals. Checkpoints of one model,
 * such as its FP8 and its AWQ, do so only if the owner says that the model is part of the set-up.
 */
#include "base/order.h"
#include "base/pattern.h"
#include "runs/design/steps.h"

#include <ctype.h>

enum { LEAST_CONTEXT = 2048 };

struct spelling {
    uint64_t base;     /* the family, version and size; 0 if the name says nothing */
    uint64_t whole;    /* with the further words, but for "chat" and the like; 0 without a size */
    const char *start; /* of the base, in the name */
    size_t length;
    bool is_tuned;
    bool is_exact; /* it is a name on the hub */
};

static bool says_nothing(const struct word_info *word) {
    int exponent;
    return text_in(word->text, "hf latest meta model served default") ||
           (word->is_id && !word->is_bare) ||
           (word->is_bare && word->number >= LEAST_CONTEXT &&
            frexp(word->number, &exponent) == 0.5);
}

/* In any punctuation, and "v2" as "2". */
static uint64_t add_letters(uint64_t hash, const struct word_info *word) {
    for (const char *at = word->text + text_in(word->stem, "v"); *at; at++) {
        hash = *at == '.' ? hash : mix(hash, (uint64_t)tolower((unsigned char)*at));
    }
    return hash;
}

static struct spelling read_spelling(struct work *work, const char *model) {
    static struct pattern bedrock = {.source = "^(?:[a-z]+\\.)+([a-z].*)-v\\d(?::\\d+)?$"};
    struct spelling spelling = {.is_exact = (model_is_hub_name(model) && !strchr(model, ':')) ||
                                            strstr(model, "models--")};
    struct span stem;
    struct match match;
    stem.length = model_stem(model, &stem.start);
    stem = pattern_find(&bedrock, stem.start, &match) ? match.groups[1] : stem;
    const struct phrase *phrase = vocabulary_phrase(&work->vocabulary, stem.start, stem.length);
    bool has_size = false;
    bool has_ended = false;
    for (const struct phrase_word *at = phrase->words; at < phrase->words + phrase->count; at++) {
        const struct word_info *word = at->info;
        bool is_tuning = word->meanings & MEANS_MODEL_KIND;
        has_ended |= has_size || is_tuning || word->meanings & MEANS_PRECISION;
        spelling.is_tuned |= is_tuning;
        if (is_tuning || says_nothing(word)) {
            continue;
        }
        if (has_ended) {
            spelling.whole += word->folded;
            continue;
        }
        has_size = word->meanings & MEANS_MODEL_SIZE;
        spelling.base =
            has_size ? mix(spelling.base, word->folded) : add_letters(spelling.base, word);
        spelling.start = spelling.start ? spelling.start : at->gap + at->gap_length;
        spelling.length = (size_t)(at->gap + at->gap_length - spelling.start) + strlen(word->text);
    }
    spelling.base = spelling.length > 1 ? spelling.base : 0;
    spelling.whole = has_size ? mix(spelling.base, spelling.whole) : 0;
    return spelling;
}

static const struct spelling *spelling_of(struct work *work, struct pool *known,
                                          const char *model) {
    struct spelling *spelling = pool_get(known, hash_text(model), sizeof *spelling);
    if (known->made && model) {
        *spelling = read_spelling(work, model);
    }
    return spelling;
}

/* The names in a study that have one `whole`, and are all tuned or all not. */
struct namesakes {
    const char *name; /* the hub's, or else the first */
    bool is_exact;
    bool has_several_exact;
};

static uint64_t namesakes_of(const struct curve *curve, const struct spelling *spelling,
                             bool tuned) {
    return mix(curve->form->study->hash + tuned, spelling->whole);
}

static void add_name(struct namesakes *all, const char *name, bool is_exact) {
    all->has_several_exact |= is_exact && all->is_exact && !text_equal(name, all->name);
    if (!all->name || is_exact > all->is_exact ||
        (is_exact == all->is_exact && order_texts(name, all->name) < 0)) {
        all->name = name;
        all->is_exact = is_exact;
    }
}

/* A served name may leave out the "chat" of the hub's, where a folder's name would have it. */
static void join_spellings(struct work *work, struct pool *known) {
    struct pool groups = {0};
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < work->curves.count; i++) {
            struct curve *curve = work->curves.items[i];
            const struct spelling *own = spelling_of(work, known, curve->model);
            if (!own->whole) {
                continue;
            }
            struct namesakes *all =
                pool_get(&groups, namesakes_of(curve, own, own->is_tuned), sizeof *all);
            if (!pass) {
                add_name(all, curve->model, own->is_exact);
                continue;
            }
            struct namesakes *tuned = pool_find(&groups, namesakes_of(curve, own, true));
            all = !all->is_exact && tuned && tuned->is_exact && !strchr(curve->model, '/') ? tuned
                                                                                           : all;
            curve->model = all->has_several_exact ? curve->model : all->name;
        }
    }
    pool_free(&groups);
}

/* What the models of a study have in common. */
struct common {
    const char *first;
    const struct spelling *base;
    bool has_several_names;
    bool has_several_bases;
};

static void add_model(struct common *common, const char *model, const struct spelling *spelling) {
    common->first = common->first ? common->first : model;
    common->has_several_names |= !text_equal(model, common->first);
    if (spelling->base) {
        common->has_several_bases |= common->base && common->base->base != spelling->base;
        common->base = !common->base || strcmp(spelling->start, common->base->start) < 0
                           ? spelling
                           : common->base;
    }
}

static void make_rivals(struct work *work, struct curve *curve, const struct spelling *own,
                        const struct common *common) {
    bool is_one = common->base && !common->has_several_bases;
    const char *rest = "";
    model_stem(curve->model, &rest);
    rest = !is_one ? rest : own->base ? own->start + own->length : "";
    curve->checkpoint = rest + strspn(rest, "-_:. ");
    curve->own_model = curve->model;
    curve->model =
        is_one
            ? vocabulary_phrase(&work->vocabulary, common->base->start, common->base->length)->text
            : "any model";
}

void join_model_spellings(struct work *work) {
    struct pool known = {0};
    struct pool studies = {0};
    join_spellings(work, &known);
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < work->curves.count; i++) {
            struct curve *curve = work->curves.items[i];
            const struct form *form = curve->form;
            const struct spelling *own = spelling_of(work, &known, curve->model);
            struct common *common = pool_get(&studies, form->study->hash, sizeof *common);
            if (curve->model && !pass) {
                add_model(common, curve->model, own);
            } else if (curve->model && common->has_several_names) {
                if (form->has_rules && owners_role(form->run, "model") == ROLE_SETUP) {
                    make_rivals(work, curve, own, common);
                } else {
                    form->study->models_may_be_one = common->base && !common->has_several_bases;
                }
            }
        }
    }
    pool_free(&known);
    pool_free(&studies);
}
