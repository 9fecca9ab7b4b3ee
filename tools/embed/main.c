/* Writes the SQL and the page's files into one C file, so that the installed program needs nothing
 * beside it. The SQL is expanded on the way: the program holds only plain statements.
 *
 *     embed OUTPUT.c FILE...      from the root of the source tree */
#include "base/mem.h"
#include "tools/embed/template.h"

#include <stdio.h>
#include <string.h>

static void fail(const char *path) {
    perror(path);
    exit(EXIT_FAILURE);
}

static char *read_file(const char *path) {
    struct text text = {0};
    FILE *file = fopen(path, "r");
    char block[4096];
    for (size_t length; file && (length = fread(block, 1, sizeof block, file));) {
        text_append(&text, block, length);
    }
    if (!file || ferror(file) || fclose(file)) {
        fail(path);
    }
    return text_take(&text);
}

static void add_literal(struct text *code, const char *start, const char *end) {
    text_add_char(code, '"');
    for (const char *at = start; at < end; at++) {
        if (*at == '\n') {
            text_add(code, "\\n\"\n\"");
        } else if (*at < ' ' || *at > '~' || strchr("\"\\?", *at)) {
            text_addf(code, "\\%03o", (unsigned char)*at);
        } else {
            text_add_char(code, *at);
        }
    }
    text_add_char(code, '"');
}

/* Adds the text without comments and without the marks of @given, as one literal. */
static void add_bare_sql(struct text *code, const char *start, const char *end) {
    struct text sql = {0};
    bool quoted = false;
    for (const char *at = start; at < end; at++) {
        quoted ^= *at == '\'';
        if (!quoted && text_starts_with(at, "--")) {
            at += strcspn(at, "\n") - 1;
        } else if (*at == *GIVEN_START) {
            at = strchr(at, *GIVEN_THEN);
        } else if (*at != *GIVEN_END && (quoted || at[0] != ' ' || at[1] != ' ')) {
            text_add_char(&sql, *at);
        }
    }
    add_literal(code, text_string(&sql), text_string(&sql) + sql.length);
    text_free(&sql);
}

/* Cuts at each outermost @given. */
static void add_pieces(struct text *code, const char *at, const char *end) {
    text_add(code, "(const struct sql_piece[]){");
    while (at < end) {
        const char *stop = at;
        if (*at == *GIVEN_START) {
            for (int depth = 0; stop == at || depth; stop++) {
                depth += (*stop == *GIVEN_START) - (*stop == *GIVEN_END);
            }
            text_addf(code, "{\"%.*s\", ", (int)strcspn(at + 1, GIVEN_THEN), at + 1);
        } else {
            stop = at + strcspn(at, GIVEN_START);
            stop = stop < end ? stop : end;
            text_add(code, "{NULL, ");
        }
        add_bare_sql(code, at, stop);
        text_add(code, "},\n");
        at = stop;
    }
    text_add(code, "{NULL, NULL}}");
}

/* A statement starts with a line that starts with CREATE, and ends at its last semicolon that is in
 * no comment. Returns its start, or NULL; `*end` says where to look from. */
static const char *next_statement(const char **end) {
    const char *start = text_starts_with(*end, "CREATE") ? *end : strstr(*end, "\nCREATE");
    if (!start) {
        return NULL;
    }
    start += *start == '\n';
    for (const char *at = start; *at && !text_starts_with(at, "\nCREATE"); at++) {
        at += text_starts_with(at, "--") ? strcspn(at, "\n") - 1 : 0;
        *end = *at == ';' ? at : *end;
    }
    return start;
}

static void add_objects(struct text *code, const struct source_files *files, const char *template) {
    char *stock = template_expand(files, template, DIALECT_STOCK);
    char *native = template_expand(files, template, DIALECT_NATIVE);
    const char *stock_end = stock;
    const char *native_end = native;
    for (const char *start; (start = next_statement(&stock_end));) {
        char type[8] = "";
        char name[64] = "";
        (void)sscanf(start, "CREATE %7s %63s", type, name);
        text_lower(type);
        text_addf(code, "{\"%s\", \"%s\",\n", type, name);
        add_literal(code, start, stock_end);
        text_add(code, ",\n");
        const char *body = strstr(next_statement(&native_end), name) + strlen(name);
        add_pieces(code, body, native_end);
        text_add(code, "},\n");
    }
    free(stock);
    free(native);
}

int main(int count, char **words) {
    struct source_files files = {0};
    for (int i = 2; i < count; i++) {
        strings_add(&files.paths, words[i]);
        strings_adopt(&files.texts, read_file(words[i]));
    }
    struct text plain = {0};
    struct text objects = {0};
    for (size_t i = 0; i < files.paths.count; i++) {
        const char *path = files.paths.items[i];
        const char *text = files.texts.items[i];
        if (text_starts_with(path, "sql/internal/") || text_starts_with(path, "sql/views/")) {
            add_objects(&objects, &files, text);
        } else if (text_starts_with(path, "sql/queries/")) {
            char *sql = template_expand(&files, text, DIALECT_NATIVE);
            text_addf(&plain, "{\"%s\", ", path);
            add_bare_sql(&plain, sql, sql + strlen(sql));
            text_add(&plain, "},\n");
            free(sql);
        } else if (!text_starts_with(path, "sql/")) {
            text_addf(&plain, "{\"%s\", ", path);
            add_literal(&plain, text, text + strlen(text));
            text_add(&plain, "},\n");
        }
    }
    FILE *output = count > 1 ? fopen(words[1], "w") : NULL;
    if (!output ||
        fprintf(output,
                "#include \"base/embedded.h\"\n\n#include <stddef.h>\n\n"
                "const struct embedded embedded_files[] = {\n%s{NULL, NULL}};\n\n"
                "const struct sql_object sql_objects[] = {\n%s{NULL, NULL, NULL, NULL}};\n",
                text_string(&plain), text_string(&objects)) < 0 ||
        fclose(output)) {
        fail("embed");
    }
    text_free(&plain);
    text_free(&objects);
    strings_free(&files.paths);
    strings_free(&files.texts);
    return EXIT_SUCCESS;
}
