/* What the commands that read a warehouse share: filters, SLO flags, and printing rows. */
#ifndef BENCHDB_CLI_READER_H
#define BENCHDB_CLI_READER_H

#include "cli/say.h"
#include "report/text/format.h"
#include "store/query/query.h"

extern const struct option filter_options[];
extern const struct option slo_options[];

/* --format for rows, and -o. */
extern const struct option output_options[];

/* A fault in these two is wrong usage. -o must not name the warehouse, or promise by its suffix a
 * format that the command doesn't write. */
bool reader_check_output(const struct args *args, struct error *error);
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

/* These three print to -o or standard output. None waits for its reader while it holds the
 * warehouse, and each lets go of that. */

/* All of a cursor's rows; it is then closed. `inspect`, if given, sees each part of them. */
bool reader_print(const struct args *args, struct store *store, struct cursor *cursor,
                  enum table_style style, void (*inspect)(const struct rows *rows, void *context),
                  void *context, struct error *error);
bool reader_print_rows(const struct args *args, struct store *store, const struct rows *rows,
                       const struct presentation *how, struct error *error);

/* Frees the text. */
bool reader_write(const struct args *args, struct store *store, struct text *text,
                  struct error *error);

#endif
