/* Whether a sheet has a row for each request, and what its fields then mean. */
#include "importers/custom/steps.h"

static bool is_summary_field(const struct field *field) {
    const struct meaning *meaning = &field->meaning;
    enum column column = meaning->column;
    if (meaning->sense != IS_FIGURE && meaning->sense != IS_OPEN && meaning->sense != IS_SENT &&
        meaning->sense != IS_MEAN_LENGTH) {
        return false;
    }
    if (column_is_latency(column)) { /* a request has its own mean gap */
        enum column mean = column_mean_of(column);
        return meaning->wording.statistic != NO_STATISTIC &&
               (mean == RUN_MEAN_TTFT_MS || mean == RUN_MEAN_E2E_MS);
    }
    return meaning->sense == IS_MEAN_LENGTH || column == RUN_REQUEST_THROUGHPUT ||
           ((column == RUN_COMPLETED || column == RUN_FAILED) && meaning->sense != IS_SENT &&
            field_largest(field) > 1);
}

/* There are several rows for each set of labels, and at least as many as were in flight. */
static bool has_many_rows_a_load(const struct sheet *sheet) {
    uint64_t *groups = groups_start(sheet);
    for (size_t i = 0; i < sheet->fields.count; i++) {
        const struct field *field = &sheet->fields.items[i];
        enum sense sense = field->meaning.sense;
        bool is_text = sense == IS_UNKNOWN && !field_has_numbers(field) &&
                       3 * field_distinct(sheet, field) <= sheet->rows.count;
        bool is_length = field_is_length(field) ||
                         (sense == IS_TOKENS && field->meaning.column == RUN_TOTAL_INPUT_TOKENS);
        if (is_length ? field_is_round(field)
                      : (sense == IS_LABEL && field->meaning.column != RUN_MEASURED_AT &&
                         field->meaning.column != RUN_SEED) ||
                            sense == IS_SETTING || is_text) {
            groups_split(sheet, groups, field);
        }
    }
    size_t count = groups_count(sheet, groups, NULL);
    free(groups);
    const struct field *load = sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY);
    double most = field_largest(load);
    double at_most = 0;
    for (size_t row = 0; row < sheet->rows.count; row++) {
        at_most += field_cell(load, row).number == most;
    }
    return sheet->rows.count >= 3 * count && !(at_most < most);
}

bool sheet_lists_requests(const struct sheet *sheet) {
    for (size_t i = 0; i < sheet->fields.count; i++) {
        if (is_summary_field(&sheet->fields.items[i])) {
            return false;
        }
    }
    const struct field *id = sheet_field(sheet, IS_ID, COLUMN_COUNT);
    const char *first_id = field_cell(id, 0).text;
    bool names_requests = id && (id->meaning.wording.words & (W_REQUESTS | W_INPUT) ||
                                 (first_id && text_starts_with(first_id, "req")));
    const struct field *throughput = sheet_figure(sheet, RUN_OUTPUT_THROUGHPUT);
    bool of_a_server = sheet_field(sheet, IS_SENT, COLUMN_COUNT) ||
                       (throughput && (throughput->meaning.wording.words & W_SYSTEM ||
                                       sheet_most(sheet, RUN_BATCH_SIZE) > 1 ||
                                       ((sheet_field(sheet, IS_LABEL, RUN_REQUEST_RATE) ||
                                         sheet_most(sheet, RUN_CONCURRENCY) > 1) &&
                                        !sheet_field(sheet, IS_TOKENS, COLUMN_COUNT))));
    return names_requests || (!of_a_server && !(sheet_most(sheet, RUN_BATCH_SIZE) > 1) &&
                              has_many_rows_a_load(sheet));
}

void sheet_settle_request_field(const struct sheet *sheet, struct field *field) {
    struct meaning *meaning = &field->meaning;
    uint64_t words = meaning->wording.words;
    if (meaning->sense == IS_ELAPSED ||
        (meaning->sense == IS_OPEN && meaning->column == RUN_DURATION_S)) {
        /* One that comes again and again is the whole run's. */
        bool is_own = 2 * field_distinct(sheet, field) > sheet->rows.count || !(words & W_WALL);
        meaning->sense = !is_own || sheet_figure(sheet, RUN_MEAN_E2E_MS) ? IS_EXTRA
                         : meaning->sense == IS_OPEN                     ? IS_OPEN
                                                                         : IS_FIGURE;
        meaning->column = RUN_MEAN_E2E_MS;
    } else if (meaning->sense == IS_FIGURE &&
               (meaning->column == RUN_COMPLETED || meaning->column == RUN_FAILED)) {
        meaning->sense = meaning->column == RUN_COMPLETED ? IS_OK : IS_ERROR;
    } else if (field_is_length(field) && !(words & (W_ASKED | W_MAX)) && !field->is_inherited &&
               !field_is_round(field)) {
        meaning->sense = IS_TOKENS;
        meaning->column =
            meaning->column == RUN_ISL ? RUN_TOTAL_INPUT_TOKENS : RUN_TOTAL_OUTPUT_TOKENS;
    } else if (meaning->sense == IS_SPEED || meaning->sense == IS_SENT ||
               (meaning->sense == IS_FIGURE &&
                (!column_is_latency(meaning->column) ||
                 meaning->column != column_mean_of(meaning->column)))) {
        meaning->sense = IS_EXTRA;
    }
}
