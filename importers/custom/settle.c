/* What the names alone leave undecided. A doubtful figure fills a column only if the file's other
 * figures prove what it is. */
#include "importers/custom/steps.h"

/* Rounding, and clocks that start a little apart, stay within this. */
#define AGREEMENT 0.03

static struct field *figure(const struct sheet *sheet, enum column column) {
    return sheet_field(sheet, IS_FIGURE, column);
}

static bool has_word(const struct sheet *sheet, uint64_t words) {
    for (size_t i = 0; i < sheet->fields.count; i++) {
        if (sheet->fields.items[i].meaning.wording.words & words) {
            return true;
        }
    }
    return false;
}

static double largest(const struct field *field) {
    double most = NAN;
    for (size_t i = 0; field && i < field->cells.count; i++) {
        most = fmax(most, field->cells.items[i].number);
    }
    return most;
}

static bool has_unit(const struct field *field) {
    bool found = field->meaning.scale > 0;
    for (size_t i = 0; i < field->cells.count && !found; i++) {
        found = field->cells.items[i].to_ms > 0;
    }
    return found;
}

/* What a field's own cells show. */
static void settle_by_cells(struct field *field) {
    struct meaning *meaning = &field->meaning;
    bool numeric = field_has_numbers(field);
    bool is_outcome = meaning->sense == IS_FIGURE &&
                      (meaning->column == RUN_COMPLETED || meaning->column == RUN_FAILED);
    if (!field->cells.count) {
        meaning->sense = IS_EXTRA;
    } else if (is_outcome && !numeric) {
        meaning->sense = meaning->column == RUN_COMPLETED ? IS_OK : IS_ERROR;
    } else if (meaning->sense == IS_REPEAT && !numeric) {
        meaning->sense = IS_SETTING;
    } else if (meaning->sense == IS_WARM_UP && largest(field) > 1) {
        meaning->sense = IS_EXTRA;
    } else if (meaning->sense == IS_LABEL && meaning->column == RUN_HARDWARE && numeric) {
        meaning->sense = IS_UNKNOWN; /* the index of a GPU */
    } else if (meaning->sense >= IS_SPEED || meaning->sense == IS_FIGURE ||
               meaning->sense == IS_DECODE_SPEED) {
        meaning->sense = !numeric ? IS_UNKNOWN : !has_unit(field) ? IS_OPEN : meaning->sense;
    }
}

/* Loads are chosen, so they are round, and what is measured is not. */
static void settle_rate(const struct sheet *sheet, struct field *field) {
    struct meaning *meaning = &field->meaning;
    bool is_round = field_is_multiple(field, 0.05);
    bool offered = meaning->column == RUN_REQUEST_RATE
                       ? field_is_multiple(field, 0.001) || figure(sheet, RUN_REQUEST_THROUGHPUT)
                       : figure(sheet, RUN_REQUEST_THROUGHPUT) ||
                             (is_round && !sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY) &&
                              !sheet_field(sheet, IS_LABEL, RUN_BATCH_SIZE) &&
                              (field_is_multiple(field, 0.5) || sheet->rows.count > 4));
    offered = offered && !sheet_field(sheet, IS_LABEL, RUN_REQUEST_RATE);
    meaning->sense = offered                                                         ? IS_LABEL
                     : field->is_inherited || !(meaning->wording.words & W_REQUESTS) ? IS_EXTRA
                                                                                     : IS_FIGURE;
    meaning->column = offered ? RUN_REQUEST_RATE : RUN_REQUEST_THROUGHPUT;
}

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
            largest(field) > 1);
}

/* Whether a length was chosen: it has few values, or round ones. */
static bool is_chosen_length(const struct sheet *sheet, const struct field *field) {
    return field_is_multiple(field, 32) || field_is_multiple(field, 50) ||
           (field_is_multiple(field, 1) && 2 * field_distinct(sheet, field) <= sheet->rows.count);
}

static bool is_length_label(const struct field *field) {
    return field->meaning.sense == IS_LABEL &&
           (field->meaning.column == RUN_ISL || field->meaning.column == RUN_OSL);
}

