/* Runs from a sheet that has a row for each. */
#include "base/redact.h"
#include "importers/custom/steps.h"
#include "model/figures.h"

enum { MOST_EXTRAS = 200 };

static void put_figure(struct run *run, const struct field *field, size_t row) {
    enum column column = field->meaning.column;
    double value = field_value(field, row);
    if (isnan(run_number(run, column)) && !column_objection(column, value)) {
        run_set(run, column, value);
        run_note_figure(run, columns[column].name, value, field_step(field, row));
        run_note_source(run, columns[column].name, field);
    }
}

static void derive_counts(struct run *run, const struct sheet *sheet, size_t row) {
    double sent = field_value(sheet_field(sheet, IS_SENT, COLUMN_COUNT), row);
    double share = fmax(field_value(sheet_field(sheet, IS_SHARE, RUN_FAILED), row),
                        1 - field_value(sheet_field(sheet, IS_SHARE, RUN_COMPLETED), row));
    bool hides_failures = share > 0; /* or in a form that wasn't understood */
    for (size_t i = 0; i < sheet->fields.count; i++) {
        const struct field *field = &sheet->fields.items[i];
        double number = field_cell(field, row).number;
        uint64_t words = field->meaning.wording.words;
        hides_failures |= field->meaning.sense != IS_FIGURE &&
                          ((words & W_FAILED && number > 0) ||
                           (words & W_SUCCESS && number != 1 && number < 100));
    }
    if (!column_objection(RUN_COMPLETED, sent) && !(sent < run_number(run, RUN_FAILED))) {
        bool knows = !hides_failures || !isnan(run_number(run, RUN_FAILED));
        double completed = run_number(run, RUN_COMPLETED);
        run_default(run, RUN_FAILED, sent >= completed ? sent - completed : NAN);
        run_default(run, RUN_COMPLETED, knows ? sent - fmax(run_number(run, RUN_FAILED), 0) : NAN);
    }
    if (share > 0 && share <= 1 && isnan(run_number(run, RUN_FAILED))) {
        json_put(run->extra, "failed_share", cJSON_CreateNumber(share));
    }
    run_set_totals(run, run_number(run, RUN_COMPLETED),
                   field_value(sheet_field(sheet, IS_MEAN_LENGTH, RUN_TOTAL_INPUT_TOKENS), row),
                   field_value(sheet_field(sheet, IS_MEAN_LENGTH, RUN_TOTAL_OUTPUT_TOKENS), row));
}

/* A "total" that equals the output's speed has left the input out. */
static bool only_repeats_output(const struct sheet *sheet, const struct field *field, size_t row) {
    return field->meaning.column == RUN_TOTAL_THROUGHPUT &&
           field_value(field, row) == field_value(sheet_figure(sheet, RUN_OUTPUT_THROUGHPUT), row);
}

void sheet_fill_run(struct run *run, const struct sheet *sheet, size_t row) {
    for (size_t i = 0; i < sheet->fields.count; i++) {
        const struct field *field = &sheet->fields.items[i];
        if (field->meaning.sense == IS_FIGURE && !only_repeats_output(sheet, field, row) &&
            (!sheet->lists_requests || (field->key && column_find(field->key) != COLUMN_COUNT))) {
            put_figure(run, field, row);
        }
    }
    for (size_t i = 0, extras = 0; !sheet->lists_requests && i < sheet->fields.count; i++) {
        const struct field *field = &sheet->fields.items[i];
        const struct meaning *meaning = &field->meaning;
        double number = field_cell(field, row).number;
        if (meaning->sense == IS_DECODE_SPEED && number > 0 &&
            isnan(run_number(run, meaning->column))) {
            run_set(run, meaning->column, 1000 / (number * meaning->scale));
            run_note_source(run, columns[meaning->column].name, field);
        } else if (meaning->sense != IS_FIGURE && meaning->sense != IS_LABEL &&
                   meaning->sense != IS_SETTING && meaning->sense != IS_SHARE && !isnan(number) &&
                   *field->name && !json_has(run->extra, field->name) &&
                   !redact_is_private(field->name) && extras++ < MOST_EXTRAS) {
            json_put(run->extra, field->name, cJSON_CreateNumber(number));
        }
    }
    derive_counts(run, sheet, row);
    static struct pattern failure = {
        .source = "(?i)^(fail|error|oom|out.of.memory|time.?out|crash|abort)"};
    const char *status = field_cell(sheet_field(sheet, IS_OK, COLUMN_COUNT), row).text;
    if (!sheet->lists_requests && status && pattern_find(&failure, status, NULL)) {
        run_set_text(run, RUN_ERROR, status);
    }
}

static bool has_figure(const struct sheet *sheet, size_t row) {
    for (size_t i = 0; i < sheet->fields.count; i++) {
        const struct field *field = &sheet->fields.items[i];
        enum sense sense = field->meaning.sense;
        if ((sense == IS_FIGURE || sense == IS_DECODE_SPEED) && field_value(field, row) > 0) {
            return true;
        }
    }
    return false;
}

void sheet_add_runs(struct reading *reading, const struct sheet *sheet,
                    const struct sheet *requests) {
    for (size_t row = 0, next = 0; row < sheet->rows.count; row++) {
        struct run *run = has_figure(sheet, row) && !row_is_warm_up(sheet, row)
                              ? sheet_start_run(reading, sheet, row)
                              : NULL;
        for (; requests && next < requests->rows.count && requests->rows.items[next].parent <= row;
             next++) {
            if (run && !row_is_warm_up(requests, next)) {
                sheet_add_request(run, requests, next);
            }
        }
        if (run) {
            sheet_fill_run(run, sheet, row);
        }
    }
}
