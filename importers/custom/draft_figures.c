/* Which figure a field holds, where its name leaves that to the rest of the sheet. */
#include "importers/custom/steps.h"

/* "first_token_time" may be a reading of the clock: one since 1970, or one after the request's
 * start. */
static bool is_clock_reading(const struct sheet *sheet, const struct field *field) {
    const struct field *start = sheet_field(sheet, AS_START);
    size_t later = 0;
    for (size_t row = 0; start && row < sheet->rows.count; row++) {
        later += !(field_cell(field, row).number < field_cell(start, row).number);
    }
    return field_largest(field) * field->meaning.scale > 1e9 ||
           (later == sheet->rows.count && strcasestr(field->name, "first") &&
            !strcasestr(field->name, "to_first") && !(field->meaning.wording.words & W_LATENCY));
}

/* A bare "latency" gives way to one that says it is the request's, and is a token's if it lies
 * under TTFT. */
static bool is_bare_latency(const struct field *field) {
    return sense_mean(field->meaning.sense) == AS_MEAN_E2E_MS &&
           !(field->meaning.wording.words & (W_E2E | W_REQUESTS | W_TOTAL));
}

/* Whether that speed gives one token in that time. Of means, it gives somewhat more. */
static bool gives_one_token(const struct sheet *sheet, const struct field *speed,
                            const struct field *time) {
    size_t known = 0;
    size_t near = 0;
    for (size_t row = 0; row < sheet->rows.count; row++) {
        double tokens = field_value(speed, row) * field_value(time, row) / 1000;
        known += tokens > 0;
        near += tokens > 0.97 && tokens < 1.5;
    }
    return near && 5 * near >= 4 * known;
}

/* A latency that is the inverse of a speed in tokens is that of a token, and the speed one user's.
 */
static void draft_time_per_token(struct sheet *sheet) {
    struct field *latency = sheet_field(sheet, AS_MEAN_E2E_MS);
    bool replies_are_one_token = false;
    EACH_FIELD (field, sheet) {
        replies_are_one_token |=
            (field->meaning.sense == AS_MEAN_OUTPUT || field->meaning.sense == AS_OSL) &&
            field_largest(field) < 2;
    }
    if (!latency || !is_bare_latency(latency) || sheet_field(sheet, AS_MEAN_TPOT_MS) ||
        replies_are_one_token) {
        return;
    }
    EACH_FIELD (speed, sheet) {
        enum sense sense = speed->meaning.sense;
        if ((sense == AS_OUTPUT_THROUGHPUT || sense == AS_MEAN_INTVTY) &&
            speed->meaning.wording.words & W_TOKENS && gives_one_token(sheet, speed, latency)) {
            field_settle(speed, AS_MEAN_INTVTY);
            EACH_FIELD (field, sheet) {
                if (is_bare_latency(field)) {
                    field_settle(field, field->meaning.sense - AS_MEAN_E2E_MS + AS_MEAN_TPOT_MS);
                }
            }
            return;
        }
    }
}

static void draft_latency(const struct sheet *sheet, struct field *field) {
    enum sense sense = field->meaning.sense;
    bool is_bare = is_bare_latency(field);
    bool has_rival = false;
    EACH_FIELD (other, sheet) {
        has_rival |=
            sense_has(other->meaning.sense, IS_LATENCY) && other->meaning.wording.words & W_E2E;
    }
    size_t under = 0;
    for (size_t row = 0; is_bare && sense != AS_STD_E2E_MS && row < sheet->rows.count; row++) {
        under += field_value(field, row) <
                 sheet_value(sheet, sense - AS_MEAN_E2E_MS + AS_MEAN_TTFT_MS, row);
    }
    if (is_clock_reading(sheet, field)) {
        field_settle(field, AS_REMARK);
    } else if (is_bare && has_rival) {
        field_settle(field, AS_MEASURE);
    } else if (2 * under > sheet->rows.count) {
        field->meaning.is_open = true;
    }
}