/* There are several rows for each set of labels, and at least as many as were in flight. */
static bool has_many_rows_a_load(const struct sheet *sheet) {
    uint64_t *groups = groups_start(sheet);
    for (size_t i = 0; i < sheet->fields.count; i++) {
        const struct field *field = &sheet->fields.items[i];
        enum sense sense = field->meaning.sense;
        bool is_text = sense == IS_UNKNOWN && !field_has_numbers(field) &&
                       3 * field_distinct(sheet, field) <= sheet->rows.count;
        bool is_length = is_length_label(field) ||
                         (sense == IS_TOKENS && field->meaning.column == RUN_TOTAL_INPUT_TOKENS);
        if (is_length ? field_is_multiple(field, 32) || field_is_multiple(field, 50)
                      : (sense == IS_LABEL && field->meaning.column != RUN_MEASURED_AT &&
                         field->meaning.column != RUN_SEED) ||
                            sense == IS_SETTING || is_text) {
            groups_split(sheet, groups, field);
        }
    }
    size_t count = groups_count(sheet, groups, NULL);
    free(groups);
    const struct field *load = sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY);
    size_t at_most = 0;
    for (size_t row = 0; row < sheet->rows.count; row++) {
        at_most += field_cell(load, row).number == largest(load) || !load;
        if (at_most > 1000) {
            break;
        }
    }
    return sheet->rows.count >= 3 * count && (at_most > 1000 || !((double)at_most < largest(load)));
}

static bool lists_requests(const struct sheet *sheet) {
    for (size_t i = 0; i < sheet->fields.count; i++) {
        if (is_summary_field(&sheet->fields.items[i])) {
            return false;
        }
    }
    const struct field *id = sheet_field(sheet, IS_ID, COLUMN_COUNT);
    const char *first_id = field_cell(id, 0).text;
    bool names_requests = id && (id->meaning.wording.words & (W_REQUESTS | W_INPUT) ||
                                 (first_id && text_starts_with(first_id, "req")));
    const struct field *throughput = figure(sheet, RUN_OUTPUT_THROUGHPUT);
    bool of_a_server =
        sheet_field(sheet, IS_SENT, COLUMN_COUNT) ||
        (throughput && (throughput->meaning.wording.words & W_SYSTEM ||
                        largest(sheet_field(sheet, IS_LABEL, RUN_BATCH_SIZE)) > 1 ||
                        ((sheet_field(sheet, IS_LABEL, RUN_REQUEST_RATE) ||
                          largest(sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY)) > 1) &&
                         !sheet_field(sheet, IS_TOKENS, COLUMN_COUNT))));
    return names_requests ||
           (!of_a_server && !(largest(sheet_field(sheet, IS_LABEL, RUN_BATCH_SIZE)) > 1) &&
            has_many_rows_a_load(sheet));
}

