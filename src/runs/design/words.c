/* What a form's words are by their meaning, or because the owner says so. */
#include "runs/design/steps.h"

#include <ctype.h>

enum { SHORTEST_HASH = 7, LEAST_CONTEXT = 64, MOST_STAGES = 16, SEVERAL = 2 };

struct reader {
    struct work *work;
    struct form *form;

    struct text model;        /* its letters and digits */
    struct map forms_by_tool; /* of each study, and of each value of a setting there */
    struct map size_classes;  /* SEVERAL for a setting with values such as short and long */
};

static uint64_t tool_group(const struct form *form) {
    return mix(form->study->hash, hash_column(form->run, RUN_TOOL));
}

static uint64_t key_group(const struct form *form, const struct field *field) {
    return mix(tool_group(form), field->key->hash);
}

static uint64_t value_group(const struct form *form, const struct field *field) {
    return mix(key_group(form, field), field->phrase->hash);
}

/* One tool's setting that another doesn't record is not thereby varied. */
static bool setting_varies(const struct reader *reader, const struct field *field) {
    return map_get(&reader->forms_by_tool, value_group(reader->form, field)) <
           map_get(&reader->forms_by_tool, tool_group(reader->form));
}

static bool describes_requests(const struct reader *reader, unsigned meanings, bool varies) {
    return !reader->form->in_layout &&
           (meanings & MEANS_WORKLOAD || (meanings & MEANS_REQUEST && varies) ||
            (meanings & MEANS_SIZE && !reader->form->has_lengths));
}

static bool is_numbering(const struct field *field) {
    bool counts = true;
    for (size_t i = 0; counts && i < field->phrase->count; i++) {
        counts = field->uses[i].word->is_bare || field->uses[i].word->is_id;
    }
    return counts;
}

/* For all words of a setting. */
static enum cause cause_of_setting(const struct reader *reader, const struct field *field) {
    uint64_t classes = (uint64_t)map_get(&reader->size_classes, key_group(reader->form, field));
    unsigned meanings = field->key->meanings | (classes == SEVERAL ? MEANS_REQUEST : 0);
    if (describes_requests(reader, meanings,
                           meanings & MEANS_REQUEST && setting_varies(reader, field))) {
        return IS_REQUEST_FIELD;
    }
    return rank_is_users(field->rank)                       ? SET_BY_USER
           : reader->form->in_layout                        ? UNEXPLAINED
           : meanings & MEANS_REPEAT && is_numbering(field) ? IS_REPEAT_FIELD
           : meanings & MEANS_INDEX && is_numbering(field)  ? IS_COUNTER
           : meanings & MEANS_SETUP                         ? IS_SETUP_WORD
                                                            : UNEXPLAINED;
}

static void squeeze(struct text *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (isalnum((unsigned char)text[i])) {
            text_add_char(out, (char)tolower((unsigned char)text[i]));
        }
    }
}

/* Moves `*at` past the word if the model's name goes on with it. */
static bool goes_on_with(const char **at, const char *word) {
    const char *model = *at;
    for (; *word; word++) {
        if (isalnum((unsigned char)*word) && tolower((unsigned char)*word) != *model++) {
            return false;
        }
    }
    bool moved = model > *at;
    *at = model;
    return moved;
}

/* How many words from `use` on spell a stretch of the model's name, in any punctuation. */
static size_t spells_model(const struct reader *reader, const struct use *use, size_t left) {
    enum { SHORTEST = 4 };
    size_t most = 0;
    char first = (char)tolower((unsigned char)*use->word->text);
    for (const char *start = text_string(&reader->model);
         !use->word->is_bare && first && (start = strchr(start, first)); start++) {
        const char *at = start;
        size_t taken = 0;
        while (taken < left && goes_on_with(&at, use[taken].word->text)) {
            taken++;
        }
        most = (at - start >= SHORTEST || isdigit((unsigned char)first)) && taken > most ? taken
                                                                                         : most;
    }
    return most;
}

/* "3090" is one of rtx3090, and "max" of apple-m1-max. */
static bool is_part_of(const char *hardware, const char *word) {
    size_t length = strlen(word);
    const char *at = hardware && length > 1 ? strcasestr(hardware, word) : NULL;
    return at && (!at[length] || at[length] == '-') &&
           (at == hardware || at[-1] == '-' ||
            (at == hardware + 3 && text_starts_with(hardware, "rtx")));
}

