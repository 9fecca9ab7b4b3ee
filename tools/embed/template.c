#include "tools/embed/template.h"

#include "base/mem.h"
#include "model/columns.h"
#include "model/kinds.h"

#include <stdio.h>
#include <string.h>

enum { LINE_WIDTH = 100 };

/* What holds for one file of sql/. */
struct expansion {
    const struct source_files *files;
    enum dialect dialect;
    bool listed[MOST_COLUMNS];
    struct strings macro_names; /* from @define */
    struct strings macro_texts;
};

/* What the $ signs stand for. The two lists run in step. */
struct scope {
    struct strings names;
    struct strings values;
};

static void expand(struct expansion *expansion, struct text *out, const char *at,
                   const struct scope *scope);

static void set_variable(struct scope *scope, const char *name, char *value) {
    strings_add(&scope->names, name);
    strings_adopt(&scope->values, value);
}

static void free_scope(struct scope *scope) {
    strings_free(&scope->names);
    strings_free(&scope->values);
}

static char *expanded(struct expansion *expansion, const char *template,
                      const struct scope *scope) {
    struct text out = {0};
    expand(expansion, &out, template, scope ? scope : &(struct scope){0});
    return text_take(&out);
}

static const char *last_line(const struct text *out) {
    const char *line_end = strrchr(text_string(out), '\n');
    return line_end ? line_end + 1 : text_string(out);
}

/* Its later lines get the indent of the line that it begins on. */
static void add_indented(struct text *out, const char *string) {
    int indent = (int)strspn(last_line(out), " ");
    for (const char *at = string; *at; at++) {
        text_addf(out, "%c%*s", *at, *at == '\n' ? indent : 0, "");
    }
}

static void add_expanded(struct expansion *expansion, struct text *out, const char *template,
                         const struct scope *scope) {
    char *text = expanded(expansion, template, scope);
    add_indented(out, text);
    free(text);
}

static const char *after_comment(const char *text) {
    while (text_starts_with(text, "--")) {
        text = strchr(text, '\n') + 1;
    }
    return text;
}

/* A file's text, without its opening comment and its last line end. The caller frees it. */
static char *body_of(const char *text) {
    return mem_strndup(after_comment(text), strlen(after_comment(text)) - 1);
}

/* A copy of the text from `start` to `end`, less the indent of the line that it begins on. */
static char *unindented(const char *template, const char *start, const char *end) {
    start += strspn(start, " \n");
    const char *line = start;
    while (line > template && line[-1] != '\n') {
        line--;
    }
    size_t indent = strspn(line, " ");
    struct text out = {0};
    for (const char *at = start; at < end; at++) {
        text_add_char(&out, *at);
        if (*at == '\n') {
            at += strspn(at + 1, " ") < indent ? strspn(at + 1, " ") : indent;
        }
    }
    return text_take(&out);
}

/* Reads "(A; B)" at `*at`, if it is there. The last of `most` arguments may hold semicolons. */
static struct strings take_arguments(const char *template, const char **at, size_t most) {
    struct strings arguments = {0};
    const char *start = *at + 1;
    for (int depth = 0; **at && (depth || (!arguments.count && **at == '(')); ++*at) {
        if (**at == '\'') {
            *at += 1 + strcspn(*at + 1, "'");
        } else if (text_starts_with(*at, "--")) {
            *at += strcspn(*at, "\n");
        }
        depth += (**at == '(') - (**at == ')');
        if (!depth || (depth == 1 && **at == ';' && arguments.count + 1 < most)) {
            strings_adopt(&arguments, unindented(template, start, *at));
            start = *at + 1;
        }
    }
    return arguments;
}

static void add_names(struct text *out, const char *words) {
    struct column_list list;
    columns_select(words, &list);
    for (size_t i = 0; i < list.count; i++) {
        const char *name = list.items[i]->name;
        if (i) {
            add_indented(out,
                         strlen(last_line(out)) + strlen(name) + 3 > LINE_WIDTH ? ",\n" : ", ");
        }
        text_add(out, name);
    }
}

static void add_kinds(struct text *out, const char *trait) {
    const char *before = "(";
    for (const struct kind_info *kind = run_kinds; kind->name; kind++) {
        if (kind->traits & (text_equal(trait, "served")     ? KIND_SERVED
                            : text_equal(trait, "of_clips") ? KIND_OF_CLIPS
                                                            : 0)) {
            text_addf(out, "%s'%s'", before, kind->name);
            before = ", ";
        }
    }
    text_add(out, ")");
}

