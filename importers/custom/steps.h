/* The steps from a home-made file to its runs: load sheets, settle what their fields mean, and
 * build the runs. */
#ifndef BENCHDB_IMPORTERS_CUSTOM_STEPS_H
#define BENCHDB_IMPORTERS_CUSTOM_STEPS_H

#include "importers/custom/mapping.h"

/* Each adds a sheet for every table, or for every place in the JSON that has rows, with the
 * meanings that the names have by themselves. `mapping` may be NULL. */
void sheets_from_tables(struct sheets *sheets, struct reading *reading, struct input *input,
                        const struct mapping *mapping);
void sheets_from_json(struct sheets *sheets, struct reading *reading, struct input *input,
                      const struct mapping *mapping);

/* Puts a name that stands for a row, such as a key of a map, into the sheet's last one: "c8" as its
 * concurrency, and a plain word as its `group`. `around` is the name above it. */
void sheet_put_row_name(struct sheets *sheets, struct sheet *sheet, const char *name,
                        const char *around);

/* Decides by the values whether the rows are requests, and what the names leave undecided. */
void sheet_settle(struct sheet *sheet);

/* Its parts. */
bool sheet_lists_requests(const struct sheet *sheet);
void sheet_settle_request_field(const struct sheet *sheet, struct field *field);
void sheet_settle_runs(struct sheet *sheet);

/* For the fields that count with or without a mapping: brings shares within 1, and takes their
 * sense from labels that describe something other than the run. */
void sheet_settle_unmapped(struct sheet *sheet);

/* Makes settings of the unknown fields that tell runs apart, and extras of the rest. */
void sheet_choose_settings(struct sheet *sheet);

/* Whether requests that ran side by side take turns in the field's value, and so are one run. */
bool sheet_mixes(const struct sheet *sheet, const struct field *field);

/* Whether it has a latency or a throughput that is certain, and shows that it is about inference.
 */
bool sheet_has_results(const struct sheet *sheet);

/* Whether its text holds a time, an id or a repeat's number, and so differs from run to run. */
bool field_names_each_run(const struct field *field);

/* Splits the groups by each label and setting. */
void groups_split_by_labels(const struct sheet *sheet, uint64_t *groups);

/* Starts a run with the row's labels and settings. */
struct run *sheet_start_run(struct reading *reading, const struct sheet *sheet, size_t row);

/* Notes in the run that the field filled the column. */
void run_note_source(struct run *run, const char *column, const struct field *field);

/* Fills the run from the row's figures. In a sheet of requests, only from mapped ones. */
void sheet_fill_run(struct run *run, const struct sheet *sheet, size_t row);

/* Adds a run for each row. `requests`, which may be NULL, is a sheet of its rows' requests. */
void sheet_add_runs(struct reading *reading, const struct sheet *sheet,
                    const struct sheet *requests);

/* Adds a run for each group of rows that have the same labels. */
void sheet_add_listed_runs(struct reading *reading, const struct sheet *sheet);

/* Adds the row to the run as a request. */
void sheet_add_request(struct run *run, const struct sheet *sheet, size_t row);

bool row_is_warm_up(const struct sheet *sheet, size_t row);

#endif