static void settle_for_requests(const struct sheet *sheet, struct field *field) {
    struct meaning *meaning = &field->meaning;
    uint64_t words = meaning->wording.words;
    if (meaning->sense == IS_ELAPSED ||
        (meaning->sense == IS_OPEN && meaning->column == RUN_DURATION_S)) {
        /* One that comes again and again is the whole run's. */
        bool is_own = 2 * field_distinct(sheet, field) > sheet->rows.count || !(words & W_WALL);
        meaning->sense = !is_own || figure(sheet, RUN_MEAN_E2E_MS) ? IS_EXTRA
                         : meaning->sense == IS_OPEN               ? IS_OPEN
                                                                   : IS_FIGURE;
        meaning->column = RUN_MEAN_E2E_MS;
    } else if (meaning->sense == IS_FIGURE &&
               (meaning->column == RUN_COMPLETED || meaning->column == RUN_FAILED)) {
        meaning->sense = meaning->column == RUN_COMPLETED ? IS_OK : IS_ERROR;
    } else if (is_length_label(field) && !(words & (W_ASKED | W_MAX)) && !field->is_inherited &&
               !(field_is_multiple(field, 32) || field_is_multiple(field, 50))) {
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

static double requests_of(const struct sheet *sheet, size_t row) {
    const struct field *completed = figure(sheet, RUN_COMPLETED);
    return field_value(completed ? completed : sheet_field(sheet, IS_SENT, COLUMN_COUNT), row);
}

/* Whether each run is one request. */
static bool has_single_requests(const struct sheet *sheet) {
    return !(largest(sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY)) > 1) &&
           !(largest(sheet_field(sheet, IS_LABEL, RUN_BATCH_SIZE)) > 1) &&
           !sheet_field(sheet, IS_LABEL, RUN_REQUEST_RATE) && isnan(requests_of(sheet, 0));
}

static double rate_of(const struct sheet *sheet, size_t row) {
    const struct field *rate = figure(sheet, RUN_REQUEST_THROUGHPUT);
    return rate ? field_value(rate, row)
                : requests_of(sheet, row) / field_value(figure(sheet, RUN_DURATION_S), row);
}

/* Tokens/s by the run's total, or by its rate and the length of a request. */
static double implied_speed(const struct sheet *sheet, size_t row, enum column total) {
    const struct field *length = sheet_field(sheet, IS_MEAN_LENGTH, total);
    length =
        length ? length
               : sheet_field(sheet, IS_LABEL, total == RUN_TOTAL_INPUT_TOKENS ? RUN_ISL : RUN_OSL);
    double tokens = field_value(figure(sheet, total), row);
    double speed = tokens / field_value(figure(sheet, RUN_DURATION_S), row);
    speed = isnan(speed) ? tokens / requests_of(sheet, row) * rate_of(sheet, row) : speed;
    return isnan(speed) ? field_value(length, row) * rate_of(sheet, row) : speed;
}

enum proof { UNPROVEN, PROVEN, REFUTED };

static enum proof prove(const struct sheet *sheet, const struct field *field, enum column column) {
    size_t agree = 0;
    size_t far = 0;
    size_t known = 0;
    /* One request's latency is its run's duration. */
    const struct field *latency = figure(sheet, RUN_MEAN_E2E_MS);
    if (latency &&
        (column != RUN_OUTPUT_THROUGHPUT || latency->meaning.wording.statistic != NO_STATISTIC ||
         figure(sheet, RUN_DURATION_S) || !has_single_requests(sheet))) {
        latency = NULL;
    }
    for (size_t row = 0; row < sheet->rows.count; row++) {
        double implied =
            implied_speed(sheet, row, RUN_TOTAL_OUTPUT_TOKENS) +
            (column == RUN_TOTAL_THROUGHPUT ? implied_speed(sheet, row, RUN_TOTAL_INPUT_TOKENS)
                                            : 0);
        if (latency) {
            implied = field_value(figure(sheet, RUN_TOTAL_OUTPUT_TOKENS), row) /
                      field_value(latency, row) * 1000;
        }
        double ratio = field_value(field, row) / implied;
        known += isfinite(ratio) != 0;
        agree += fabs(ratio - 1) <= AGREEMENT;
        far += ratio < 0.6 || (ratio > 1.6 && isfinite(ratio));
    }
    /* A limit on the length refutes nothing, since replies may end sooner. */
    bool is_measured = figure(sheet, RUN_TOTAL_OUTPUT_TOKENS) ||
                       sheet_field(sheet, IS_MEAN_LENGTH, RUN_TOTAL_OUTPUT_TOKENS);
    return known && 5 * agree >= 4 * known  ? PROVEN
           : is_measured && 2 * far > known ? REFUTED
                                            : UNPROVEN;
}

static bool some_speed_is_proven(const struct sheet *sheet, enum column column) {
    for (size_t i = 0; i < sheet->fields.count; i++) {
        const struct field *field = &sheet->fields.items[i];
        if ((field->meaning.column == RUN_OUTPUT_THROUGHPUT || field->meaning.column == column) &&
            prove(sheet, field, column) == PROVEN) {
            return true;
        }
    }
    return false;
}

/* Output tokens are the run's or a request's, whichever gives the file's speed. Input tokens are a
 * total only where they prove one too. Without a proof, only a chosen length is taken. */
static void settle_tokens(struct sheet *sheet) {
    struct field *tokens[] = {sheet_field(sheet, IS_TOKENS, RUN_TOTAL_OUTPUT_TOKENS),
                              sheet_field(sheet, IS_TOKENS, RUN_TOTAL_INPUT_TOKENS)};
    static const enum sense trials[] = {IS_MEAN_LENGTH, IS_FIGURE};
    enum sense proven = IS_EXTRA;
    for (size_t i = 0; tokens[0] && i < COUNT(trials) && proven == IS_EXTRA &&
                       !figure(sheet, RUN_TOTAL_OUTPUT_TOKENS);
         i++) {
        tokens[0]->meaning.sense = trials[i];
        proven = some_speed_is_proven(sheet, RUN_OUTPUT_THROUGHPUT) ? trials[i] : IS_EXTRA;
        tokens[0]->meaning.sense = IS_TOKENS;
    }
    const struct field *load = sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY);
    bool is_single = has_single_requests(sheet);
    for (size_t i = 0; i < COUNT(tokens); i++) {
        if (!tokens[i]) {
            continue;
        }
        enum column length = i ? RUN_ISL : RUN_OSL;
        bool recurs =
            2 * field_distinct(sheet, tokens[i]) <= sheet->rows.count &&
            (is_single || !load || field_distinct(sheet, tokens[i]) < field_distinct(sheet, load) ||
             proven == IS_MEAN_LENGTH);
        bool is_length =
            (proven != IS_FIGURE || is_single) && !sheet_field(sheet, IS_LABEL, length) &&
            is_chosen_length(sheet, tokens[i]) && (recurs || is_single || proven == IS_MEAN_LENGTH);
        enum sense sense = proven == IS_EXTRA ? IS_UNKNOWN : proven;
        if (i && proven == IS_FIGURE && !is_single) { /* it may be a length beside a total */
            tokens[i]->meaning.sense = IS_FIGURE;
            sense = some_speed_is_proven(sheet, RUN_TOTAL_THROUGHPUT) ? IS_FIGURE : IS_UNKNOWN;
        }
        tokens[i]->meaning.sense = is_length && (i || proven != IS_FIGURE) ? IS_LABEL : sense;
        tokens[i]->meaning.column =
            tokens[i]->meaning.sense == IS_LABEL ? length : tokens[i]->meaning.column;
    }
}