/* What a field is in a row for one request. */
static enum sense of_one_request(const struct sheet *sheet, const struct field *field) {
    enum sense sense = field->meaning.sense;
    uint64_t words = field->meaning.wording.words;
    bool was_asked = words & (W_ASKED | W_MAX) || field->is_inherited || field_is_round(field);
    /* A time that comes again and again is the whole run's. */
    bool is_own = !(words & W_WALL) || 2 * field_distinct(sheet, field) > sheet->rows.count;
    switch (sense) {
    case AS_DURATION_S:
        return is_own && !sheet_field(sheet, AS_MEAN_E2E_MS) ? AS_MEAN_E2E_MS : AS_MEASURE;
    case AS_COMPLETED:
        return AS_STATUS;
    case AS_FAILED:
        return AS_ERROR;
    case AS_ISL:
        return was_asked || !sheet->lists_requests ? sense : AS_MEAN_INPUT;
    case AS_OSL:
        return was_asked || !sheet->lists_requests ? sense : AS_MEAN_OUTPUT;
    case AS_TOTAL_INPUT_TOKENS:
        return AS_MEAN_INPUT;
    case AS_TOTAL_OUTPUT_TOKENS:
        return AS_MEAN_OUTPUT;
    default:
        return sense;
    }
}

static void draft_single(struct sheet *sheet) {
    /* Of a total and a wall time, the total is the latency. */
    for (int wall = 0; wall < 2; wall++) {
        EACH_FIELD (field, sheet) {
            enum sense sense = field->meaning.sense;
            uint64_t words = field->meaning.wording.words;
            bool counts_tokens = (sense == AS_MEAN_INPUT || sense == AS_MEAN_OUTPUT) &&
                                 words & (W_INPUT | W_OUTPUT | W_PREFILL | W_DECODE);
            if (!field->key && !!(words & W_WALL) == wall &&
                (counts_tokens || of_one_request(sheet, field) != sense)) {
                field_settle(field, of_one_request(sheet, field));
            }
        }
    }
}

/* What a name most likely means, where the rest of the sheet leaves no room for doubt. */
static void draft_by_company(struct sheet *sheet, bool is_alone) {
    bool has_prefill = sheet_field(sheet, AS_PREFILL_SPEED) || sheet_field(sheet, AS_PREFILL_TIME);
    bool has_phases = has_prefill || sheet_has_word(sheet, W_TTFT);
    bool is_one = fmax(sheet_most(sheet, AS_CONCURRENCY), sheet_most(sheet, AS_BATCH_SIZE)) == 1;
    size_t speeds = 0;
    EACH_FIELD (field, sheet) {
        speeds +=
            field->meaning.wording.words & W_PER_SECOND && field->meaning.sense != AS_PREFILL_SPEED;
    }
    EACH_FIELD (field, sheet) {
        const struct meaning *meaning = &field->meaning;
        uint64_t words = meaning->wording.words;
        enum sense sense = meaning->sense;
        bool of_one = sheet->lists_requests || is_one || (is_alone && !(words & W_THROUGHPUT));
        if (sheet->defines_speed && is_alone && speeds == 1 && words == (W_TOKENS | W_PER_SECOND) &&
            meaning->is_open) {
            field_settle(field, meaning->others[1]);
        } else if ((sense == AS_MEAN_INTVTY || sense == AS_MEDIAN_INTVTY) && words & W_DECODE &&
                   of_one && (has_phases || is_one || sheet->lists_requests || !(words & W_GEN))) {
            field_settle(field, sense);
        } else if (sense == AS_OUTPUT_THROUGHPUT && words & W_GEN && of_one && has_prefill &&
                   meaning->others[0]) {
            field_settle(field, meaning->others[0]);
        } else if (sense == AS_DECODE_TIME && (!(words & W_GEN) || has_phases)) {
            field_settle(field, AS_DECODE_TIME);
        }
    }
}

