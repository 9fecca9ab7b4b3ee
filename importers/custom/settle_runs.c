/* The token counts and speeds of a sheet of runs. A doubtful one fills a column only if the other
 * figures prove what it is. */
#include "importers/custom/steps.h"

/* Rounding, and clocks that start a little apart, stay within this. */
#define AGREEMENT 0.03

/* Whether a length was chosen: it has few values, or round ones. */
static bool is_chosen_length(const struct sheet *sheet, const struct field *field) {
    return field_is_round(field) ||
           (field_is_multiple(field, 1) && 2 * field_distinct(sheet, field) <= sheet->rows.count);
}

static double requests_of(const struct sheet *sheet, size_t row) {
    const struct field *completed = sheet_figure(sheet, RUN_COMPLETED);
    return field_value(completed ? completed : sheet_field(sheet, IS_SENT, COLUMN_COUNT), row);
}

/* Whether each run is one request. */
static bool has_single_requests(const struct sheet *sheet) {
    return !(sheet_most(sheet, RUN_CONCURRENCY) > 1) && !(sheet_most(sheet, RUN_BATCH_SIZE) > 1) &&
           !sheet_field(sheet, IS_LABEL, RUN_REQUEST_RATE) && isnan(requests_of(sheet, 0));
}

static double rate_of(const struct sheet *sheet, size_t row) {
    const struct field *rate = sheet_figure(sheet, RUN_REQUEST_THROUGHPUT);
    return rate ? field_value(rate, row)
                : requests_of(sheet, row) / field_value(sheet_figure(sheet, RUN_DURATION_S), row);
}

/* Little's law, which holds only while every user has a request under way. */
static double rate_of_busy_users(const struct sheet *sheet, size_t row) {
    const struct field *latency = sheet_figure(sheet, RUN_MEAN_E2E_MS);
    return 1000 * field_value(sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY), row) /
           field_value(latency ? latency : sheet_figure(sheet, RUN_MEDIAN_E2E_MS), row);
}

/* Tokens/s by the run's total, or by that rate and the length of a request. */
static double speed_of(const struct sheet *sheet, size_t row, enum column total, double rate) {
    const struct field *length = sheet_field(sheet, IS_MEAN_LENGTH, total);
    length =
        length ? length
               : sheet_field(sheet, IS_LABEL, total == RUN_TOTAL_INPUT_TOKENS ? RUN_ISL : RUN_OSL);
    double tokens = field_value(sheet_figure(sheet, total), row);
    double speed = tokens / field_value(sheet_figure(sheet, RUN_DURATION_S), row);
    speed = isnan(speed) ? tokens / requests_of(sheet, row) * rate : speed;
    return isnan(speed) ? field_value(length, row) * rate : speed;
}

static double implied_speed(const struct sheet *sheet, size_t row, enum column column,
                            double rate) {
    return speed_of(sheet, row, RUN_TOTAL_OUTPUT_TOKENS, rate) +
           (column == RUN_TOTAL_THROUGHPUT ? speed_of(sheet, row, RUN_TOTAL_INPUT_TOKENS, rate)
                                           : 0);
}

enum proof { UNPROVEN, PROVEN, REFUTED };

static enum proof prove(const struct sheet *sheet, const struct field *field, enum column column) {
    size_t agree = 0;
    size_t far = 0;
    size_t known = 0;
    bool has_crowd = sheet_most(sheet, RUN_CONCURRENCY) > 1;
    /* One request's latency is its run's duration, and a batch's may be. */
    bool is_batch = sheet_most(sheet, RUN_BATCH_SIZE) > 1 && !has_crowd;
    const struct field *latency = sheet_figure(sheet, RUN_MEAN_E2E_MS);
    if (latency &&
        (column != RUN_OUTPUT_THROUGHPUT || latency->meaning.wording.statistic != NO_STATISTIC ||
         sheet_figure(sheet, RUN_DURATION_S) || !(is_batch || has_single_requests(sheet)))) {
        latency = NULL;
    }
    for (size_t row = 0; row < sheet->rows.count; row++) {
        double implied = implied_speed(sheet, row, column, rate_of(sheet, row));
        bool may_refute = !isnan(implied) || (latency && !is_batch);
        if (latency && (!is_batch || isnan(implied))) {
            implied = field_value(sheet_figure(sheet, RUN_TOTAL_OUTPUT_TOKENS), row) /
                      field_value(latency, row) * 1000;
        }
        if (isnan(implied) && has_crowd) {
            implied = implied_speed(sheet, row, column, rate_of_busy_users(sheet, row));
        }
        double ratio = field_value(field, row) / implied;
        known += isfinite(ratio) != 0;
        agree += fabs(ratio - 1) <= AGREEMENT;
        far += may_refute && (ratio < 0.6 || (ratio > 1.6 && isfinite(ratio)));
    }
    /* A limit on the length refutes nothing, since replies may end sooner. */
    bool is_measured = sheet_figure(sheet, RUN_TOTAL_OUTPUT_TOKENS) ||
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
                       !sheet_figure(sheet, RUN_TOTAL_OUTPUT_TOKENS);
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
    bool says_total =
        meaning->column == RUN_TOTAL_THROUGHPUT ||
        (meaning->wording.words & W_TOTAL && sheet_figure(sheet, RUN_OUTPUT_THROUGHPUT));
    bool one_user = sheet_most(sheet, RUN_CONCURRENCY) == 1;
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
    double most = fmax(sheet_most(sheet, RUN_CONCURRENCY), sheet_most(sheet, RUN_BATCH_SIZE));
    return field->meaning.wording.words & W_PER_REQUEST || most == 1 ||
           (isnan(most) && !sheet_field(sheet, IS_LABEL, RUN_REQUEST_RATE) &&
            !(field->meaning.wording.words & W_THROUGHPUT) &&
            sheet_has_word(sheet, W_PREFILL | W_TTFT));
}

void sheet_settle_runs(struct sheet *sheet) {
    bool counts = !isnan(requests_of(sheet, 0)) || sheet_figure(sheet, RUN_TOTAL_OUTPUT_TOKENS) ||
                  sheet_field(sheet, IS_TOKENS, RUN_TOTAL_OUTPUT_TOKENS);
    for (struct field *field; (field = sheet_field(sheet, IS_ELAPSED, COLUMN_COUNT));) {
        field->meaning.sense =
            counts || field->meaning.wording.words & W_WALL ? IS_FIGURE : IS_OPEN;
    }
    for (size_t i = 0; i < sheet->fields.count; i++) {
        struct field *field = &sheet->fields.items[i];
        /* "output_len" with odd values is a measured mean. */
        if (field_is_length(field) && field_has_numbers(field) && !field_is_multiple(field, 1)) {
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
