/* Drafts a sheet's mapping from its names and values: what the rows are, and what each field is.
 * The user's own lines come first, and then only those give figures. */
#include "importers/custom/steps.h"
#include "labels/path.h"

static bool holds_times(const struct field *field) {
    static struct pattern name = {.source = "(?i)^(\\w+_at|(start|end)?[_ ]?time|started)$"};
    static struct pattern time = {.source = "\\A20\\d\\d-\\d\\d-\\d\\d"};
    const char *first = field_cell(field, 0).text;
    return first && pattern_find(&time, first, NULL) && pattern_find(&name, field->name, NULL);
}

static bool holds_fractions(const struct field *field) {
    static struct pattern fraction = {.source = "\\A\\d+ ?/ ?\\d+$"};
    const char *first = field_cell(field, 0).text;
    return first && pattern_find(&fraction, first, NULL);
}

/* "Request Number" may count requests or number them. Numbers start at 0 or 1, and leave none out.
 */
static bool holds_serial_numbers(const struct sheet *sheet, const struct field *field) {
    double distinct = (double)field_distinct(sheet, field);
    return distinct > 2 && field_is_multiple(field, 1) && field_largest(field) <= distinct &&
           field_largest(field) + 2 >= distinct && !strcasestr(field->name, "requests");
}

/* "timeout" is also the name of a limit, which is no flag and is set for every row. */
static bool flags_a_failure(const struct field *field) {
    static struct pattern name = {.source = "(?i)(\\A|\\.)((is|was|hit|had)_?)?(timeout|oom)$"};
    bool is_ever_unset = false;
    for (size_t row = 0; row < field->cells.count; row++) {
        is_ever_unset |= field->cells.items[row].number == 0 || field->cells.items[row].is_flag;
    }
    return is_ever_unset && field_largest(field) <= 1 && pattern_find(&name, field->name, NULL);
}

/* What a field's own cells show. */
static enum sense by_cells(const struct sheet *sheet, const struct field *field) {
    enum sense sense = field->meaning.sense;
    bool numeric = field_has_numbers(field);
    if (flags_a_failure(field)) {
        return AS_ERROR;
    }
    if (!field->cells.count || (sense == AS_WARM_UP && field_largest(field) > 1)) {
        return AS_REMARK; /* a warm-up above 1 is a count, and no flag */
    }
    if (numeric) {
        bool is_length = sense == AS_ISL || sense == AS_OSL;
        uint64_t words = field->meaning.wording.words;
        if (sense == AS_SENT && holds_serial_numbers(sheet, field)) {
            return AS_ID;
        }
        if ((words == W_PREFILL || words == W_DECODE) && sense == AS_UNKNOWN &&
            field_is_multiple(field, 1) && (field_largest(field) <= 16 || field_is_round(field))) {
            return AS_SETTING; /* workers, or a length */
        }
        return sense == AS_HARDWARE                        ? AS_UNKNOWN /* the index of a GPU */
               : sense == AS_OUT_OF                        ? AS_COMPLETED
               : !is_length || field_is_multiple(field, 1) ? sense
               : sense == AS_ISL                           ? AS_MEAN_INPUT
                                                           : AS_MEAN_OUTPUT;
    }
    if (holds_times(field)) {
        return AS_MEASURED_AT;
    }
    if (sense == AS_COMPLETED || sense == AS_OUT_OF) {
        return holds_fractions(field) ? AS_OUT_OF : AS_STATUS;
    }
    if (sense == AS_FAILED) {
        return AS_ERROR;
    }
    if (sense == AS_REPEAT || sense == AS_ISL || sense == AS_OSL) {
        return AS_SETTING;
    }
    return sense == AS_MEASURE                                                 ? AS_REMARK
           : sense_is_figure(sense) && sense != AS_STATUS && sense != AS_ERROR ? AS_UNKNOWN
                                                                               : sense;
}

/* Brings shares within 1. Without a sign of percent, a field that stays within 1 holds shares, and
 * one that has both fractions and more than 1 may hold either. */
static void draft_share(struct field *field) {
    bool says_percent = field->meaning.wording.words & W_PERCENT;
    bool is_percent = says_percent || field_largest(field) > 1;
    for (size_t row = 0; row < field->cells.count; row++) {
        struct datum *cell = &field->cells.items[row];
        char *end = NULL;
        double written = cell->text ? strtod(cell->text, &end) : NAN;
        if (end != cell->text && text_equal(end + strspn(end, " "), "%")) {
            *cell = (struct datum){written / (is_percent ? 1 : 100), NULL, 0, false};
        } else if (is_percent && !says_percent && !field->key) {
            field->meaning.is_open |= cell->number > 0 && cell->number < 1;
        }
    }
    field->meaning.scale = is_percent && field->meaning.scale == 1 ? 0.01 : field->meaning.scale;
}

