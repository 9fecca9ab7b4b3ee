/* Runs from a sheet that has a row for each request. */
#include "base/order.h"
#include "importers/custom/steps.h"
#include "model/figures.h"

static const struct {
    enum column mean;
    size_t offset;
    const char *key;
} latencies[] = {
    {RUN_MEAN_TTFT_MS, offsetof(struct request, ttft_ms), "ttft_ms"},
    {RUN_MEAN_TPOT_MS, offsetof(struct request, tpot_ms), "tpot_ms"},
    {RUN_MEAN_ITL_MS, offsetof(struct request, itl_mean_ms), "itl_mean_ms"},
    {RUN_MEAN_E2E_MS, offsetof(struct request, e2e_ms), "e2e_ms"},
};

static double *latency_in(struct request *request, size_t index) {
    return (double *)((char *)request + latencies[index].offset);
}

static bool has_failed(const struct sheet *sheet, size_t row, const char **cause) {
    bool failed = false;
    for (size_t i = 0; i < sheet->fields.count; i++) {
        const struct field *field = &sheet->fields.items[i];
        struct datum cell = field_cell(field, row);
        bool is_text = isnan(cell.number);
        bool says_so =
            field->meaning.sense == IS_ERROR
                ? cell.number > 0 || (is_text && cell.text && !text_in(cell.text, "no ok"))
                : field->meaning.sense == IS_OK &&
                      (cell.number == 0 || cell.number >= 300 ||
                       (is_text && cell.text &&
                        !text_in(
                            cell.text,
                            "ok success succeeded successful completed complete done yes pass passed finished")));
        failed |= says_so;
        *cause = says_so && is_text ? cell.text : *cause;
    }
    return failed;
}

static double tokens_of(const struct sheet *sheet, size_t row, enum column total) {
    double tokens = field_value(sheet_field(sheet, IS_TOKENS, total), row);
    return column_objection(total, tokens) ? NAN : tokens;
}