static void settle_speed(const struct sheet *sheet, struct field *field) {
    struct meaning *meaning = &field->meaning;
    bool says_total = meaning->column == RUN_TOTAL_THROUGHPUT ||
                      (meaning->wording.words & W_TOTAL && figure(sheet, RUN_OUTPUT_THROUGHPUT));
    bool one_user = largest(sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY)) == 1;
    if (prove(sheet, field, RUN_OUTPUT_THROUGHPUT) == PROVEN ||
        (one_user && meaning->wording.words & W_OUTPUT)) {
        meaning->sense = IS_FIGURE;
        meaning->column = RUN_OUTPUT_THROUGHPUT;
    } else if (says_total || prove(sheet, field, RUN_TOTAL_THROUGHPUT) == PROVEN) {
        meaning->sense = IS_FIGURE;
        meaning->column = RUN_TOTAL_THROUGHPUT;
    } else {
        meaning->sense = IS_OPEN;
    }
}

/* It is one user's if it says so, if there is only one, or beside a prefill speed without a load.
 */
static bool is_one_users(const struct sheet *sheet, const struct field *field) {
    double most = fmax(largest(sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY)),
                       largest(sheet_field(sheet, IS_LABEL, RUN_BATCH_SIZE)));
    return field->meaning.wording.words & W_PER_REQUEST || most == 1 ||
           (isnan(most) && !sheet_field(sheet, IS_LABEL, RUN_REQUEST_RATE) &&
            !(field->meaning.wording.words & W_THROUGHPUT) && has_word(sheet, W_PREFILL | W_TTFT));
}

static void settle_for_runs(struct sheet *sheet) {
    bool counts = !isnan(requests_of(sheet, 0)) || figure(sheet, RUN_TOTAL_OUTPUT_TOKENS) ||
                  sheet_field(sheet, IS_TOKENS, RUN_TOTAL_OUTPUT_TOKENS);
    for (struct field *field; (field = sheet_field(sheet, IS_ELAPSED, COLUMN_COUNT));) {
        field->meaning.sense =
            counts || field->meaning.wording.words & W_WALL ? IS_FIGURE : IS_OPEN;
    }
    for (size_t i = 0; i < sheet->fields.count; i++) {
        struct field *field = &sheet->fields.items[i];
        /* "output_len" with odd values is a measured mean. */
        if (is_length_label(field) && field_has_numbers(field) && !field_is_multiple(field, 1)) {
            field->meaning.sense = IS_MEAN_LENGTH;
            field->meaning.column =
                field->meaning.column == RUN_ISL ? RUN_TOTAL_INPUT_TOKENS : RUN_TOTAL_OUTPUT_TOKENS;
        }
    }
    settle_tokens(sheet);
    for (size_t i = 0; i < sheet->fields.count; i++) {
        struct field *field = &sheet->fields.items[i];
        struct meaning *meaning = &field->meaning;
        if (meaning->sense == IS_DECODE_SPEED && !is_one_users(sheet, field)) {
            meaning->sense = IS_SPEED;
            meaning->column = RUN_OUTPUT_THROUGHPUT;
        }
        if (meaning->sense == IS_SPEED) {
            settle_speed(sheet, field);
        } else if (meaning->sense == IS_FIGURE && meaning->column == RUN_OUTPUT_THROUGHPUT &&
                   prove(sheet, field, RUN_OUTPUT_THROUGHPUT) == REFUTED) {
            meaning->sense = IS_OPEN;
        } else if (meaning->sense == IS_ID || meaning->sense == IS_TOKENS) {
            meaning->sense = IS_UNKNOWN;
        }
    }
}

/* A bare "latency" gives way to one that says it is the request's, and is a token's if it lies
 * under TTFT. */