/* For what no law has proven. */
static void draft_rest(struct sheet *sheet, struct field *field) {
    struct meaning *meaning = &field->meaning;
    enum sense sense = meaning->sense;
    uint64_t words = meaning->wording.words;
    bool is_input = sense == AS_MEAN_INPUT;
    if (sheet->lists_requests && sense_is_figure(sense) && !mapping_key(sense, true)) {
        bool is_own_speed =
            field_is(field, AS_OUTPUT_THROUGHPUT) && sheet_field(sheet, AS_MEAN_E2E_MS);
        field_settle(field, is_own_speed                      ? sense
                            : sense_has(sense, IS_THROUGHPUT) ? AS_REMARK
                                                              : AS_MEASURE);
    } else if (meaning->scale == 0 && sense_is_time(sense)) {
        meaning->is_open = true;
    } else if (!meaning->is_open) {
        return;
    } else if (sense == AS_DURATION_S &&
               (sheet_field(sheet, AS_COMPLETED) || sheet_field(sheet, AS_SENT) ||
                sheet_field(sheet, AS_TOTAL_OUTPUT_TOKENS))) {
        field_settle(field, AS_DURATION_S);
    } else if (sense == AS_OUTPUT_THROUGHPUT && words & W_TOTAL &&
               sheet_field(sheet, AS_OUTPUT_THROUGHPUT)) {
        field_settle(field, AS_TOTAL_THROUGHPUT);
    } else if (sense == AS_OUTPUT_THROUGHPUT && words & W_OUTPUT &&
               meaning->wording.statistic != NO_STATISTIC &&
               sheet_most(sheet, AS_CONCURRENCY) == 1) {
        field_settle(field, AS_OUTPUT_THROUGHPUT);
    } else if (is_input && sheet_field(sheet, AS_MEAN_OUTPUT)) {
        field_settle(field, AS_MEAN_INPUT);
    } else if (is_input || sense == AS_MEAN_OUTPUT) {
        /* A chosen length comes again at other loads, where a total grows. */
        size_t distinct = field_distinct(sheet, field);
        const struct field *load = sheet_field(sheet, AS_CONCURRENCY);
        bool is_chosen = 2 * distinct <= sheet->rows.count && field_is_multiple(field, 1) &&
                         (!load || distinct < field_distinct(sheet, load)) &&
                         words & (W_INPUT | W_OUTPUT | W_PREFILL | W_DECODE);
        enum sense length = is_input ? AS_ISL : AS_OSL;
        field_settle(field, is_chosen && !sheet_field(sheet, length) ? length : AS_UNKNOWN);
    }
}

void sheet_draft_figures(struct sheet *sheet, const char *path) {
    sheet->is_time_series = sheet_is_time_series(sheet);
    EACH_FIELD (field, sheet) {
        if (sense_has(field->meaning.sense, IS_LATENCY)) {
            draft_latency(sheet, field);
        }
    }
    draft_time_per_token(sheet);
    bool are_single = sheet_may_be_requests(sheet);
    bool is_alone = !sheet_has_crowd(sheet) && !(name_states(path, AS_CONCURRENCY) > 1) &&
                    !(name_states(path, AS_BATCH_SIZE) > 1) &&
                    isnan(name_states(path, AS_REQUEST_RATE));
    sheet->lists_requests = sheet_lists_requests(sheet);
    /* Many tokens, or a time without any, may be those of a whole run. */
    bool is_single =
        sheet->lists_requests ||
        (are_single && is_alone && !sheet_field(sheet, AS_TOTAL_OUTPUT_TOKENS) &&
         (sheet_may_have(sheet, AS_MEAN_OUTPUT) || sheet_may_have(sheet, AS_MEAN_INTVTY)));
    if (is_single) {
        draft_single(sheet);
    }
    draft_by_company(sheet, is_alone);
    sheet_apply_laws(sheet, is_single);
    EACH_FIELD (field, sheet) {
        draft_rest(sheet, field);
    }
    sheet->is_one_user = is_alone && sheet_shows_one_user(sheet, is_single);
}