void sheet_add_request(struct run *run, const struct sheet *sheet, size_t row) {
    struct request request = {REQUEST_OK, 0, NULL, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    const char *cause = NULL;
    bool failed = has_failed(sheet, row, &cause);
    bool is_timed = false;
    request.start_s = field_value(sheet_field(sheet, IS_START, COLUMN_COUNT), row);
    request.input_tokens = tokens_of(sheet, row, RUN_TOTAL_INPUT_TOKENS);
    for (size_t i = 0; i < COUNT(latencies) && !failed; i++) {
        double value = field_value(sheet_field(sheet, IS_FIGURE, latencies[i].mean), row);
        *latency_in(&request, i) = value > 0 ? value : NAN; /* scripts write 0 for "not measured" */
        is_timed |= value > 0;
    }
    double speed =
        failed ? NAN : field_value(sheet_field(sheet, IS_DECODE_SPEED, COLUMN_COUNT), row);
    if (failed) {
        request_fail(&request, cause);
    } else if (!is_timed && !(speed > 0)) {
        return; /* a remark, or a line about something else */
    } else {
        request.output_tokens = tokens_of(sheet, row, RUN_TOTAL_OUTPUT_TOKENS);
    }
    double derived = formula_tpot(request.e2e_ms - request.ttft_ms, request.output_tokens);
    if (isnan(request.tpot_ms)) {
        request.tpot_ms = derived >= 0 ? derived : speed > 0 ? 1000 / speed : NAN;
    }
    *run_add_request(run) = request;
}

static int compare_numbers(const void *a, const void *b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

/* A summary of these requests may have picked a percentile by any of several rules, all of which
 * give something between the values that lie next to it. */
static void note_latency(struct run *run, size_t index, double step, double *values) {
    static const double shares[] = {
        [STAT_MEDIAN] = 0.5, [STAT_P90] = 0.9, [STAT_P95] = 0.95, [STAT_P99] = 0.99};
    size_t count = 0;
    double sum = 0;
    for (size_t i = 0; i < run->requests.count; i++) {
        values[count] = *latency_in(&run->requests.items[i], index);
        sum += isnan(values[count]) ? 0 : values[count];
        count += isnan(values[count]) == 0;
    }
    qsort(values, count, sizeof *values, compare_numbers);
    for (enum column i = 0; count && i < COUNT(shares); i++) {
        const char *name = columns[latencies[index].mean + i].name;
        double place = shares[i] * (double)count;
        if (i == (enum column)STAT_MEAN) {
            run_note_figure(run, name, sum / (double)count, step);
        } else if (place > 0) {
            figures_add(&run->figures, name, values[(size_t)fmax(floor(place) - 1, 0)] - step / 2,
                        values[(size_t)fmin(floor(place), (double)count - 1)] + step / 2);
        }
    }
}

static void finish(struct run *run, const struct sheet *sheet, size_t row) {
    double *values = mem_zeroed(run->requests.count, sizeof(double));
    for (size_t i = 0; i < COUNT(latencies); i++) {
        const struct field *field = sheet_field(sheet, IS_FIGURE, latencies[i].mean);
        if (field && latencies[i].mean != RUN_MEAN_ITL_MS) {
            double step = field_step(field, row);
            note_latency(run, i, isfinite(step) ? step : 0, values);
        }
    }
    free(values);
    double ok = 0;
    for (size_t i = 0; i < run->requests.count; i++) {
        ok += run->requests.items[i].status == REQUEST_OK;
    }
    run_note_figure(run, columns[RUN_COMPLETED].name, ok, 0);
    for (size_t i = 0; i < sheet->fields.count; i++) {
        const char *key = mapping_own_key(&sheet->fields.items[i].meaning, true);
        if (key && sheet->fields.items[i].meaning.sense != IS_OPEN) {
            run_note_source(run, key, &sheet->fields.items[i]);
        }
    }
    sheet_fill_run(run, sheet, row);
}

struct member {
    uint64_t group;
    size_t row;
    size_t first; /* row of its group */
};

static int by_group(const void *a, const void *b) {
    const struct member *first = a;
    const struct member *second = b;
    int order = ORDER(first->first, second->first);
    order = order ? order : ORDER(first->group, second->group);
    return order ? order : ORDER(first->row, second->row);
}

/* Chosen prompt lengths, and repeats, make runs of their own where each still has several requests.
 */
static uint64_t *group_rows(const struct sheet *sheet, const struct field **length) {
    uint64_t *groups = groups_start(sheet);
    groups_split_by_labels(sheet, groups);
    for (size_t row = 0; row < sheet->rows.count; row++) {
        groups[row] += sheet->rows.items[row].parent;
    }
    const struct field *input = sheet_field(sheet, IS_TOKENS, RUN_TOTAL_INPUT_TOKENS);
    *length = input && !sheet_field(sheet, IS_LABEL, RUN_ISL) && !sheet_mixes(sheet, input) &&
                      field_is_round(input)
                  ? input
                  : NULL;
    groups_split(sheet, groups, *length);
    const struct field *repeats[] = {sheet_field(sheet, IS_REPEAT, COLUMN_COUNT),
                                     sheet_field(sheet, IS_LABEL, RUN_SEED)};
    for (size_t i = 0; i < COUNT(repeats); i++) {
        if (repeats[i] && 5 * groups_count(sheet, groups, repeats[i]) <= sheet->rows.count) {
            groups_split(sheet, groups, repeats[i]);
        }
    }
    return groups;
}

void sheet_add_listed_runs(struct reading *reading, const struct sheet *sheet) {
    const struct field *length;
    uint64_t *groups = group_rows(sheet, &length);
    struct member *members = mem_zeroed(sheet->rows.count, sizeof *members);
    size_t count = 0;
    for (size_t row = 0; row < sheet->rows.count; row++) {
        members[count] = (struct member){groups[row], row, 0};
        count += !row_is_warm_up(sheet, row);
    }
    free(groups);
    qsort(members, count, sizeof *members, by_group);
    for (size_t i = 0; i < count; i++) {
        members[i].first =
            i && members[i].group == members[i - 1].group ? members[i - 1].first : members[i].row;
    }
    qsort(members, count, sizeof *members, by_group);
    for (size_t i = 0; i < count;) {
        size_t first = members[i].first;
        struct run *run = sheet_start_run(reading, sheet, first);
        run_set(run, RUN_ISL, length ? tokens_of(sheet, first, RUN_TOTAL_INPUT_TOKENS) : NAN);
        for (; i < count && members[i].first == first; i++) {
            sheet_add_request(run, sheet, members[i].row);
            key_add_bytes(&run->hash, &sheet->rows.items[members[i].row].key, sizeof(struct key));
        }
        if (run->requests.count) {
            finish(run, sheet, first);
        } else {
            reading_drop_runs(reading, reading->runs.count - 1);
        }
    }
    free(members);
}
