/* Expands the files of sql/, in which what would be repeated is written once.
 *
 *   @columns(WORDS)    the names that columns_select() gives, with commas between them
 *   @each(WORDS) LINE  the rest of the line once for each of those columns, but for any that an
 *                      earlier @each of the statement has had. In it stand $name, $type, $meaning,
 *                      $formula, and $value, which is the formula for a run that worked, else NULL
 *   @each_file(FOLDER) LINE  the same for each file of sql/FOLDER, with its $name and $text
 *   @NAME(A; B)        sql/macros/NAME.sql without its opening comment, with A for $1 and B for $2
 *
 * A comma before a line that starts with FROM or a closing bracket is dropped. */
#ifndef BENCHDB_STORE_TEMPLATE_H
#define BENCHDB_STORE_TEMPLATE_H

enum sql_dialect {
    SQL_STOCK,  /* for what is stored in the warehouse, and must run in any SQLite */
    SQL_NATIVE, /* for benchdb's own connection: sql/macros/native/NAME.sql comes first */
};

/* The caller frees the result. An unknown macro is left as it stands, for SQLite to refuse. */
char *template_expand(const char *template, enum sql_dialect dialect);

#endif
