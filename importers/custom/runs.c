/* A run from a row of its own. */
#include "base/redact.h"
#include "importers/custom/steps.h"
#include "importers/kit/one_user.h"
#include "importers/kit/printed.h"
#include "model/figures.h"

enum { MOST_EXTRAS = 200 };

void run_put_figure(struct run *run, const struct field *field, size_t row) {
    enum column column = (enum column)field->meaning.sense;
    double unit = column == RUN_DURATION_S ? 1000 : 1;
    double value = field_value(field, row) / unit;
    if (column == RUN_FAILED && value > run_number(run, column)) { /* errors, and timeouts */
        run_clear(run, column);
    }
    if (isnan(run_number(run, column)) && !column_objection(column, value)) {
        run_set(run, column, value);
        run_note_figure(run, columns[column].name, value, field_step(field, row) / unit);
        run_note_source(run, columns[column].name, field);
    }
}

char *field_measure_name(const struct sheet *sheet, const struct field *field) {
    if (field_is(field, AS_PREFILL_SPEED) && (sheet->lists_requests || !sheet_has_crowd(sheet))) {
        return mem_strdup(PREFILL_SPEED);
    }
    if (!(field_is(field, AS_MEASURE) || field_is(field, AS_PREFILL_SPEED)) ||
        redact_is_private(field->name)) {
        return NULL;
    }
    return field->key ? mem_strdup(field->key) : printed_name(field->name, strlen(field->name));
}

