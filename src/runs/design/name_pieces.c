#include "runs/design/name_pieces.h"

#include <ctype.h>

enum { SHORT_HASH = 8, FULL_HASH = 40 };

bool name_says(const struct text *name, const char *phrase) {
    const char *text = text_string(name);
    for (const char *at = text; *phrase && (at = strcasestr(at, phrase)); at++) {
        if ((at == text || !isalnum((unsigned char)at[-1])) &&
            !isalnum((unsigned char)at[strlen(phrase)])) {
            return true;
        }
    }
    return false;
}

static bool is_telling(const struct use *use) {
    return use_names_setup(use) && use_has(use, ALWAYS_NAMES | MAY_FOLLOW);
}

static bool is_chosen_alone(const struct use *use, const struct choice *choice) {
    return (choice->stock_too ? use_names_setup(use) : is_telling(use)) &&
           map_get(&choice->rivals->holders, use->term->hash) <= choice->most_holders &&
           (use->word->is_bare || !name_says(&choice->setup->name, use->word->text));
}

/* "0.8" and "off" say nothing without the word before them. */
static bool is_chosen(const struct use *use, const void *context) {
    const struct choice *choice = context;
    const struct use *next = use + 1;
    return is_chosen_alone(use, choice) ||
           (next < choice->field->uses + choice->field->phrase->count && !use->dropped &&
            causes[use->cause].role == ROLE_SETUP && isnan(use->word->number) &&
            (next->word->is_bare || text_in(next->word->text, "on off true false")) &&
            is_chosen_alone(next, choice));
}

void spell_words(struct setup *setup, const struct field *field, struct choice choice) {
    choice.setup = setup;
    choice.field = field;
    text_truncate(&setup->piece, 0);
    if (field->phrase->count == 1 && field->uses->is_noted && is_chosen(field->uses, &choice)) {
        text_addf(&setup->piece, "%s=", field->uses->factor);
    }
    field_spell(&setup->piece, field, is_chosen, &choice);
    /* All that is left of 4090_2 */
    for (const struct use *use = field->uses + 1; use < field->uses + field->phrase->count; use++) {
        if (use[-1].cause == RESTATES_LABEL && use->word->is_bare &&
            text_equal(setup->piece.data, use->word->text) &&
            use->word->number == run_number(setup->curve->run, RUN_GPUS)) {
            text_add(&setup->piece, "gpu");
        }
    }
}

void spell_label(struct text *out, const struct run *run, enum column column) {
    if (!run_knows(run, column)) {
        return;
    }
    const char *name = columns[column].name;
    if (columns[column].type != TYPE_TEXT && column != RUN_GPUS) {
        text_add(out, column == RUN_DP_ATTENTION ? "dpa" : name);
        text_add(out, column >= RUN_PREFILL_GPUS ? "=" : "");
    }
    spell_column(out, run, column);
    text_add(out, column == RUN_GPUS ? "gpu" : "");
}

void spell_tie(struct text *out, const struct curve *curve, size_t tie) {
    if (curve->ties >> tie & 1 && curve_has_tie(curve, tie)) {
        text_join(out, " ", tie_labels[tie].before);
        size_t start = out->length;
        spell_column(out, curve->run, tie_labels[tie].column);
        if (tie_labels[tie].column == RUN_COMMIT_ID && out->length - start == FULL_HASH) {
            text_truncate(out, start + SHORT_HASH);
        }
    }
}

static bool names_setup(const struct use *use, const void *unused) {
    (void)unused;
    return use_names_setup(use);
}

void spell_setup_field(struct text *out, const struct field *field) {
    size_t start = out->length;
    text_join(out, " ", field->key->column == RUN_VARIANT ? "" : field->key->name);
    text_add(out, field->key->column == RUN_VARIANT ? "" : "=");
    size_t value = out->length;
    field_spell(out, field, names_setup, NULL);
    text_truncate(out, out->length > value ? out->length : start);
}

static void drop_keys(struct text *name, bool of_numbers_too) {
    struct text rest = {0};
    for (const char *word = name->data; *word;) {
        size_t length = strcspn(word, " ");
        size_t key = strcspn(word, " =") + 1;
        size_t skipped =
            key > 1 && key < length && (of_numbers_too || !isdigit((unsigned char)word[key])) ? key
                                                                                              : 0;
        length += word[length] == ' ';
        text_append(&rest, word + skipped, length - skipped);
        word += length;
    }
    text_free(name);
    *name = rest;
}

void name_shorten(struct text *name, size_t longest) {
    enum { TAIL = 20 };
    for (int again = 0; again < 2 && name->length > longest; again++) {
        drop_keys(name, again);
    }
    if (name->length > longest) {
        size_t head = longest - TAIL - strlen("..");
        size_t tail = name->length - TAIL;
        while (head && (name->data[head] & 0xC0) == 0x80) {
            head--;
        }
        while ((name->data[tail] & 0xC0) == 0x80) {
            tail++;
        }
        char *end = mem_strdup(name->data + tail);
        text_truncate(name, head);
        text_addf(name, "..%s", end);
        free(end);
    }
}
