/* What the commands that read a warehouse share: filters, SLO flags, and printing rows. */
#ifndef BENCHDB_CLI_READER_H
#define BENCHDB_CLI_READER_H

#include "cli/say.h"
#include "report/text/format.h"
#include "store/query/query.h"

extern const struct option filter_options[];
extern const struct option slo_options[];

/* --format without html, and -o. */
extern const struct option output_options[];

/* A fault here is wrong usage. */
bool reader_parse_selection(const struct args *args, struct selection *selection,
                            struct error *error);

/* Parses the selection, opens the warehouse with it, calls `body`, and reports any failure. `view`
 * is as for store_select(). `body` fills in the error when it returns EXIT_FAILED or EXIT_USAGE. */
enum exit_status reader_run(const struct args *args, const char *view,
                            enum exit_status (*body)(const struct args *args, struct store *store,
                                                     struct error *error));

/* --format, else what the suffix of -o stands for, else `fallback`. */
const char *reader_format(const struct args *args, const char *fallback);
struct presentation reader_presentation(const struct args *args, enum table_style style);

/* Prints all of a cursor's rows to -o or standard output, and closes it. `inspect`, if given, sees
 * each part of them. */
bool reader_print(const struct args *args, struct store *store, struct cursor *cursor,
                  enum table_style style, void (*inspect)(const struct rows *rows, void *context),
                  void *context, struct error *error);

/* Writes text to -o or standard output, and frees it. */
bool reader_write(const struct args *args, struct text *text, struct error *error);

#endif