static void settle_bare_latency(const struct sheet *sheet, struct field *field) {
    enum column column = field->meaning.column;
    const struct field *ttft = figure(sheet, column - RUN_MEAN_E2E_MS + RUN_MEAN_TTFT_MS);
    size_t under = 0;
    for (size_t row = 0; row < sheet->rows.count; row++) {
        under += field_value(field, row) < field_value(ttft, row) && column != RUN_STD_E2E_MS;
    }
    bool has_rival = false;
    for (size_t i = 0; i < sheet->fields.count; i++) {
        const struct meaning *other = &sheet->fields.items[i].meaning;
        has_rival |= other->sense == IS_FIGURE && other->wording.words & W_E2E &&
                     column_is_latency(other->column);
    }
    field->meaning.sense = has_rival                       ? IS_EXTRA
                           : 2 * under > sheet->rows.count ? IS_OPEN
                                                           : IS_FIGURE;
}

/* "first_token_time" may be a reading of the clock: one since 1970, or one after the request's
 * start. */
static bool is_clock_reading(const struct sheet *sheet, const struct field *field) {
    const struct field *start = sheet_field(sheet, IS_START, COLUMN_COUNT);
    size_t later = 0;
    for (size_t row = 0; start && row < sheet->rows.count; row++) {
        later += !(field_cell(field, row).number < field_cell(start, row).number);
    }
    return largest(field) * field->meaning.scale > 1e9 ||
           (later == sheet->rows.count && strcasestr(field->name, "first") &&
            !strcasestr(field->name, "to_first") && !(field->meaning.wording.words & W_LATENCY));
}

/* A monitor's samples start with a time that rises in even steps, and have no load. */
static bool is_time_series(const struct sheet *sheet) {
    enum { LEAST_SAMPLES = 5 };
    const struct field *clock = sheet->fields.items;
    if (sheet->rows.count < LEAST_SAMPLES || !sheet->fields.count || sheet->lists_requests ||
        sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY) ||
        sheet_field(sheet, IS_LABEL, RUN_REQUEST_RATE) ||
        !(clock->meaning.wording.to_ms > 0 || clock->meaning.wording.words & W_TIME ||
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

void sheet_settle(struct sheet *sheet) {
    for (size_t i = 0; i < sheet->fields.count; i++) {
        settle_by_cells(&sheet->fields.items[i]);
    }
    for (struct field *field; (field = sheet_field(sheet, IS_RPS, RUN_REQUEST_RATE)) ||
                              (field = sheet_field(sheet, IS_RPS, COLUMN_COUNT));) {
        settle_rate(sheet, field);
    }
    for (size_t i = 0; i < sheet->fields.count; i++) {
        struct field *field = &sheet->fields.items[i];
        if (field->meaning.sense == IS_FIGURE && column_is_latency(field->meaning.column) &&
            is_clock_reading(sheet, field)) {
            field->meaning.sense = IS_EXTRA;
        } else if (field->meaning.sense == IS_FIGURE && field->meaning.column >= RUN_MEAN_E2E_MS &&
                   !(field->meaning.wording.words & (W_E2E | W_REQUESTS | W_TOTAL))) {
            settle_bare_latency(sheet, field);
        }
    }
    sheet->lists_requests = lists_requests(sheet);
    for (size_t i = 0; sheet->lists_requests && i < sheet->fields.count; i++) {
        settle_for_requests(sheet, &sheet->fields.items[i]);
    }
    if (!sheet->lists_requests) {
        settle_for_runs(sheet);
    }
    sheet->is_time_series = is_time_series(sheet);
}

bool sheet_has_results(const struct sheet *sheet) {
    bool found = false;
    bool is_mapped = false;
    for (size_t i = 0; i < sheet->fields.count; i++) {
        const struct field *field = &sheet->fields.items[i];
        found |= (field->meaning.sense == IS_FIGURE || field->meaning.sense == IS_DECODE_SPEED) &&
                 (field->is_mapped || meaning_is_result(&field->meaning));
        is_mapped |= field->is_mapped;
    }
    bool derives = figure(sheet, RUN_TOTAL_OUTPUT_TOKENS) && figure(sheet, RUN_DURATION_S);
    return (found || derives) && sheet->rows.count && !sheet->is_time_series &&
           (is_mapped || has_word(sheet, W_TTFT | W_TPOT | W_ITL | W_TOKENS | W_PER_TOKEN) ||
            figure(sheet, RUN_OUTPUT_THROUGHPUT) || sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY) ||
            sheet_field(sheet, IS_LABEL, RUN_REQUEST_RATE) ||
            (sheet_field(sheet, IS_LABEL, RUN_MODEL) && has_word(sheet, W_REQUESTS)));
}
