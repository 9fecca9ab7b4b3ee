#include "store/template.h"

#include "base/embedded.h"
#include "base/files.h"
#include "base/mem.h"
#include "base/text.h"
#include "model/columns.h"

#include <string.h>

enum { LINE_WIDTH = 100 };
static const char name_letters[] = "abcdefghijklmnopqrstuvwxyz_";

struct expansion {
    struct text out;
    enum sql_dialect dialect;
    bool listed[MOST_COLUMNS]; /* by an @each */
};

/* What the $ signs stand for. */
struct scope {
    const struct column_info *column;
    const struct embedded *file;
    const struct strings *arguments;
};

static void expand(struct expansion *expansion, const char *at, const char *end,
                   struct scope scope);

static void expand_all(struct expansion *expansion, const char *template, struct scope scope) {
    expand(expansion, template, template + strlen(template), scope);
}

static char *last_line(const struct text *out) {
    char *line_end = out->length ? memrchr(out->data, '\n', out->length) : NULL;
    return line_end ? line_end + 1 : out->data;
}

static void drop_last_comma(struct text *out) {
    char *line = last_line(out);
    char *comment = strstr(line, " -- ");
    char *stop = comment ? comment : out->data + out->length;
    if (stop > line && stop[-1] == ',' && !text_starts_with(line + strspn(line, " "), "--")) {
        memmove(stop - 1, stop, strlen(stop) + 1);
        out->length--;
    }
}

static void add_names(struct text *out, const char *words) {
    struct column_list list;
    columns_select(words, &list);
    int indent = (int)strspn(last_line(out), " ");
    for (size_t i = 0; i < list.count; i++) {
        const char *name = list.items[i]->name;
        if (i && strlen(last_line(out)) + strlen(name) + 3 > LINE_WIDTH) {
            text_addf(out, ",\n%*s", indent, "");
        } else if (i) {
            text_add(out, ", ");
        }
        text_add(out, name);
    }
}

/* Adds the rest of the line at `*at` for each of the scopes, and moves `*at` to its end. The
 * output's last line, so far, is its indent. */
static void repeat_line(struct expansion *expansion, const char **at, const struct scope *scopes,
                        size_t count) {
    struct text *out = &expansion->out;
    const char *line = *at + 1;
    size_t indent = strlen(last_line(out));
    *at += strcspn(*at, "\n");
    text_truncate(out, out->length - indent - 1);
    for (size_t i = 0; i < count; i++) {
        text_addf(out, "\n%*s", (int)indent, "");
        expand(expansion, line, *at, scopes[i]);
    }
}

static void repeat_for_columns(struct expansion *expansion, const char **at, const char *words) {
    struct column_list list;
    columns_select(words, &list);
    struct scope scopes[MOST_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++) {
        scopes[count] = (struct scope){.column = list.items[i]};
        count += !expansion->listed[list.items[i] - columns];
        expansion->listed[list.items[i] - columns] = true;
    }
    repeat_line(expansion, at, scopes, count);
}

static void repeat_for_files(struct expansion *expansion, const char **at, const char *folder) {
    struct {
        struct scope *items;
        size_t count;
        size_t capacity;
    } scopes = {0};
    char *path = text_format("sql/%s/", folder);
    for (const struct embedded *file = NULL; (file = embedded_next(path, file));) {
        LIST_PUSH(&scopes)->file = file;
    }
    repeat_line(expansion, at, scopes.items, scopes.count);
    free(scopes.items);
    free(path);
}

/* A file's text, without its opening comment and its last line end. */
static void include_text(struct expansion *expansion, const char *text, struct scope scope) {
    while (text_starts_with(text, "--")) {
        text = strchr(text, '\n') + 1;
    }
    expand(expansion, text, text + strlen(text) - 1, scope);
}

/* Reads "(A; B)" at `*at`, if it is there, and expands each argument. */
static struct strings take_arguments(const struct expansion *outer, const char **at,
                                     struct scope scope) {
    struct strings arguments = {0};
    const char *start = *at + 1;
    for (int depth = 0; **at && (depth || (!arguments.count && **at == '(')); ++*at) {
        depth += (**at == '(') - (**at == ')');
        if (!depth || (depth == 1 && **at == ';')) {
            struct expansion inner = {.dialect = outer->dialect};
            expand(&inner, start + strspn(start, " \n"), *at, scope);
            strings_adopt(&arguments, text_take(&inner.out));
            start = *at + 1;
        }
    }
    return arguments;
}