/* COLUMN_COUNT if the word restates none. */
static enum column restated_column(const struct run *run, const struct word_info *word) {
    static const enum column texts[] = {RUN_FRAMEWORK, RUN_DATASET};
    for (size_t i = 0; i < COUNT(texts); i++) {
        if (run_text(run, texts[i]) && !strcasecmp(word->text, run_text(run, texts[i]))) {
            return texts[i];
        }
    }
    if (word->engine && text_equal(run_text(run, RUN_FRAMEWORK), word->engine)) {
        return RUN_FRAMEWORK;
    }
    if (is_part_of(run_text(run, RUN_HARDWARE), word->text)) {
        return RUN_HARDWARE;
    }
    const char *commit = run_text(run, RUN_COMMIT_ID);
    return commit && strlen(word->text) >= SHORTEST_HASH &&
                   !strncmp(commit, word->text, SHORTEST_HASH)
               ? RUN_COMMIT_ID
               : COLUMN_COUNT;
}

/* A bare number means what the word before it does. */
unsigned use_meanings(const struct field *field, const struct use *use) {
    if (!use->word->is_bare) {
        return use->word->meanings;
    }
    const struct word_info *before = use > field->uses ? use[-1].word : NULL;
    return before ? (isnan(before->number) ? before->meanings & ~(unsigned)MEANS_NOTHING : 0)
           : field->phrase->count == 1 && !field_is_path(field) ? field->key->meanings
                                                                : 0;
}

/* A whole setting that is a hash or a large number names something, unless it is a UUID. */
static bool may_be_id(const struct field *field, const struct word_info *word) {
    return word->is_id &&
           (field_is_path(field) ? rank_is_paths(field->rank)
                                 : field->phrase->count > 1 || strchr(word->text, '-'));
}

static enum cause cause_of_word(const struct reader *reader, const struct field *field,
                                const struct use *use) {
    const struct word_info *word = use->word;
    unsigned meanings = use_meanings(field, use);
    bool numbered = !isnan(word->number);
    if (rank_is_users(field->rank)) {
        return SET_BY_USER;
    }
    if (restated_column(reader->form->run, word) != COLUMN_COUNT && field_is_path(field)) {
        return RESTATES_LABEL;
    }
    if (meanings & MEANS_SETUP || (text_in(word->stem, "pp") && word->number <= MOST_STAGES)) {
        return IS_SETUP_WORD;
    }
    if (field_is_path(field) &&
        (numbered ? word->number >= LEAST_CONTEXT && meanings & (MEANS_LENGTH | MEANS_WORKLOAD)
                  : meanings & MEANS_SIZE_CLASS) &&
        describes_requests(reader, meanings, false)) {
        return IS_REQUEST_FIELD;
    }
    if (may_be_id(field, word) && !reader->form->in_layout) {
        return IS_ID;
    }
    bool is_client = use > field->uses && text_equal(use[-1].word->text, "openai") &&
                     text_equal(word->text, "chat"); /* vLLM's own name for its file */
    bool is_stock = field->phrase->count == 1 && text_in(word->text, "all csv json");
    return (meanings & MEANS_NOTHING || is_client || is_stock) && field_is_path(field)
               ? IS_STOCK_WORD
               : UNEXPLAINED;
}

static const char *noted_name(const struct run *run, const char *number) {
    for (const struct claim *claim = run->evidence.items;
         claim < run->evidence.items + run->evidence.count; claim++) {
        if (*claim->key == '(' && text_starts_with(claim->key, CLAIM_NUMBER) &&
            text_equal(claim->key + strlen(CLAIM_NUMBER), number)) {
            return claim->value.text;
        }
    }
    return NULL;
}

/* A number that varies is a factor by its letters, or else by its place. The other words of a part
 * of the path are one factor together. */
static void name_factors(struct work *work, const struct form *form, size_t index) {
    const struct field *field = &form->fields[index];
    const char *place = field->key->name;
    struct text name = {0};
    if (field->key->column == RUN_SWEEP) {
        text_add(&name, "folder");
        text_add_integer(&name, (int64_t)index + 1);
        place = key_named(work, name.data)->name;
    }
    for (size_t i = 0, numbers = 0; i < field->phrase->count; i++) {
        struct use *use = &field->uses[i];
        use->factor = place;
        if (!field_is_path(field)) {
            continue;
        }
        const char *noted = use->word->is_bare ? noted_name(form->run, use->word->text) : NULL;
        if (noted) {
            use->factor = noted;
            use->is_noted = true;
        } else if (use->cause == IS_ID) {
            use->factor = "id";
        } else if (use->word->is_bare && field->phrase->count > 1) {
            text_truncate(&name, 0);
            text_addf(&name, "%s.%zu", place, ++numbers);
            use->factor = key_named(work, name.data)->name;
        } else if (use->term->family && use->term->family->varies) {
            use->factor = use->word->stem;
        }
    }
    text_free(&name);
}

