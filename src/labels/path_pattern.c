#include "labels/path_pattern.h"

#include "base/mem.h"
#include "read/file_names.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_PATTERN = 1000 };

static bool takes_numbers(const char *key) {
    enum column column = column_find(key);
    return column != COLUMN_COUNT && columns[column].type != TYPE_TEXT &&
           columns[column].type != TYPE_FLAG;
}

/* Reads the {key} at `*at`, and moves past it. */
static bool read_key(const char **at, struct strings *keys, struct error *error) {
    size_t length = strcspn(*at + 1, "{}/");
    if ((*at)[1 + length] != '}') {
        return FAIL(error, "a { has no }");
    }
    char *typed = mem_strndup(*at + 1, length);
    const char *key = evidence_user_key(text_trim(typed), error);
    bool ok = key && (!strings_contain(keys, key) || FAIL(error, "{%s} stands twice", key));
    if (ok) {
        strings_add(keys, typed + (text_starts_with(typed, "variant.") ? 0 : key - typed));
    }
    free(typed);
    *at += length + 2;
    return ok;
}

static bool translate(const char *at, bool strict, struct strings *keys, struct text *source,
                      struct error *error) {
    text_add(source, "\\A");
    while (*at) {
        if (text_starts_with(at, "**/")) {
            text_add(source, "(?:[^/]+/)*?");
            at += strlen("**/");
        } else if (text_starts_with(at, "**")) {
            text_add(source, "(?s:.*?)");
            at += strlen("**");
        } else if (*at == '*') {
            text_add(source, "([^/]*?)");
            strings_add(keys, "");
            at++;
        } else if (*at == '{') {
            if (!read_key(&at, keys, error)) {
                return false;
            }
            text_add(source, strict && takes_numbers(keys->items[keys->count - 1])
                                 ? "(?<![0-9])([0-9]++(?:\\.[0-9]++)?|inf)"
                                 : "([^/]+?)");
        } else {
            text_addf(source, "\\x%02x", (unsigned char)*at++);
        }
    }
    text_add(source, "\\z");
    return keys->count < MOST_GROUPS ||
           FAIL(error, "it may have %d keys and stars at most", MOST_GROUPS - 1);
}

bool path_patterns_add(struct path_patterns *patterns, const char *text, long line,
                       struct error *error) {
    struct path_pattern *pattern = LIST_PUSH(patterns);
    *pattern = (struct path_pattern){.text = mem_strdup(text), .line = line};
    text += text_starts_with(text, "./") ? strlen("./") : 0;
    struct error cause = {0};
    bool ok = (*text && *text != '/') || FAIL(&cause, "it must be a path below its folder");
    ok = ok && (strlen(text) <= LONGEST_PATTERN || FAIL(&cause, "it is too long"));
    for (size_t i = 0; ok && i < COUNT(pattern->expressions); i++) {
        struct text source = {0};
        strings_free(&pattern->keys);
        ok = translate(text, i == 0, &pattern->keys, &source, &cause);
        pattern->expressions[i].source = source.data;
    }
    return ok || FAIL_AT(error, line, "in the pattern \"%.200s\": %s", text, cause.message);
}

void path_patterns_free(struct path_patterns *patterns) {
    for (size_t i = 0; i < patterns->count; i++) {
        struct path_pattern *pattern = &patterns->items[i];
        for (size_t j = 0; j < COUNT(pattern->expressions); j++) {
            pattern_free(&pattern->expressions[j]);
            free((char *)pattern->expressions[j].source);
        }
        strings_free(&pattern->keys);
        free(pattern->text);
        free(pattern->first_fault);
    }
    free(patterns->items);
    *patterns = (struct path_patterns){0};
}

bool path_pattern_match(struct path_pattern *pattern, const char *path, struct match *match) {
    const size_t lengths[] = {name_unpacked_length(path), strlen(path)};
    for (size_t i = 0; i < COUNT(pattern->expressions); i++) {
        for (size_t j = 0; j < COUNT(lengths); j++) {
            if (pattern_search(&pattern->expressions[i], path, lengths[j], match)) {
                return true;
            }
        }
    }
    return false;
}

bool path_pattern_labels(const struct path_pattern *pattern, const struct match *match,
                         enum rank rank, struct evidence *evidence, struct error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < pattern->keys.count; i++) {
        const char *key = pattern->keys.items[i];
        char *value = match_text(match, i + 1);
        bool no_limit = text_in(key, "request_rate concurrency") && text_in(value, "inf none");
        ok = !*key || no_limit || evidence_from_user(evidence, rank, key, value, error);
        free(value);
    }
    return ok;
}

char *path_pattern_remainder(const struct path_pattern *pattern, const struct match *match,
                             const char *path, bool with_names) {
    struct text rest = {0};
    const char *from = path;
    for (size_t i = 1; i <= pattern->keys.count; i++) {
        const char *start = match->groups[i].start;
        const char *end = start + match->groups[i].length;
        if (with_names && *pattern->keys.items[i - 1] && isdigit((unsigned char)*start)) {
            const char *next = i < pattern->keys.count ? match->groups[i + 1].start : NULL;
            while (start > from && isalpha((unsigned char)start[-1])) {
                start--;
            }
            while (end != next && isalpha((unsigned char)*end)) {
                end++;
            }
        }
        text_append(&rest, from, start > from ? (size_t)(start - from) : 0);
        from = end > from ? end : from;
    }
    text_add(&rest, from);
    return text_take(&rest);
}