struct scopes {
    struct scope *items;
    size_t count;
    size_t capacity;
};

static struct scopes scopes_of_columns(struct expansion *expansion, const char *words,
                                       bool only_new) {
    static const char *const types[] = {[TYPE_TEXT] = "TEXT",
                                        [TYPE_COUNT] = "INTEGER",
                                        [TYPE_SIZE] = "INTEGER",
                                        [TYPE_REAL] = "REAL",
                                        [TYPE_FLAG] = "INTEGER"};
    struct scopes scopes = {0};
    struct column_list list;
    columns_select(words, &list);
    for (size_t i = 0; i < list.count; i++) {
        const struct column_info *column = list.items[i];
        if (only_new && expansion->listed[column - columns]) {
            continue;
        }
        expansion->listed[column - columns] = true;
        int place = 0;
        for (const struct column_info *earlier = columns; earlier < column; earlier++) {
            place += (earlier->role & POOLED) != 0;
        }
        char *formula = expanded(expansion, column->formula ? column->formula : column->name, NULL);
        struct scope *scope = LIST_PUSH(&scopes);
        set_variable(scope, "name", mem_strdup(column->name));
        set_variable(scope, "type", mem_strdup(types[column->type]));
        set_variable(scope, "meaning", mem_strdup(column->meaning ? column->meaning : ""));
        set_variable(scope, "value", text_format("iif(worked, %s, NULL)", formula));
        set_variable(scope, "formula", formula);
        set_variable(scope, "place", text_format("%d", place));
    }
    return scopes;
}

static struct scopes scopes_of_words(const char *words) {
    struct scopes scopes = {0};
    struct strings list = strings_split(words, ' ');
    for (size_t i = 0; i < list.count; i++) {
        set_variable(LIST_PUSH(&scopes), "name", mem_strdup(list.items[i]));
    }
    strings_free(&list);
    return scopes;
}

static struct scopes scopes_of_files(struct expansion *expansion, const char *folder) {
    struct scopes scopes = {0};
    const struct source_files *files = expansion->files;
    char *prefix = text_format("sql/%s/", folder);
    for (size_t i = 0; i < files->paths.count; i++) {
        if (text_starts_with(files->paths.items[i], prefix)) {
            const char *name = files->paths.items[i] + strlen(prefix);
            const char *text = files->texts.items[i];
            char *body = body_of(text);
            struct scope *scope = LIST_PUSH(&scopes);
            set_variable(scope, "name", mem_strndup(name, strcspn(name, ".")));
            set_variable(scope, "comment", mem_strndup(text, (size_t)(after_comment(text) - text)));
            set_variable(scope, "text", expanded(expansion, body, NULL));
            free(body);
        }
    }
    free(prefix);
    return scopes;
}

/* Adds the rest of the line at `*at` for each of the scopes, frees them, and moves `*at` to the
 * line's end. Without any scope, the line goes. */
static void repeat_line(struct expansion *expansion, struct text *out, const char **at,
                        struct scopes scopes, const char *separator) {
    char *code = mem_strndup(*at + 1, strcspn(*at + 1, "\n"));
    *at += 1 + strlen(code);
    char *mark = strstr(code, " -- ");
    char *comment = mem_strdup(mark ? mark : "");
    code[strlen(code) - strlen(comment)] = '\0';
    if (!scopes.count) {
        text_truncate(out, out->length - strlen(last_line(out)) - 1);
    }
    int indent = (int)strspn(last_line(out), " ");
    for (size_t i = 0; i < scopes.count; i++) {
        text_addf(out, "%s%*s", i ? "\n" : "", i ? indent : 0, "");
        add_expanded(expansion, out, code, &scopes.items[i]);
        text_add(out, i + 1 < scopes.count && !text_ends_with(code, ",") ? separator : "");
        add_expanded(expansion, out, comment, &scopes.items[i]);
        free_scope(&scopes.items[i]);
    }
    free(scopes.items);
    free(comment);
    free(code);
}

