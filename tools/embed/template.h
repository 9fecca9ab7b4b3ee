/* Expands the files of sql/, in which what would be repeated is written once.
 *
 *   @columns(WORDS)    the names that columns_select() gives, with commas between them
 *   @each(WORDS) LINE  the rest of the line once for each of those columns, with commas between.
 *                      In it stand $name, $type, $meaning, $formula; $value, which is the formula
 *                      for a run that worked; and $place, the column's place among the pooled ones
 *   @rest(WORDS) LINE  likewise, for those that no earlier @each or @rest of the file has had
 *   @each_line(WORDS) LINE  like @each, without the commas
 *   @each_word(WORDS) LINE  like @each, for any words, as $name
 *   @each_file(FOLDER) LINE  likewise for each file of sql/FOLDER, with its $name, its opening
 *                      $comment and its $text
 *   @kinds(TRAIT)      the kinds of run that are served, or of_clips, as a list for IN
 *   @dialect(A; B)     A in the warehouse, for any SQLite; B on benchdb's own connection
 *   @given(TABLE; A)   A, which must be NULL while TABLE is empty. benchdb's own connection then
 *                      leaves it out, and so needn't prepare it
 *   @define(NAME; A)   a macro for the rest of this file
 *   @NAME(A; B)        that macro, or sql/macros/NAME.sql, with A for $1 and B for $2 */
#ifndef BENCHDB_TOOLS_EMBED_TEMPLATE_H
#define BENCHDB_TOOLS_EMBED_TEMPLATE_H

#include "base/text.h"

enum dialect { DIALECT_STOCK, DIALECT_NATIVE };

/* In the native dialect, @given leaves GIVEN_START TABLE GIVEN_THEN A GIVEN_END. */
#define GIVEN_START "\1"
#define GIVEN_THEN "\2"
#define GIVEN_END "\3"

/* Every file that is built in. The two lists run in step. */
struct source_files {
    struct strings paths;
    struct strings texts;
};

/* The caller frees the result. An unknown macro ends the program with a message. */
char *template_expand(const struct source_files *files, const char *template, enum dialect dialect);

#endif
