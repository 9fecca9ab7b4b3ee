#include "model/evidence.h"

#include "base/mem.h"
#include "base/redact.h"
#include "base/suggest.h"
#include "base/text.h"
#include "model/hardware.h"
#include "read/number.h"

#include <ctype.h>
#include <string.h>

struct value value_copy(const struct value *value) {
    return (struct value){value->number, mem_strdup(value->text)};
}

void value_clear(struct value *value) {
    free(value->text);
    *value = VALUE_NULL;
}

const char *rank_name(enum rank rank) {
    static const char *const names[] = {
        [RANK_LABEL] = "label",          [RANK_FLAG] = "flag",
        [RANK_YAML] = "benchdb.yaml",    [RANK_SIDECAR] = "sidecar",
        [RANK_RECORD] = "record",        [RANK_PROCESSED] = "agg row",
        [RANK_ROLLUP] = "rollup",        [RANK_PATH_COUNT] = "path",
        [RANK_RECIPE] = "recipe",        [RANK_LOG] = "log",
        [RANK_PATH_HINT] = "path hint",  [RANK_FLAG_PATTERN] = "pattern",
        [RANK_YAML_PATTERN] = "pattern", [RANK_RESTATED] = "record",
    };
    return rank < COUNT(names) && names[rank] ? names[rank] : "path";
}

bool rank_is_users(enum rank rank) {
    return rank <= RANK_YAML;
}

bool rank_is_paths(enum rank rank) {
    return rank == RANK_TAG || rank == RANK_PATH_COUNT || rank >= RANK_PATH_HINT;
}

bool rank_names_the_run(enum rank rank) {
    return rank == RANK_TAG || rank == RANK_FLAG_REST || rank == RANK_YAML_REST ||
           rank == RANK_PATH_LABEL || rank == RANK_REFUTED;
}

const struct claim *evidence_find(const struct evidence *evidence, const char *key,
                                  enum rank rank) {
    for (size_t i = 0; i < evidence->count; i++) {
        const struct claim *claim = &evidence->items[i];
        if (claim->rank == rank && claim->key[0] == key[0] && text_equal(claim->key, key)) {
            return claim;
        }
    }
    return NULL;
}

struct claim *evidence_append(struct evidence *evidence, enum rank rank, const char *key,
                              struct value value) {
    enum column column = column_find(key);
    struct claim *claim = LIST_PUSH(evidence);
    *claim = (struct claim){.key = column == COLUMN_COUNT ? mem_strdup(key) : columns[column].name,
                            .column = column,
                            .rank = rank,
                            .value = value};
    return claim;
}

static void clear_claim(struct claim *claim) {
    free(claim->column == COLUMN_COUNT ? (char *)claim->key : NULL);
    value_clear(&claim->value);
}

void evidence_put(struct evidence *evidence, enum rank rank, const char *key, struct value value) {
    if (value_is_null(&value)) {
        return;
    }
    struct claim *claim = (struct claim *)evidence_find(evidence, key, rank);
    if (claim) {
        value_clear(&claim->value);
        claim->value = value;
    } else {
        evidence_append(evidence, rank, key, value);
    }
}

static struct value text_value(const char *text) {
    char *plain = text_as_utf8(text);
    text_plain_spaces(plain);
    return (struct value){NAN, plain};
}

void evidence_number(struct evidence *evidence, enum rank rank, enum column column, double number) {
    if (!column_objection(column, number) && (number != 0 || columns[column].type != TYPE_SIZE)) {
        evidence_put(evidence, rank, columns[column].name, (struct value){number, NULL});
    }
}

void evidence_text(struct evidence *evidence, enum rank rank, enum column column,
                   const char *text) {
    if (text && *text) {
        struct value value = text_value(text);
        if (column == RUN_HARDWARE) {
            char *name = hardware_short_name(value.text);
            free(value.text);
            value.text = name;
        }
        evidence_put(evidence, rank, columns[column].name, value);
    }
}

void evidence_setting(struct evidence *evidence, enum rank rank, const char *key,
                      const char *text) {
    char *safe = text && *text && evidence->count < EVIDENCE_MOST_SETTINGS &&
                         column_find(key) == COLUMN_COUNT
                     ? redact_setting(key, text)
                     : NULL;
    if (safe) {
        struct value name = text_value(key);
        evidence_put(evidence, rank, name.text, text_value(safe));
        value_clear(&name);
        free(safe);
    }
}

void evidence_variant(struct evidence *evidence, enum rank rank, const char *key,
                      const char *text) {
    if (!text_in(text, "none off null")) {
        evidence_setting(evidence, rank, key, text);
    }
}

void evidence_variant_number(struct evidence *evidence, enum rank rank, const char *key,
                             double number) {
    if (isfinite(number)) {
        struct text digits = {0};
        text_add_number(&digits, number);
        evidence_variant(evidence, rank, key, digits.data);
        text_free(&digits);
    }
}