/* Iterations 1000 and 9000 are steps of a training. A count of repeats leaves no such gaps. */
static bool names_checkpoints(const struct sheet *sheet, const struct field *field) {
    static struct pattern name = {.source = "(?i)^iter"};
    return field_is(field, AS_REPEAT) && pattern_find(&name, field->name, NULL) &&
           field_largest(field) >= 100 &&
           field_largest(field) > 10 * (double)field_distinct(sheet, field);
}

static void draft_field(const struct sheet *sheet, struct field *field) {
    static struct pattern mark = {
        .source = "(?i)(^|\\.)((is_)?(synthetic|mock|simulated|dry_run)|status|backend|engine|"
                  "framework|provider|server|source|mode|kind|(result|data)_type)$"};
    struct meaning *meaning = &field->meaning;
    field->may_mark = pattern_find(&mark, field->name, NULL);
    if (meaning->sense == AS_FAILED_SHARE || meaning->sense == AS_COMPLETED_SHARE) {
        draft_share(field);
    }
    double unix_time = meaning->wording.words & W_START && !field->key ? field_largest(field) : NAN;
    if (unix_time > 1e9 && unix_time < 4e12) {
        field_settle(field, AS_START);
        meaning->scale = unix_time < 4e9 ? 1000 : 1;
    }
    if (!field->key && by_cells(sheet, field) != meaning->sense) {
        field_settle(field, by_cells(sheet, field));
    }
    if (!field->key && (meaning->sense == AS_SETTING || meaning->sense >= AS_UNKNOWN) &&
        !labels_key_names_build(field->name)) {
        field_keep_lasting(field);
    }
    if (!field->key && names_checkpoints(sheet, field)) {
        field_settle(field, AS_SETTING);
    }
    for (size_t row = 0;
         field_is(field, AS_STATUS) && !field->names_success && row < field->cells.count; row++) {
        field->names_success = status_is_success(field->cells.items[row].text);
    }
    for (size_t row = 0; meaning->scale == 0 && row < field->cells.count; row++) {
        meaning->scale = field->cells.items[row].to_ms;
    }
    /* Ollama's names have no unit, and nothing else takes ten million of any. */
    if (meaning->scale == 0 && text_ends_with(field->name, "_duration") &&
        field_largest(field) > 1e7) {
        meaning->scale = 1e-6;
    }
}

static bool disagree(const struct sheet *sheet, const struct field *a, const struct field *b) {
    for (size_t row = 0; row < sheet->rows.count; row++) {
        struct datum cells[] = {field_cell(a, row), field_cell(b, row)};
        if (!cell_is_empty(cells[0]) && !cell_is_empty(cells[1]) &&
            cell_hash(cells[0]) != cell_hash(cells[1])) {
            return true;
        }
    }
    return false;
}

/* As "servers.a.model" and "servers.b.model", of which neither is known to be the run's. */
static bool are_peers(const struct field *a, const struct field *b) {
    const char *leaves[] = {strrchr(a->name, '.'), strrchr(b->name, '.')};
    const char *parent = leaves[0] ? memrchr(a->name, '.', (size_t)(leaves[0] - a->name)) : NULL;
    return parent && text_equal(leaves[0], leaves[1]) &&
           strncmp(a->name, b->name, (size_t)(parent - a->name) + 1) == 0;
}

/* "max_concurrent_requests" may be the peak that was seen. */
static bool may_be_peak(const struct field *field) {
    uint64_t peak = W_MAX | W_USERS | W_REQUESTS;
    return (field->meaning.wording.words & peak) == peak;
}

/* Of two fields with one sense, the one with the higher standing has it. */
static int standing(const struct field *field) {
    uint64_t words = field->meaning.wording.words;
    bool is_weak = words & (W_SLOTS | W_WALL) || may_be_peak(field) ||
                   (field->meaning.sense == AS_HARDWARE && strchr(field->name, '.'));
    double scale = field->meaning.scale; /* the finer unit has more digits */
    return 32 * !!field->key + 16 * !is_weak + 8 * !field->is_inherited + 4 * !!(words & W_E2E) +
           (scale > 0) * (1 + (scale <= 1000) + (scale <= 1));
}

