/* A form's words, and its labels as they read without the dropped ones. */
#include "runs/design/steps.h"

static struct term *term_of(struct work *work, struct form *form, uint64_t hash) {
    struct term *term = pool_get(&work->terms, mix(form->study->hash, hash), sizeof *term);
    term->hash = hash;
    term->forms += term->last_form != form;
    term->last_form = form;
    return term;
}

static struct term *family_of(struct work *work, struct form *form, uint64_t hash, uint64_t value) {
    struct term *family = term_of(work, form, hash);
    family->varies |= !work->terms.made && family->first_value != value;
    family->first_value = value;
    return family;
}

/* A bare number is known by its place, and a setting's word by its key. */
static void add_field_words(struct work *work, struct form *form, size_t index) {
    struct field *field = &form->fields[index];
    const struct phrase *phrase = field->phrase;
    bool is_path = index < form->path_parts;
    field->uses = form->uses + form->use_count;
    for (size_t i = 0, numbers = 0; i < phrase->count; i++) {
        const struct word_info *word = phrase->words[i].info;
        bool is_whole = !is_path && phrase->count == 1;
        uint64_t hash = mix(is_path ? 0 : field->key->hash, is_whole ? phrase->hash : word->hash);
        if (word->is_bare && !word->is_id && !is_whole) {
            hash = mix(hash, mix(is_path ? index : 0, numbers++));
        }
        const struct term *known = pool_find(&work->terms, mix(form->study->hash, hash));
        bool is_echo = known && known->last_form == form;
        struct term *term = term_of(work, form, hash);
        if (is_whole || (is_path && *word->stem && !word->is_id && isnan(word->second))) {
            term->family = family_of(work, form, is_path ? word->shape : field->key->hash, hash);
        }
        form->uses[form->use_count++] = (struct use){.at = &phrase->words[i],
                                                     .word = word,
                                                     .term = term,
                                                     .judged = is_whole ? term->family : term,
                                                     .is_echo = is_echo};
    }
}

void form_add_words(struct work *work, struct form *form) {
    size_t count = 0;
    for (size_t i = 0; i < form->field_count; i++) {
        count += form->fields[i].phrase->count;
    }
    form->uses = arena_zeroed(&work->memory, count, sizeof *form->uses);
    for (size_t i = 0; i < form->field_count; i++) {
        add_field_words(work, form, i);
    }
}

void use_explain(struct use *use, enum cause cause) {
    use->cause = cause;
    use->dropped = use_has(use, LEAVES);
}

void field_spell(struct text *out, const struct field *field, use_test *test, const void *context) {
    size_t start = out->length;
    size_t passed = 0;
    for (const struct use *use = field->uses; use < field->uses + field->phrase->count; use++) {
        if (test(use, context)) {
            text_append(out, use->at->gap, passed++ ? use->at->gap_length : 0);
            text_add(out, use->word->text);
        }
    }
    if (passed == field->phrase->count) { /* with the separators at its ends, such as a minus */
        text_truncate(out, start);
        text_add(out, field->phrase->text);
    }
}

static bool is_kept(const struct use *use, const void *unused) {
    (void)unused;
    return !use->dropped;
}

/* NULL if none of it is left. */
static const char *kept_text(struct work *work, const struct field *field, struct text *scratch) {
    bool whole = true;
    for (size_t i = 0; i < field->phrase->count; i++) {
        whole = whole && !field->uses[i].dropped;
    }
    if (whole) {
        return field->phrase->text;
    }
    text_truncate(scratch, 0);
    field_spell(scratch, field, is_kept, NULL);
    return scratch->length ? arena_copy(&work->memory, scratch->data) : NULL;
}

/* Where the path gives both, its last part that is left is the config. */
static void spell_path(struct work *work, struct form *form, struct text *out,
                       struct text *scratch) {
    if (!form->path_parts) {
        return;
    }
    const struct field *last = &form->fields[form->path_parts - 1];
    bool has_config = last->key->column == RUN_CONFIG;
    bool shifts = has_config && !form->in_layout && rank_is_paths(last->rank) &&
                  rank_is_paths(form->fields->rank);
    const char *waiting = NULL;
    for (size_t i = 0; i + (has_config && !shifts) < form->path_parts; i++) {
        const char *part = kept_text(work, &form->fields[i], scratch);
        if (part && !(waiting && !strcasecmp(part, waiting))) {
            if (waiting) {
                text_join(out, "/", waiting);
            }
            waiting = part;
        }
    }
    if (waiting && !shifts) {
        text_join(out, "/", waiting);
    }
    form->config = shifts ? waiting : has_config ? kept_text(work, last, scratch) : NULL;
    form->sweep = out->length ? arena_copy(&work->memory, out->data) : NULL;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void spell_variant(struct text *out, struct strings *pairs) {
    if (pairs->count) {
        qsort(pairs->items, pairs->count, sizeof(char *), by_text);
    }
    text_truncate(out, 0);
    for (size_t i = 0; i < pairs->count; i++) {
        text_join(out, " ", pairs->items[i]);
    }
    strings_free(pairs);
}

void form_spell(struct work *work, struct form *form) {
    struct text out = {0};
    struct text scratch = {0};
    spell_path(work, form, &out, &scratch);
    struct strings pairs = {0};
    for (size_t i = form->path_parts; i < form->field_count; i++) {
        const struct claim_key *key = form->fields[i].key;
        const char *value = kept_text(work, &form->fields[i], &scratch);
        if (value && (key->column == COLUMN_COUNT || key->column == RUN_VARIANT)) {
            text_truncate(&out, 0);
            text_add(&out, key->column == RUN_VARIANT ? "" : key->name);
            text_join(&out, "=", value);
            strings_add(&pairs, out.data);
        }
    }
    spell_variant(&out, &pairs);
    form->variant = out.length ? arena_copy(&work->memory, out.data) : NULL;
    form->spelled = mix(mix(form->labels, hash_text(form->variant)),
                        mix(hash_text(form->sweep), hash_text(form->config)));
    text_free(&out);
    text_free(&scratch);
}