static void derive_counts(struct run *run, const struct sheet *sheet, size_t row) {
    double sent = sheet_value(sheet, AS_SENT, row);
    const char *fraction = field_cell(sheet_field(sheet, AS_OUT_OF), row).text;
    if (fraction && strchr(fraction, '/')) {
        double completed = strtod(fraction, NULL);
        run_default(run, RUN_COMPLETED,
                    column_objection(RUN_COMPLETED, completed) ? NAN : completed);
        sent = strtod(strchr(fraction, '/') + 1, NULL);
    }
    double share = fmax(sheet_value(sheet, AS_FAILED_SHARE, row),
                        1 - sheet_value(sheet, AS_COMPLETED_SHARE, row));
    bool hides_failures = share > 0; /* or in a form that wasn't understood */
    EACH_FIELD (field, sheet) {
        double number = field_cell(field, row).number;
        uint64_t words = field->meaning.wording.words;
        hides_failures |= (field->meaning.is_open || field->meaning.sense >= AS_SETTING) &&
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
}

static void put_speed(struct run *run, const struct field *field, size_t row) {
    enum column column = field_is(field, AS_MEAN_INTVTY) ? RUN_MEAN_TPOT_MS : RUN_MEDIAN_TPOT_MS;
    double speed = field_value(field, row);
    double step = field_step(field, row) / 2;
    figures_add(&run->figures, mapping_key(field->meaning.sense, false), speed - step,
                speed + step);
    if (speed > 0 && isnan(run_number(run, column))) {
        run_set(run, column, 1000 / speed);
        run_note_source(run, columns[column].name, field);
    }
}

static void put_others(struct run *run, const struct sheet *sheet, size_t row) {
    size_t extras = 0;
    EACH_FIELD (field, sheet) {
        double number = field_cell(field, row).number;
        enum sense sense = field->meaning.is_open ? AS_REMARK : field->meaning.sense;
        if (sense == AS_MEAN_INTVTY || sense == AS_MEDIAN_INTVTY) {
            put_speed(run, field, row);
        } else if (sense >= AS_SENT && sense != AS_SETTING && !isnan(number) && *field->name &&
                   sense != AS_FAILED_SHARE && sense != AS_COMPLETED_SHARE &&
                   extras++ < MOST_EXTRAS && !json_has(run->extra, field->name) &&
                   !redact_is_private(field->name)) {
            json_put(run->extra, field->name, cJSON_CreateNumber(number));
            char *name = field_measure_name(sheet, field);
            if (name && *name) {
                run_add_measure(run, name, number);
            }
            if (text_equal(name, PREFILL_SPEED) && field->meaning.wording.statistic <= STAT_MEAN) {
                run_note_figure(run, PREFILL_SPEED, field_value(field, row),
                                field_step(field, row));
            }
            free(name);
        }
    }
}

/* What the means of a run's requests give. One user's give a throughput too. */
static void derive_from_means(struct run *run, const struct sheet *sheet, size_t row) {
    struct request mean = row_as_request(sheet, row);
    double completed = run_number(run, RUN_COMPLETED);
    double in_flight = completed * mean.e2e_ms / 1000 / run_number(run, RUN_DURATION_S);
    if (run->load_in_path && completed > 1 && in_flight > 0.97 && in_flight < 1.01) {
        run_set(run, RUN_CONCURRENCY, 1);
        run->load_in_path = false;
    }
    bool is_one_user =
        run_number(run, RUN_CONCURRENCY) == 1 && !sheet_field(sheet, AS_REQUEST_RATE);
    if (is_one_user || sheet->is_one_user) {
        run_default(run, RUN_MEAN_TTFT_MS, mean.ttft_ms);
        run_default(run, RUN_MEAN_TPOT_MS, mean.tpot_ms);
        if (isnan(run_number(run, RUN_DURATION_S))) {
            run_set_one_user_speeds(run, &mean, 1);
        }
    }
    /* A batch's total speed may show that every reply had the asked length. */
    double batches = 1000 * run_number(run, RUN_BATCH_SIZE) / mean.e2e_ms;
    double tokens = batches * (run_number(run, RUN_ISL) + run_number(run, RUN_OSL));
    if (fabs(tokens / run_number(run, RUN_TOTAL_THROUGHPUT) - 1) < 0.03) {
        run_default(run, RUN_OUTPUT_THROUGHPUT, batches * run_number(run, RUN_OSL));
    }
    if (sheet->is_one_user && isnan(completed) && mean.output_tokens == round(mean.output_tokens)) {
        run_set(run, RUN_COMPLETED, 1);
    }
    run_set_totals(run, run_number(run, RUN_COMPLETED), mean.input_tokens, mean.output_tokens);
    if (isnan(run_number(run, RUN_DURATION_S)) && isnan(run_number(run, RUN_OUTPUT_THROUGHPUT))) {
        double each = run_number(run, RUN_TOTAL_OUTPUT_TOKENS) / completed;
        run_set(run, RUN_OUTPUT_THROUGHPUT,
                run_number(run, RUN_REQUEST_THROUGHPUT) *
                    (isnan(mean.output_tokens) ? each : mean.output_tokens));
    }
    const double lengths[] = {mean.input_tokens, mean.output_tokens};
    for (enum column i = 0; i < COUNT(lengths); i++) {
        if (sheet->chose_length[i] && lengths[i] > 0 && !column_objection(RUN_ISL, lengths[i])) {
            run_default(run, RUN_ISL + i, lengths[i]);
        }
    }
}

static bool has_figure(const struct sheet *sheet, size_t row) {
    EACH_FIELD (field, sheet) {
        enum sense sense = field->meaning.sense;
        bool counts = sense_has(sense, IS_MEASURED) || meaning_is_result(&field->meaning) ||
                      sense == AS_DECODE_TIME || sense == AS_PREFILL_SPEED ||
                      (field->key && sense_is_figure(sense));
        if (counts && !field->meaning.is_open && field_value(field, row) > 0) {
            return true;
        }
    }
    return false;
}

struct run *sheet_add_run(struct reading *reading, const struct sheet *sheet, size_t row) {
    const char *cause = NULL;
    bool failed = row_has_failed(sheet, row, &cause);
    bool is_result = has_figure(sheet, row);
    if (row_is_warm_up(sheet, row) || !(is_result || failed)) {
        reading->rows[is_result ? ROW_WARM_UP : ROW_NO_FIGURE] += !sheet->rows.items[row].has_inner;
        return NULL;
    }
    reading->rows[ROW_READ]++;
    struct run *run = sheet_start_run(reading, sheet, row);
    EACH_FIELD (field, sheet) {
        enum sense sense = field->meaning.sense;
        /* A "total" that equals the output's speed has left the input out. */
        if (sense < AS_SENT && sense != AS_ERROR && sense_is_figure(sense) &&
            !field->meaning.is_open &&
            !(sense == AS_TOTAL_THROUGHPUT &&
              field_value(field, row) == sheet_value(sheet, AS_OUTPUT_THROUGHPUT, row))) {
            run_put_figure(run, field, row);
        }
    }
    put_others(run, sheet, row);
    derive_counts(run, sheet, row);
    derive_from_means(run, sheet, row);
    /* A run that counts its failures may name one of them. */
    if (failed && !(run_number(run, RUN_COMPLETED) > 0 && run_number(run, RUN_FAILED) > 0)) {
        char *error = redact_error(cause ? cause : "failed");
        run_set_text(run, RUN_ERROR, error);
        free(error);
    }
    return run;
}
