/* The owner's own names for set-ups, from `names:` in benchdb.yaml. */
#include "runs/design/name_pieces.h"

static const char *rule_of(const struct curve *curve, const char *key) {
    const struct claim *claim =
        curve->form->has_rules ? evidence_best(&curve->form->run->evidence, key) : NULL;
    return claim ? claim->value.text : NULL;
}

static bool is_of_factor(const struct use *use, const void *factor) {
    return !use->dropped && causes[use->cause].role == ROLE_SETUP &&
           text_equal(use->factor, factor);
}

/* A key is a column, a setting, or a factor of the path. For "mns", the value of mns32 is 32. */
static void spell_value(struct text *out, const struct curve *curve, const char *key) {
    const struct form *form = curve->form;
    enum column column = column_find(key);
    size_t start = out->length;
    if (column != COLUMN_COUNT && column != RUN_CONFIG) {
        spell_column(out, curve->run, column);
    }
    for (size_t i = form->field_count; i-- && out->length == start;) {
        const struct field *field = &form->fields[i];
        for (size_t j = 0; j < field->phrase->count && out->length == start; j++) {
            const struct word_info *word = field->uses[j].word;
            if (field_is_path(field) && text_in(word->stem, key)) {
                text_add_number(out, word->number);
            }
        }
        if (out->length == start && field->phrase->count) {
            field_spell(out, field, is_of_factor, key);
        }
    }
}

/* Notes in `found` the keys that have a value. The caller frees the name. */
static char *fill_in(const struct curve *curve, const char *template, struct map *found) {
    struct text name = {0};
    const char *at = template;
    for (char *key; (key = template_next_key(&at, &name)); free(key)) {
        size_t start = name.length;
        spell_value(&name, curve, key);
        if (name.length > start) {
            *map_at(found, hash_text(key)) = 1;
        }
    }
    char *spaced = text_take(&name);
    char *trimmed = mem_strdup(text_trim(spaced));
    free(spaced);
    return trimmed;
}

static bool check_keys(const struct curve *curve, const char *template, const struct map *found,
                       struct error *error) {
    struct text unused = {0};
    bool ok = true;
    const char *at = template;
    for (char *key; ok && (key = template_next_key(&at, &unused)); free(key)) {
        ok = map_get(found, hash_text(key)) || column_find(key) != COLUMN_COUNT ||
             FAIL(error, "%s: no run has {%s}; `benchdb report factors` lists what varies",
                  rule_of(curve, CLAIM_TEMPLATE_AT), key);
    }
    text_free(&unused);
    return ok;
}

/* Curves of one set-up that have one workload keep the words that tell them apart. */
static const char *owners_name(struct work *work, const struct curve *curve, struct map *found) {
    const char *template = rule_of(curve, CLAIM_TEMPLATE);
    char *filled = template ? fill_in(curve, template, found) : NULL;
    struct text name = {0};
    text_add(&name, filled && *filled ? filled : curve->setup);
    for (size_t tie = 0; filled && *filled && tie < TIE_LABELS; tie++) {
        if (!strstr(template, columns[tie_labels[tie].column].name)) {
            spell_tie(&name, curve, tie);
        }
    }
    const char *copy = arena_copy(&work->memory, name.data);
    text_free(&name);
    free(filled);
    return copy;
}

static bool refuse(const struct curve *a, const struct curve *b, const char *name,
                   struct error *error) {
    const struct curve *ruled = rule_of(a, CLAIM_TEMPLATE) ? a : b;
    return FAIL(error, "%s: \"%.200s\" gives the set-ups \"%s\" and \"%s\" one name, \"%.200s\"",
                rule_of(ruled, CLAIM_TEMPLATE_AT), rule_of(ruled, CLAIM_TEMPLATE), a->setup,
                b->setup, name);
}

bool design_apply_templates(struct work *work, struct error *error) {
    size_t count = work->curves.count;
    struct curve **curves = (struct curve **)work->curves.items;
    bool any = false;
    for (size_t i = 0; i < count && !any; i++) {
        any = rule_of(curves[i], CLAIM_TEMPLATE);
    }
    if (!any) {
        return true;
    }
    const char **names = mem_zeroed(count, sizeof(char *));
    struct map found = {0};
    struct map firsts = {0};
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        names[i] = owners_name(work, curves[i], &found);
    }
    for (size_t i = 0; ok && i < count; i++) {
        const char *template = rule_of(curves[i], CLAIM_TEMPLATE);
        uint64_t key = mix(hash_text(curves[i]->model), hash_text(names[i]));
        const struct curve *first = curves[map_default(&firsts, key, (int64_t)i + 1) - 1];
        ok = (!template || check_keys(curves[i], template, &found, error)) &&
             (first->identity == curves[i]->identity || refuse(first, curves[i], names[i], error));
    }
    for (size_t i = 0; ok && i < count; i++) {
        curves[i]->setup = names[i];
    }
    map_free(&found);
    map_free(&firsts);
    free(names);
    return ok;
}