static void draft_rivals(struct sheet *sheet) {
    enum sense *senses = mem_zeroed(sheet->fields.count, sizeof *senses);
    EACH_FIELD (field, sheet) {
        enum sense sense = senses[field - sheet->fields.items] = field->meaning.sense;
        bool is_label = sense_is_label(sense);
        bool has_one_holder = sense < AS_START && sense != AS_ERROR && sense != AS_FAILED;
        EACH_FIELD (rival, sheet) {
            if (field->key || !has_one_holder || !field_is(field, sense)) {
                break;
            }
            int lead = standing(rival) - standing(field);
            if (rival != field && field_is(rival, sense) &&
                (lead > 0 || (!lead && strcmp(rival->name, field->name) < 0) ||
                 (is_label && are_peers(field, rival))) &&
                disagree(sheet, field, rival)) {
                senses[field - sheet->fields.items] =
                    field_tells_apart(field) && !may_be_peak(field) ? AS_SETTING : AS_REMARK;
                break;
            }
        }
    }
    bool has_tp = sheet_field(sheet, AS_TP);
    EACH_FIELD (field, sheet) {
        enum sense sense = senses[field - sheet->fields.items];
        if (sense == AS_GPUS && !field->key &&
            name_counts_spare_gpus(field->name, field_largest(field), has_tp)) {
            field_settle(field, AS_REMARK);
        } else if (sense != field->meaning.sense) {
            field_settle(field, sense);
        }
    }
    free(senses);
}

/* Requests/s may be offered or achieved. Loads are chosen, so they are round, and what is measured
 * is not. */
static void draft_rate(const struct sheet *sheet, struct field *field) {
    bool says_rate = field->meaning.sense == AS_REQUEST_RATE;
    double step = says_rate ? 0.001 : sheet->rows.count > 4 ? 0.05 : 0.5;
    double known = 0;
    double chosen = 0;
    for (size_t row = 0; row < field->cells.count; row++) {
        double steps = field->cells.items[row].number / step;
        known += !isnan(steps);
        chosen += fabs(steps - round(steps)) < 1e-9;
    }
    bool has_load =
        sheet_field(sheet, AS_REQUEST_RATE) ||
        (!says_rate && (sheet_field(sheet, AS_CONCURRENCY) || sheet_field(sheet, AS_BATCH_SIZE)));
    /* Spelt out, as "requests_per_second", it takes more than one round value. */
    has_load |= !says_rate && known < 3 && !strcasestr(field->name, "ps");
    bool is_offered = sheet_field(sheet, AS_REQUEST_THROUGHPUT)
                          ? !sheet_field(sheet, AS_REQUEST_RATE)
                          : !has_load && 3 * chosen >= 2 * known;
    if (is_offered) {
        field_settle(field, AS_REQUEST_RATE);
    } else if (field->is_inherited || !(field->meaning.wording.words & W_REQUESTS)) {
        field_settle(field, AS_MEASURE);
    } else if (has_load || 3 * chosen <= known) {
        field_settle(field, AS_REQUEST_THROUGHPUT);
    }
}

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

static bool may_have(const struct sheet *sheet, enum sense sense) {
    bool found = false;
    EACH_FIELD (field, sheet) {
        found |= field->meaning.sense == sense || field->meaning.others[0] == sense;
    }
    return found;
}