const char *evidence_user_key(const char *key, struct error *error) {
    bool own = text_starts_with(key, "variant.");
    key += own ? strlen("variant.") : 0;
    bool plain = *key != '\0';
    for (const char *at = key; *at; at++) {
        plain = plain && (isalnum((unsigned char)*at) || strchr("_-.", *at));
    }
    struct suggestion suggestion = {.typed = key};
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        bool tells = strlen(columns[column].name) >= 4 || !strcasecmp(key, columns[column].name);
        if (columns[column].role & LABELLED && tells) {
            suggest_offer(&suggestion, columns[column].name);
        }
    }
    enum column column = column_find(key);
    if (!own && column != COLUMN_COUNT && columns[column].role & LABELLED) {
        return key;
    }
    if (own && column != COLUMN_COUNT) {
        error_set(error, 0, "%s is a column, so it can't be a key of variant", key);
    } else if (!plain) {
        error_set(error, 0, "\"%s\" is no key: use letters, digits, '_', '-' and '.'", key);
    } else if (column != COLUMN_COUNT ||
               text_in(key,
                       "run_id run_key series_id point_id source_id record superseded extra")) {
        error_set(error, 0, "%s can't be set: it is not a label", key);
    } else if (redact_is_private(key)) {
        error_set(error, 0, "%s can't be set: keys, command lines and prompts are not stored", key);
    } else if (!own && suggestion.best && suggestion.distance <= 1 && !text_equal(key, "mode")) {
        error_set(error, 0, "unknown column %s%s To use it as a key of your own, write variant.%s",
                  key, suggest_phrase(&suggestion, ""), key);
    } else {
        return key;
    }
    return NULL;
}

static bool parse_user_number(enum column column, const char *text, double *number,
                              struct error *error) {
    const char *name = columns[column].name;
    if (columns[column].type == TYPE_FLAG) {
        *number = text_in(text, "1 true on yes");
        return *number != 0 || text_in(text, "0 false off no") ||
               FAIL(error, "%s must be true or false, not \"%s\"", name, text);
    }
    const char *objection =
        number_parse(text, number) ? column_objection(column, *number) : "a number";
    if (!objection && *number == 0 && columns[column].type == TYPE_SIZE) {
        objection = "1 or more";
    }
    return !objection || FAIL(error, "%s must be %s, not \"%s\"", name, objection, text);
}

bool evidence_from_user(struct evidence *evidence, enum rank rank, const char *key,
                        const char *text, struct error *error) {
    key = evidence_user_key(key, error);
    if (!key) {
        return false;
    }
    if (!*text) {
        return FAIL(error, "%s has no value", key);
    }
    enum column column = column_find(key);
    double number = NAN;
    if (column == RUN_HARDWARE && strpbrk(text, " ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
        evidence_text(evidence, rank, column,
                      text); /* but "h100-pcie" is the user's own short name */
    } else if (column == COLUMN_COUNT || columns[column].type == TYPE_TEXT) {
        evidence_put(evidence, rank, key, text_value(text));
    } else if (parse_user_number(column, text, &number, error)) {
        evidence_number(evidence, rank, column, number);
    } else {
        return false;
    }
    return true;
}

bool evidence_from_setting(struct evidence *evidence, enum rank rank, const char *setting,
                           struct error *error) {
    const char *equals = strchr(setting, '=');
    if (!equals) {
        return FAIL(error, "expected KEY=VALUE, not \"%s\"", setting);
    }
    char *key = mem_strndup(setting, (size_t)(equals - setting));
    bool ok = evidence_from_user(evidence, rank, key, equals + 1, error);
    free(key);
    return ok;
}

const struct claim *evidence_best(const struct evidence *evidence, const char *key) {
    const struct claim *best = NULL;
    for (size_t i = 0; i < evidence->count; i++) {
        const struct claim *claim = &evidence->items[i];
        if (claim->key[0] == key[0] && text_equal(claim->key, key) && claim->rank != RANK_REFUTED &&
            (!best || claim->rank < best->rank)) {
            best = claim;
        }
    }
    return best;
}

void evidence_remove(struct evidence *evidence, size_t index) {
    struct claim *claim = &evidence->items[index];
    clear_claim(claim);
    memmove(claim, claim + 1, (--evidence->count - index) * sizeof *claim);
}

void evidence_drop(struct evidence *evidence, bool (*test)(enum rank rank)) {
    for (size_t i = evidence->count; i--;) {
        if (test(evidence->items[i].rank)) {
            evidence_remove(evidence, i);
        }
    }
}

bool evidence_unset(struct evidence *evidence, const char *key) {
    size_t count = evidence->count;
    for (size_t i = count; i--;) {
        if (rank_is_users(evidence->items[i].rank) && text_equal(evidence->items[i].key, key)) {
            evidence_remove(evidence, i);
        }
    }
    return evidence->count < count;
}

void evidence_add_all(struct evidence *evidence, const struct evidence *more) {
    for (size_t i = 0; i < more->count; i++) {
        evidence_put(evidence, more->items[i].rank, more->items[i].key,
                     value_copy(&more->items[i].value));
    }
}

void evidence_free(struct evidence *evidence) {
    for (size_t i = 0; i < evidence->count; i++) {
        clear_claim(&evidence->items[i]);
    }
    free(evidence->items);
    *evidence = (struct evidence){0};
}