/* The caller frees it. */
static char *macro_text(const struct expansion *expansion, const char *name) {
    for (size_t i = 0; i < expansion->macro_names.count; i++) {
        if (text_equal(expansion->macro_names.items[i], name)) {
            return mem_strdup(expansion->macro_texts.items[i]);
        }
    }
    char path[256];
    snprintf(path, sizeof path, "sql/macros/%s.sql", name);
    for (size_t i = 0; i < expansion->files->paths.count; i++) {
        if (text_equal(expansion->files->paths.items[i], path)) {
            return body_of(expansion->files->texts.items[i]);
        }
    }
    fprintf(stderr, "embed: no macro @%s\n", name);
    exit(EXIT_FAILURE);
}

static void add_macro(struct expansion *expansion, struct text *out, const char *name,
                      const struct strings *arguments, const struct scope *outer) {
    struct scope scope = {0};
    for (size_t i = 0; i < arguments->count; i++) {
        set_variable(&scope, (char[]){(char)('1' + i), 0},
                     expanded(expansion, arguments->items[i], outer));
    }
    char *text = macro_text(expansion, name);
    add_expanded(expansion, out, text, &scope);
    free(text);
    free_scope(&scope);
}

/* Returns where the directive at `at` ends. */
static const char *expand_directive(struct expansion *expansion, struct text *out,
                                    const char *template, const char *at,
                                    const struct scope *scope) {
    char *name = mem_strndup(at + 1, strspn(at + 1, "abcdefghijklmnopqrstuvwxyz_"));
    at += 1 + strlen(name);
    struct strings arguments =
        take_arguments(template, &at, text_equal(name, "define") ? 2 : SIZE_MAX);
    const char *first = arguments.count > 0 ? arguments.items[0] : "";
    const char *second = arguments.count > 1 ? arguments.items[1] : "";
    bool native = expansion->dialect == DIALECT_NATIVE;
    if (text_equal(name, "columns")) {
        add_names(out, first);
    } else if (text_equal(name, "kinds")) {
        add_kinds(out, first);
    } else if (text_in(name, "each rest each_line")) {
        repeat_line(expansion, out, &at,
                    scopes_of_columns(expansion, first, text_equal(name, "rest")),
                    text_equal(name, "each_line") ? "" : ",");
    } else if (text_equal(name, "each_word")) {
        repeat_line(expansion, out, &at, scopes_of_words(first), ",");
    } else if (text_equal(name, "each_file")) {
        repeat_line(expansion, out, &at, scopes_of_files(expansion, first), ",");
    } else if (text_equal(name, "dialect")) {
        add_expanded(expansion, out, native ? second : first, scope);
    } else if (text_equal(name, "given") && native) {
        text_addf(out, GIVEN_START "%s" GIVEN_THEN, first);
        add_expanded(expansion, out, second, scope);
        text_add(out, GIVEN_END);
    } else if (text_equal(name, "given")) {
        add_expanded(expansion, out, second, scope);
    } else if (text_equal(name, "define")) {
        strings_add(&expansion->macro_names, first);
        strings_add(&expansion->macro_texts, second);
    } else {
        add_macro(expansion, out, name, &arguments, scope);
    }
    strings_free(&arguments);
    free(name);
    return at;
}

/* Returns where the variable at `at` ends. A $ that starts none, as in a JSON path, stays. */
static const char *expand_variable(struct text *out, const char *at, const struct scope *scope) {
    for (size_t i = 0; i < scope->names.count; i++) {
        if (text_starts_with(at + 1, scope->names.items[i])) {
            add_indented(out, scope->values.items[i]);
            return at + 1 + strlen(scope->names.items[i]);
        }
    }
    text_add_char(out, '$');
    return at + 1;
}

static void expand(struct expansion *expansion, struct text *out, const char *at,
                   const struct scope *scope) {
    for (const char *template = at; *at;) {
        size_t plain = strcspn(at, "@$");
        text_append(out, at, plain);
        at += plain;
        if (*at) {
            at = *at == '@' ? expand_directive(expansion, out, template, at, scope)
                            : expand_variable(out, at, scope);
        }
    }
}

char *template_expand(const struct source_files *files, const char *template,
                      enum dialect dialect) {
    struct expansion expansion = {.files = files, .dialect = dialect};
    char *sql = expanded(&expansion, template, NULL);
    strings_free(&expansion.macro_names);
    strings_free(&expansion.macro_texts);
    return sql;
}
