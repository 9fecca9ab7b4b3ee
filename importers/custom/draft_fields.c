/* What each field is by its own cells, and which of two fields with one sense keeps it. */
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

/* "max_temperature" beside "avg_temperature" may be no limit that someone set. */
static bool is_peak_of_a_measure(const struct sheet *sheet, const struct field *field) {
    uint64_t words = field->meaning.wording.words;
    EACH_FIELD (other, sheet) {
        if (words & W_MAX && other->meaning.wording.statistic == STAT_MEAN &&
            other->meaning.wording.words == (words & ~W_MAX)) {
            return true;
        }
    }
    return false;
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
        if (sense == AS_SETTING && is_peak_of_a_measure(sheet, field)) {
            return AS_UNKNOWN;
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
    if (!field->key &&
        (meaning->sense == AS_ID || meaning->sense == AS_SETTING || meaning->sense >= AS_UNKNOWN) &&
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
    bool is_weak = words & W_SLOTS || (words & W_WALL && !(words & W_LATENCY)) ||
                   may_be_peak(field) ||
                   (field->meaning.sense == AS_HARDWARE && strchr(field->name, '.'));
    double scale = field->meaning.scale; /* the finer unit has more digits */
    return 64 * !!field->key + 32 * !is_weak + 16 * !field->is_inherited + 8 * !!(words & W_E2E) +
           4 * !!(words & W_LATENCY) + (scale > 0) * (1 + (scale <= 1000) + (scale <= 1));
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

void sheet_draft_fields(struct sheet *sheet) {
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
}