/* A role may be given to a word itself, to its factor, or to the column that it restates. */
static enum role role_of_word(const struct form *form, const struct field *field,
                              const struct use *use) {
    if (!field_is_path(field)) {
        return owners_role(form->run, use->factor);
    }
    enum column column = restated_column(form->run, use->word);
    enum role role = owners_role(form->run, use->word->text);
    if (role == ROLE_COUNT && use->cause == RESTATES_LABEL) {
        role = column == COLUMN_COUNT ? role : owners_role(form->run, columns[column].name);
        return role == ROLE_REPEAT ? role : ROLE_COUNT;
    }
    if (role == ROLE_COUNT && use->term->forms < form->study->forms) {
        role = owners_role(form->run, use->factor);
    }
    return role == ROLE_COUNT && *use->word->stem ? owners_role(form->run, use->word->stem) : role;
}

static void read_field(struct reader *reader, size_t index) {
    struct form *form = reader->form;
    const struct field *field = &form->fields[index];
    size_t count = field->phrase->count;
    enum cause shared = field_is_path(field) ? UNEXPLAINED : cause_of_setting(reader, field);
    for (size_t i = 0, of_model = 0; i < count; i++) {
        struct use *use = &field->uses[i];
        if (!of_model && field_is_path(field) && !rank_is_users(field->rank)) {
            of_model = spells_model(reader, use, count - i);
        }
        use_explain(use, of_model ? RESTATES_LABEL
                         : shared ? shared
                                  : cause_of_word(reader, field, use));
        of_model -= of_model > 0;
    }
    name_factors(reader->work, form, index);
    for (size_t i = 0; form->has_rules && i < count; i++) {
        enum role role = role_of_word(form, field, &field->uses[i]);
        if (role != ROLE_COUNT) {
            use_explain(&field->uses[i], BY_OWNER + role);
        }
    }
}

static void note_setting(struct reader *reader, const struct form *form,
                         const struct field *field) {
    ++*map_at(&reader->forms_by_tool, value_group(form, field));
    for (const struct use *use = field->uses; use < field->uses + field->phrase->count; use++) {
        if (use->word->meanings & MEANS_SIZE_CLASS && !strchr(field->phrase->text, '/') &&
            map_differs(&reader->size_classes, key_group(form, field), use->word->folded)) {
            *map_at(&reader->size_classes, key_group(form, field)) = SEVERAL;
        }
    }
}

/* A name that lists what is compared, as a100_h100 does, says nothing of a run by the others. */
static void share_restating(struct work *work) {
    struct map restating = {0};
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < work->forms.count; i++) {
            const struct form *form = work->forms.items[i];
            for (const struct field *part = form->fields; part < form->fields + form->path_parts;
                 part++) {
                for (size_t j = 0; j < part->phrase->count; j++) {
                    struct use *use = &part->uses[j];
                    if (pass ? !use_has(use, MAY_FOLLOW) : use->cause != RESTATES_LABEL) {
                        continue;
                    }
                    uint64_t key = mix(form->study->hash + j, part->phrase->hash);
                    if (!pass) {
                        *map_at(&restating, key) = 1;
                    } else if (map_get(&restating, key)) {
                        use_explain(use, RESTATES_LABEL);
                    }
                }
            }
        }
    }
    map_free(&restating);
}

void design_read_words(struct work *work) {
    struct reader reader = {.work = work};
    for (size_t i = 0; i < work->forms.count; i++) {
        const struct form *form = work->forms.items[i];
        ++*map_at(&reader.forms_by_tool, tool_group(form));
        for (size_t j = form->path_parts; j < form->field_count; j++) {
            note_setting(&reader, form, &form->fields[j]);
        }
    }
    for (size_t i = 0; i < work->forms.count; i++) {
        struct form *form = reader.form = work->forms.items[i];
        const char *model = run_text(form->run, RUN_MODEL);
        const char *stem = "";
        size_t length = model ? model_stem(model, &stem) : 0;
        text_truncate(&reader.model, 0);
        if (model) { /* from the folder or owner before the stem on */
            const char *start = stem > model ? stem - 1 : stem;
            while (start > model && start[-1] != '/') {
                start--;
            }
            squeeze(&reader.model, start, (size_t)(stem - start) + length);
        }
        for (size_t j = 0; j < form->field_count; j++) {
            read_field(&reader, j);
        }
    }
    share_restating(work);
    text_free(&reader.model);
    map_free(&reader.forms_by_tool);
    map_free(&reader.size_classes);
}
