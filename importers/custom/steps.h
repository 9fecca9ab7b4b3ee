/* The steps from a home-made file to its runs: load its sheets, draft a mapping for each, and read
 * the rows by that mapping. */
#ifndef BENCHDB_IMPORTERS_CUSTOM_STEPS_H
#define BENCHDB_IMPORTERS_CUSTOM_STEPS_H

#include "importers/custom/mapping.h"

/* Loading. Each adds a sheet for every table, or for every place in the JSON that has rows, with
 * the meanings that the names have by themselves. */
void sheets_from_tables(struct sheets *sheets, struct reading *reading, struct input *input);
void sheets_from_json(struct sheets *sheets, struct reading *reading, struct input *input);

/* If the object's members are the columns of a table: the same object with a list of `rows` in
 * their place. Else NULL. The caller deletes it. */
cJSON *json_by_rows(const cJSON *object);

/* Puts a name that stands for a row, such as a key of a map, into the sheet's last one: "c8" as its
 * concurrency, and a plain word as its `group`, or under "by_task" as its `task_name`.
 * `around` is the name above it. */
void sheet_put_row_name(struct sheets *sheets, struct sheet *sheet, const char *name,
                        const char *around);

/* Whether a name with that meaning makes its table worth loading. */
bool name_shows_result(const char *name, const struct meaning *meaning);

/* Where names hold a load, as "Output tok/s (c32)" does, makes a row for each row and load. */
void sheet_unfold(struct sheets *sheets, struct sheet *sheet);

/* Whether a header is that of a long table, which has a row for each run and metric; and whether an
 * object is a row of one. */
bool names_long_table(char *const *names, size_t count);
bool json_is_long_row(const cJSON *object);

/* If the sheet is a long table, makes a row for each run, with a field for each metric. */
void sheet_widen(struct sheets *sheets, struct sheet *sheet, const struct mapping *mapping);

/* Drafting. It starts from the user's mapping, if the reading has one. */
void sheet_draft(struct sheet *sheet, const struct reading *reading);
void sheet_draft_fields(struct sheet *sheet);
void sheet_draft_figures(struct sheet *sheet, const char *path);

bool sheet_is_time_series(const struct sheet *sheet);

/* Whether a field has that sense, or may turn out to. */
bool sheet_may_have(const struct sheet *sheet, enum sense sense);

/* Whether nothing in a row speaks of more than one request, and whether more shows it to be one. */
bool sheet_may_be_requests(const struct sheet *sheet);
bool sheet_lists_requests(const struct sheet *sheet);

/* With `is_single`, a row without a load counts as one request. */
bool sheet_shows_one_user(const struct sheet *sheet, bool is_single);

/* Settles the open senses and units that arithmetic proves, and opens what it refutes. With
 * `is_single`, a row without a load counts as one request. */
void sheet_apply_laws(struct sheet *sheet, bool is_single);

/* Settles the summary's open means and medians that are those of the requests in it. */
void sheet_prove_by_requests(struct sheet *summary, const struct sheet *requests);

/* Makes a setting, a measure or a remark of each field that is still unknown. */
void sheet_choose_settings(struct sheet *sheet);

/* Whether someone may have picked its values. */
bool field_looks_chosen(const struct sheet *sheet, const struct field *field);

/* Takes times, ids and numbers of repeats out of the field's texts. */
void field_keep_lasting(struct field *field);

/* Whether requests that ran side by side take turns in the field's value, and so are one run. */
bool sheet_mixes(const struct sheet *sheet, const struct field *field);

/* Splits the groups by the lengths of the prompts, if these were chosen and are no mix. */
bool groups_split_by_length(const struct sheet *sheet, uint64_t *groups);

/* Reading. It goes by the mapping alone. */

/* Adds the runs of all sheets that have results, and counts the rows. */
void sheets_read(struct reading *reading, const struct sheets *sheets);

/* Whether it has a latency or a speed that is certain, and shows that it is about inference. */
bool sheet_has_results(const struct sheet *sheet);

/* The sheet that has a file's runs, or failing that its best candidate; NULL without any. */
struct sheet *sheets_main(const struct sheets *sheets);

/* Starts a run with the row's labels and settings. */
struct run *sheet_start_run(struct reading *reading, const struct sheet *sheet, size_t row);

/* Its key in `variant`. That of a prompt is one under which a digest is stored. The caller frees
 * it. */
char *field_setting_key(const struct field *field);

/* Notes in the run that the field filled the column. */
void run_note_source(struct run *run, const char *column, const struct field *field);

/* Fills the column that is the field's sense, unless it is filled. */
void run_put_figure(struct run *run, const struct field *field, size_t row);

/* The run of a row that is one; NULL if the row is left out. */
struct run *sheet_add_run(struct reading *reading, const struct sheet *sheet, size_t row);

/* Adds each row as a request to its run in `owners`, which has one for each row. Rows that have
 * NULL there make a run for each group with the same labels. */
void sheet_add_requests(struct reading *reading, const struct sheet *sheet, struct run **owners);

/* A row as one request, or as the mean of its run's requests. */
struct request row_as_request(const struct sheet *sheet, size_t row);
bool row_is_warm_up(const struct sheet *sheet, size_t row);

bool status_is_success(const char *text);

/* Whether its status or its error says so. `*cause` gets any words of theirs. */
bool row_has_failed(const struct sheet *sheet, size_t row, const char **cause);

/* The name of a field in `measures`, or NULL if it is none. The caller frees it. */
char *field_measure_name(const struct sheet *sheet, const struct field *field);

#endif
