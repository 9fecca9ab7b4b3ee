/* What a sheet's rows are: runs, requests, or moments. */
#include "importers/custom/steps.h"

/* Whether only a row for many requests would have it. A request has its own mean gap. */
static bool sums_up(const struct field *field) {
    const struct meaning *meaning = &field->meaning;
    enum sense sense = sense_mean(meaning->sense);
    if (sense == AS_MEAN_TTFT_MS || sense == AS_MEAN_E2E_MS || sense == AS_MEAN_INPUT ||
        sense == AS_MEAN_OUTPUT || sense == AS_MEAN_INTVTY || sense == AS_MEDIAN_INTVTY) {
        return meaning->wording.statistic != NO_STATISTIC;
    }
    return sense == AS_REQUEST_THROUGHPUT || sense == AS_OUT_OF ||
           ((sense == AS_COMPLETED || sense == AS_FAILED) && field_largest(field) > 1);
}

static bool names_requests(const struct sheet *sheet) {
    const struct field *id = sheet_field(sheet, AS_ID);
    const char *first = field_cell(id, 0).text;
    return id && (id->meaning.wording.words & (W_REQUESTS | W_INPUT) ||
                  (first && text_starts_with(first, "req")));
}

bool sheet_may_have(const struct sheet *sheet, enum sense sense) {
    bool found = false;
    EACH_FIELD (field, sheet) {
        found |= field->meaning.sense == sense || field->meaning.others[0] == sense;
    }
    return found;
}

bool sheet_may_be_requests(const struct sheet *sheet) {
    EACH_FIELD (field, sheet) {
        if (sums_up(field)) {
            return false;
        }
    }
    const struct field *throughput = sheet_field(sheet, AS_OUTPUT_THROUGHPUT);
    bool of_a_server =
        sheet_field(sheet, AS_SENT) || sheet_most(sheet, AS_BATCH_SIZE) > 1 ||
        (throughput && (throughput->meaning.wording.words & W_SYSTEM ||
                        (sheet_has_crowd(sheet) && !sheet_may_have(sheet, AS_MEAN_OUTPUT))));
    return names_requests(sheet) || !of_a_server;
}

/* Whether each set of labels has several rows, and at least as many as were in flight. */
static bool has_rows_alike(const struct sheet *sheet) {
    uint64_t *groups = groups_start(sheet);
    size_t rows = sheet->rows.count;
    EACH_FIELD (field, sheet) {
        enum sense sense = field->meaning.sense;
        bool is_word = sense == AS_UNKNOWN && !field_has_numbers(field) &&
                       (3 * field_distinct(sheet, field) <= rows ||
                        !(field->meaning.wording.words & (W_INPUT | W_INDEX)));
        bool is_length = sense == AS_ISL || sense == AS_OSL;
        bool is_setting =
            field_tells_apart(field) &&
            (sense != AS_SETTING || !sheet_field(sheet, AS_ID) || field_looks_chosen(sheet, field));
        if (is_length ? field_is_round(field) : is_setting || is_word) {
            groups_split(sheet, groups, field);
        }
    }
    groups_split_by_length(sheet, groups);
    size_t count = groups_count(sheet, groups, NULL);
    free(groups);
    double most = sheet_most(sheet, AS_CONCURRENCY);
    double at_most = 0;
    for (size_t row = 0; row < rows; row++) {
        at_most += sheet_value(sheet, AS_CONCURRENCY, row) == most;
    }
    bool are_single = !sheet_has_crowd(sheet) && (sheet_may_have(sheet, AS_MEAN_OUTPUT) ||
                                                  sheet_may_have(sheet, AS_MEAN_INTVTY));
    return rows >= (are_single ? 2 : 3) * count && !(at_most < most);
}

/* Whether each user of the load around the rows has one, with a number and the same labels. */
static bool is_burst(const struct sheet *sheet) {
    const struct field *load = sheet_field(sheet, AS_CONCURRENCY);
    if (!load || !load->is_inherited || !sheet_field(sheet, AS_ID) ||
        field_largest(load) != (double)sheet->rows.count) {
        return false;
    }
    uint64_t *groups = groups_by_labels(sheet);
    bool are_alike = groups_count(sheet, groups, NULL) == 1;
    free(groups);
    return are_alike;
}

bool sheet_lists_requests(const struct sheet *sheet) {
    return sheet_may_be_requests(sheet) &&
           (names_requests(sheet) || is_burst(sheet) || has_rows_alike(sheet));
}

/* A monitor's samples start with a time that rises in even steps, and have no load. */
bool sheet_is_time_series(const struct sheet *sheet) {
    enum { LEAST_SAMPLES = 5 };
    const struct field *clock = sheet->fields.items;
    if (sheet->rows.count < LEAST_SAMPLES || !sheet->fields.count ||
        sheet_field(sheet, AS_CONCURRENCY) || sheet_field(sheet, AS_REQUEST_RATE) ||
        names_requests(sheet) || clock->meaning.sense == AS_START ||
        sense_has(clock->meaning.sense, IS_LATENCY) ||
        !(clock->meaning.wording.to_ms > 0 || clock->meaning.wording.words & W_TIME ||
          text_starts_with(clock->name, "t_") ||
          text_in(clock->name, "t ts timestamp step epoch"))) {
        return false;
    }
    double step = field_cell(clock, 2).number - field_cell(clock, 1).number;
    size_t even = 0;
    for (size_t row = 1; row < sheet->rows.count; row++) {
        even += fabs(field_cell(clock, row).number - field_cell(clock, row - 1).number - step) <
                0.1 * step;
    }
    return 3 * even >= 2 * sheet->rows.count;
}

/* Local engines time both phases of a request. A script that numbers its tries, or has only a few,
 * made them one after another. */
bool sheet_shows_one_user(const struct sheet *sheet, bool is_single) {
    static struct pattern tries = {.source = "(?i)(runs|trials|iterations|repeats|repetitions)$"};
    enum { FEW = 10 };
    bool decodes = sheet_field(sheet, AS_MEAN_INTVTY) || sheet_field(sheet, AS_MEDIAN_INTVTY) ||
                   sheet_field(sheet, AS_DECODE_TIME);
    if (decodes && (sheet->defines_speed || sheet_field(sheet, AS_PREFILL_SPEED) ||
                    sheet_field(sheet, AS_PREFILL_TIME))) {
        return true;
    }
    if (!is_single || names_requests(sheet) ||
        !(decodes || (sheet_field(sheet, AS_MEAN_OUTPUT) && sheet_field(sheet, AS_MEAN_E2E_MS)))) {
        return false;
    }
    uint64_t *groups = groups_by_labels(sheet);
    groups_split_by_length(sheet, groups);
    const struct field *repeat = sheet_field(sheet, AS_REPEAT);
    size_t count = groups_count(sheet, groups, repeat);
    free(groups);
    return !sheet->lists_requests || pattern_find(&tries, sheet->place, NULL) ||
           (repeat ? count == sheet->rows.count : decodes && sheet->rows.count <= FEW * count);
}