/* Whether nothing in a row speaks of more than one request. */
static bool may_be_requests(const struct sheet *sheet) {
    EACH_FIELD (field, sheet) {
        if (sums_up(field)) {
            return false;
        }
    }
    const struct field *throughput = sheet_field(sheet, AS_OUTPUT_THROUGHPUT);
    bool of_a_server =
        sheet_field(sheet, AS_SENT) || sheet_most(sheet, AS_BATCH_SIZE) > 1 ||
        (throughput && (throughput->meaning.wording.words & W_SYSTEM ||
                        (sheet_has_crowd(sheet) && !may_have(sheet, AS_MEAN_OUTPUT))));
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
    bool are_single = !sheet_has_crowd(sheet) &&
                      (may_have(sheet, AS_MEAN_OUTPUT) || may_have(sheet, AS_MEAN_INTVTY));
    return rows >= (are_single ? 2 : 3) * count && !(at_most < most);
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
    EACH_FIELD (field, sheet) {
        const struct meaning *meaning = &field->meaning;
        uint64_t words = meaning->wording.words;
        enum sense sense = meaning->sense;
        bool of_one = sheet->lists_requests || is_one || (is_alone && !(words & W_THROUGHPUT));
        if ((sense == AS_MEAN_INTVTY || sense == AS_MEDIAN_INTVTY) && words & W_DECODE && of_one &&
            (has_phases || is_one || sheet->lists_requests || !(words & W_GEN))) {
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

/* A monitor's samples start with a time that rises in even steps, and have no load. */
static bool is_time_series(const struct sheet *sheet) {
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
static bool shows_one_user(const struct sheet *sheet, bool is_single) {
    static struct pattern tries = {.source = "(?i)(runs|trials|iterations|repeats|repetitions)$"};
    enum { FEW = 10 };
    bool decodes = sheet_field(sheet, AS_MEAN_INTVTY) || sheet_field(sheet, AS_MEDIAN_INTVTY) ||
                   sheet_field(sheet, AS_DECODE_TIME);
    if (decodes && (sheet_field(sheet, AS_PREFILL_SPEED) || sheet_field(sheet, AS_PREFILL_TIME))) {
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

static void draft_figures(struct sheet *sheet, const char *path) {
    sheet->is_time_series = is_time_series(sheet);
    EACH_FIELD (field, sheet) {
        if (sense_has(field->meaning.sense, IS_LATENCY)) {
            draft_latency(sheet, field);
        }
    }
    draft_time_per_token(sheet);
    bool are_single = may_be_requests(sheet);
    bool is_alone = !sheet_has_crowd(sheet) && !(name_states(path, AS_CONCURRENCY) > 1) &&
                    !(name_states(path, AS_BATCH_SIZE) > 1) &&
                    isnan(name_states(path, AS_REQUEST_RATE));
    sheet->lists_requests = are_single && (names_requests(sheet) || has_rows_alike(sheet));
    /* Many tokens, or a time without any, may be those of a whole run. */
    bool is_single = sheet->lists_requests ||
                     (are_single && is_alone && !sheet_field(sheet, AS_TOTAL_OUTPUT_TOKENS) &&
                      (may_have(sheet, AS_MEAN_OUTPUT) || may_have(sheet, AS_MEAN_INTVTY)));
    if (is_single) {
        draft_single(sheet);
    }
    draft_by_company(sheet, is_alone);
    sheet_apply_laws(sheet, is_single);
    EACH_FIELD (field, sheet) {
        draft_rest(sheet, field);
    }
    sheet->is_one_user = is_alone && shows_one_user(sheet, is_single);
}

void sheet_draft(struct sheet *sheet, const struct reading *reading) {
    const struct mapping *mapping = reading->mapping;
    bool is_mapped = mapping && mapping->bindings.count;
    for (size_t i = 0, count = sheet->fields.count; i < count && !is_mapped; i++) {
        const struct meaning *meaning = &sheet->fields.items[i].meaning;
        if (meaning->sense == AS_ISL && meaning->wording.words & W_OUTPUT &&
            field_has_numbers(&sheet->fields.items[i])) { /* one length for both */
            field_settle(sheet_copy_field(sheet, i), AS_OSL);
        }
    }
    if (is_mapped) {
        mapping_apply(mapping, sheet);
    }
    EACH_FIELD (field, sheet) {
        draft_field(sheet, field);
    }
    static const enum sense rates[] = {AS_REQUEST_RATE, AS_REQUEST_THROUGHPUT};
    for (size_t i = 0; i < COUNT(rates); i++) {
        EACH_FIELD (field, sheet) {
            if (field->meaning.is_open && field->meaning.sense == rates[i]) {
                draft_rate(sheet, field);
            }
        }
    }
    draft_rivals(sheet);
    if (!is_mapped) {
        draft_figures(sheet, reading->path);
    }
    sheet->is_one_user |= mapping && mapping->is_one_user;
    sheet_choose_settings(sheet);
    for (enum sense i = 0; i < COUNT(sheet->chose_length); i++) {
        const struct field *length = sheet_field(sheet, AS_MEAN_INPUT + i);
        sheet->chose_length[i] = length && field_is_round(length);
    }
    if (sheet->is_one_user && !sheet->lists_requests) {
        uint64_t *groups = groups_start(sheet);
        sheet->chose_length[0] |= groups_split_by_length(sheet, groups);
        free(groups);
    }
}