static void include_macro(struct expansion *expansion, const char *name, struct scope scope) {
    const char *body =
        expansion->dialect == SQL_NATIVE ? embedded_text("sql/macros/native/%s.sql", name) : NULL;
    body = body ? body : embedded_text("sql/macros/%s.sql", name);
    if (body) {
        include_text(expansion, body, scope);
    } else {
        text_addf(&expansion->out, "@%s", name);
    }
}

/* Returns where the directive at `at` ends. */
static const char *expand_directive(struct expansion *expansion, const char *at,
                                    struct scope scope) {
    char *name = mem_strndup(at + 1, strspn(at + 1, name_letters));
    at += 1 + strlen(name);
    struct strings arguments = take_arguments(expansion, &at, scope);
    const char *first = arguments.count ? arguments.items[0] : "";
    if (text_equal(name, "columns")) {
        add_names(&expansion->out, first);
    } else if (text_equal(name, "each")) {
        repeat_for_columns(expansion, &at, first);
    } else if (text_equal(name, "each_file")) {
        repeat_for_files(expansion, &at, first);
    } else {
        scope.arguments = &arguments;
        include_macro(expansion, name, scope);
    }
    strings_free(&arguments);
    free(name);
    return at;
}

/* Returns where the variable at `at` ends. */
static const char *expand_variable(struct expansion *expansion, const char *at,
                                   struct scope scope) {
    static const char *const types[] = {[TYPE_TEXT] = "TEXT",
                                        [TYPE_COUNT] = "INTEGER",
                                        [TYPE_SIZE] = "INTEGER",
                                        [TYPE_REAL] = "REAL",
                                        [TYPE_FLAG] = "INTEGER"};
    size_t index = (size_t)(at[1] - '1');
    if (scope.arguments && index < scope.arguments->count) {
        text_add(&expansion->out, scope.arguments->items[index]);
        return at + 2;
    }
    if (scope.file && text_starts_with(at, "$name")) {
        const char *name = path_name(scope.file->path);
        text_append(&expansion->out, name, strcspn(name, "."));
        return at + strlen("$name");
    }
    if (scope.file && text_starts_with(at, "$text")) {
        include_text(expansion, scope.file->text, scope);
        return at + strlen("$text");
    }
    const struct column_info *column = scope.column;
    if (column) {
        const char *const variables[][2] = {
            {"$name", column->name},
            {"$type", types[column->type]},
            {"$meaning", column->meaning ? column->meaning : ""},
            {"$formula", column->formula ? column->formula : column->name},
            {"$value", "iif(worked, $formula, NULL)"},
        };
        for (size_t i = 0; i < COUNT(variables); i++) {
            if (text_starts_with(at, variables[i][0])) {
                expand_all(expansion, variables[i][1], scope);
                return at + strlen(variables[i][0]);
            }
        }
    }
    text_add_char(&expansion->out, '$');
    return at + 1;
}

static void expand(struct expansion *expansion, const char *at, const char *end,
                   struct scope scope) {
    while (at < end) {
        size_t plain = strcspn(at, "@$\n");
        plain = plain < (size_t)(end - at) ? plain : (size_t)(end - at);
        text_append(&expansion->out, at, plain);
        at += plain;
        if (at < end && *at == '\n') {
            const char *next = at + 1 + strspn(at + 1, " ");
            if (*next == ')' || text_starts_with(next, "FROM")) {
                drop_last_comma(&expansion->out);
            }
            if (text_starts_with(next, "CREATE")) {
                memset(expansion->listed, 0, sizeof expansion->listed);
            }
            text_add_char(&expansion->out, *at++);
        } else if (at < end) {
            at = (*at == '@' ? expand_directive : expand_variable)(expansion, at, scope);
        }
    }
}

char *template_expand(const char *template, enum sql_dialect dialect) {
    struct expansion expansion = {.dialect = dialect};
    expand_all(&expansion, template, (struct scope){0});
    return text_take(&expansion.out);
}
