/* Arithmetic that settles what names leave open. Each law is tried with every field that may stand
 * for its terms, in every unit that the field may have. If it holds in most rows, that is what
 * those fields are. */
#include "importers/custom/steps.h"

/* Times are in s. */
enum term {
    END,
    USERS,
    COUNTED,
    DURATION,
    RATE,
    IN,
    OUT,
    ALL_IN,
    ALL_OUT,
    OUTPUT,
    TOTAL,
    E2E,
    TTFT,
    TPOT,
    SPEED,
    DECODING,
    PREFILL,
    PREFILLING,
    TERM_COUNT
};

static const enum sense senses[TERM_COUNT][2] = {
    [USERS] = {AS_CONCURRENCY, AS_BATCH_SIZE},
    [COUNTED] = {AS_COMPLETED, AS_SENT},
    [DURATION] = {AS_DURATION_S},
    [RATE] = {AS_REQUEST_THROUGHPUT},
    [IN] = {AS_MEAN_INPUT, AS_ISL},
    [OUT] = {AS_MEAN_OUTPUT, AS_OSL},
    [ALL_IN] = {AS_TOTAL_INPUT_TOKENS},
    [ALL_OUT] = {AS_TOTAL_OUTPUT_TOKENS},
    [OUTPUT] = {AS_OUTPUT_THROUGHPUT},
    [TOTAL] = {AS_TOTAL_THROUGHPUT},
    [E2E] = {AS_MEAN_E2E_MS, AS_MEDIAN_E2E_MS},
    [TTFT] = {AS_MEAN_TTFT_MS, AS_MEDIAN_TTFT_MS},
    [TPOT] = {AS_MEAN_TPOT_MS, AS_MEDIAN_TPOT_MS},
    [SPEED] = {AS_MEAN_INTVTY, AS_MEDIAN_INTVTY},
    [DECODING] = {AS_DECODE_TIME},
    [PREFILL] = {AS_PREFILL_SPEED},
    [PREFILLING] = {AS_PREFILL_TIME, AS_MEAN_TTFT_MS},
};

/* The first product is the sum of the other two. Earlier laws win. */
enum { FACTORS = 3 };
static const struct law {
    enum term products[3][FACTORS];
    enum {
        EXACT_IF_BUSY, /* it fails where users pause, so failing shows nothing */
        ALWAYS_EXACT,  /* a throughput that breaks it is none */
        ROUGH,
    } kind;
} laws[] = {
    {{{OUTPUT, DURATION}, {COUNTED, OUT}}, ALWAYS_EXACT},
    {{{OUTPUT}, {RATE, OUT}}, ALWAYS_EXACT},
    {{{OUTPUT, E2E}, {USERS, OUT}}, EXACT_IF_BUSY},
    {{{OUTPUT, DURATION}, {ALL_OUT}}, ALWAYS_EXACT},
    {{{OUTPUT, COUNTED}, {RATE, ALL_OUT}}, ALWAYS_EXACT},
    {{{OUTPUT, DURATION}, {USERS, OUT}}, EXACT_IF_BUSY},
    {{{OUTPUT, E2E}, {ALL_OUT}}, EXACT_IF_BUSY}, /* a batch */
    {{{TOTAL, DURATION}, {COUNTED, IN}, {COUNTED, OUT}}, EXACT_IF_BUSY},
    {{{TOTAL}, {RATE, IN}, {RATE, OUT}}, EXACT_IF_BUSY},
    {{{TOTAL, E2E}, {USERS, IN}, {USERS, OUT}}, EXACT_IF_BUSY},
    {{{TOTAL, DURATION}, {ALL_IN}, {ALL_OUT}}, EXACT_IF_BUSY},
    {{{TOTAL, COUNTED}, {RATE, ALL_IN}, {RATE, ALL_OUT}}, EXACT_IF_BUSY},
    {{{RATE, DURATION}, {COUNTED}}, EXACT_IF_BUSY},
    {{{RATE, E2E}, {USERS}}, EXACT_IF_BUSY},
    {{{COUNTED, E2E}, {USERS, DURATION}}, EXACT_IF_BUSY},
    {{{SPEED, DECODING}, {OUT}}, EXACT_IF_BUSY},
    {{{SPEED, TPOT, OUT}, {OUT}}, EXACT_IF_BUSY},
    {{{SPEED, E2E}, {SPEED, TTFT}, {OUT}}, EXACT_IF_BUSY},
    {{{USERS, OUT, SPEED}, {OUTPUT, TTFT, SPEED}, {OUTPUT, OUT}}, EXACT_IF_BUSY},
    {{{PREFILL, PREFILLING}, {IN}}, ROUGH},
    {{{E2E}, {TTFT}, {TPOT, OUT}}, EXACT_IF_BUSY},
    {{{E2E}, {TTFT}, {DECODING}}, EXACT_IF_BUSY},
    {{{E2E}, {PREFILLING}, {DECODING}}, EXACT_IF_BUSY},
};

/* Rounding, and clocks that start a little apart, stay within the first. Units lie so far apart
 * that the second tells them. */
#define AGREEMENT 1.03
#define ROUGHLY 1.65
/* No server is faster. */
#define LEAST_MS 0.5
enum { SAMPLE_ROWS = 100, MOST_TRIALS = 20000 };

struct trial {
    struct sheet *sheet;
    bool is_single;
    const struct law *law;
    size_t count; /* of the trials so far */
    struct pick {
        struct field *field; /* NULL for the one user of a single request */
        enum sense sense;
        double scale;
    } picks[TERM_COUNT];
};

static bool has_term(const struct law *law, enum term term) {
    bool found = false;
    for (size_t i = 0; i < COUNT(law->products) * FACTORS; i++) {
        found |= law->products[i / FACTORS][i % FACTORS] == term;
    }
    return found;
}

static double product(const struct trial *trial, const enum term *terms, size_t row) {
    double result = *terms ? 1 : 0;
    for (size_t i = 0; i < FACTORS && terms[i]; i++) {
        const struct pick *pick = &trial->picks[terms[i]];
        struct datum cell = field_cell(pick->field, row);
        result *= !pick->field ? 1
                  : !sense_is_time(pick->sense)
                      ? cell.number * pick->scale
                      : cell.number / 1000 * (cell.to_ms > 0 ? cell.to_ms : pick->scale);
    }
    return result;
}

/* The share of the rows in which the two sides lie within that factor; NaN if none has both. */
static double agreement(const struct trial *trial, double factor) {
    double known = 0;
    double near = 0;
    size_t rows = trial->sheet->rows.count;
    for (size_t row = 0; row < rows; row += 1 + rows / SAMPLE_ROWS) {
        const enum term(*sides)[FACTORS] = trial->law->products;
        double ratio = product(trial, sides[0], row) /
                       (product(trial, sides[1], row) + product(trial, sides[2], row));
        known += isfinite(ratio) && ratio > 0;
        near += ratio < factor && ratio > 1 / factor;
    }
    return near / known;
}

static void judge(struct trial *trial) {
    bool is_sure = true; /* of the senses, though maybe not of the units */
    bool has_units = true;
    for (enum term term = USERS; term < TERM_COUNT; term++) {
        const struct pick *pick = &trial->picks[term];
        if (has_term(trial->law, term) && pick->field) {
            is_sure &= field_is(pick->field, pick->sense);
            has_units &= pick->field->meaning.scale == pick->scale;
            if (pick->field->meaning.scale == 0 &&
                field_largest(pick->field) * pick->scale < LEAST_MS) {
                return;
            }
        }
    }
    trial->count++;
    /* A limit on the length refutes nothing, since replies may end sooner. */
    if (is_sure && has_units && trial->law->kind == ALWAYS_EXACT &&
        !trial->picks[OUTPUT].field->key &&
        !(has_term(trial->law, OUT) && trial->picks[OUT].sense == AS_OSL)) {
        trial->picks[OUTPUT].field->meaning.is_open = agreement(trial, ROUGHLY) < 0.5;
    }
    if (!(agreement(trial, (is_sure && !has_units && *trial->law->products[2] == END) ||
                                   trial->law->kind == ROUGH
                               ? ROUGHLY
                               : AGREEMENT) >= 0.8)) {
        return;
    }
    for (enum term term = USERS; term < TERM_COUNT; term++) {
        const struct pick *pick = &trial->picks[term];
        if (has_term(trial->law, term) && pick->field) {
            field_settle(pick->field, pick->sense);
            pick->field->meaning.scale = pick->scale;
        }
    }
}

static bool may_be(const struct trial *trial, const struct field *field, enum sense sense) {
    const struct meaning *meaning = &field->meaning;
    const struct field *holder = sheet_field(trial->sheet, sense);
    /* Under a load, tokens that are the same in every row are a request's. */
    bool is_total = sense == AS_TOTAL_INPUT_TOKENS || sense == AS_TOTAL_OUTPUT_TOKENS;
    bool is_length = is_total && meaning->sense != sense &&
                     (trial->is_single || (field_is_round(field) && field_largest(field) <= 2048 &&
                                           field_distinct(trial->sheet, field) == 1));
    return field_is(field, sense) || (!holder && !is_length &&
                                      (meaning->sense == sense || meaning->others[0] == sense ||
                                       meaning->others[1] == sense));
}

/* Whether an earlier term has the field, or a proof since has settled that term's otherwise. */
static bool is_spoilt(const struct trial *trial, enum term term, const struct field *field) {
    for (enum term other = USERS; other < term; other++) {
        const struct pick *pick = &trial->picks[other];
        if (has_term(trial->law, other) && pick->field &&
            (pick->field == field || !may_be(trial, pick->field, pick->sense) ||
             (pick->field->meaning.scale > 0 && pick->field->meaning.scale != pick->scale))) {
            return true;
        }
    }
    return false;
}

static void try_from(struct trial *trial, enum term term) {
    static const double units[] = {1000, 1};
    while (term < TERM_COUNT && !has_term(trial->law, term)) {
        term++;
    }
    if (term == TERM_COUNT) {
        judge(trial);
        return;
    }
    if (term == USERS && trial->is_single) {
        trial->picks[USERS] = (struct pick){0};
        try_from(trial, term + 1);
        return;
    }
    for (size_t i = 0; i < 2 && senses[term][i]; i++) {
        EACH_FIELD (field, trial->sheet) {
            const struct meaning *meaning = &field->meaning;
            bool is_named = meaning->sense == senses[term][i] || meaning->others[0];
            for (size_t j = 0;
                 is_named && j < (meaning->scale > 0 ? 1 : COUNT(units)) &&
                 trial->count++ < MOST_TRIALS && may_be(trial, field, senses[term][i]) &&
                 !is_spoilt(trial, term, field);
                 j++) {
                trial->picks[term] = (struct pick){field, senses[term][i],
                                                   meaning->scale > 0 ? meaning->scale : units[j]};
                try_from(trial, term + 1);
            }
        }
    }
}

/* Whether, in that unit, a latency lies in every row between that floor and a ceiling that the
 * whole latency gives. */
static bool is_within(const struct sheet *sheet, const struct field *field, double unit) {
    bool is_ttft = sense_mean(field->meaning.sense) == AS_MEAN_TTFT_MS;
    size_t known = 0;
    for (size_t row = 0; row < sheet->rows.count; row++) {
        double value = field_cell(field, row).number * unit;
        double whole = fmax(sheet_value(sheet, AS_MEAN_E2E_MS, row),
                            sheet_value(sheet, AS_MEDIAN_E2E_MS, row));
        if (value > 0 && (value < LEAST_MS || value > (is_ttft ? 3 * whole : whole / 4))) {
            return false;
        }
        known += value > 0 && whole > 0;
    }
    return known;
}

/* A latency without a unit has that of its other statistics, or the only one that fits. */
static void lend_units(struct sheet *sheet, const bool *had_none) {
    EACH_FIELD (field, sheet) {
        enum sense mean = sense_mean(field->meaning.sense);
        if (field->meaning.scale > 0 || !sense_has(mean, IS_LATENCY)) {
            continue;
        }
        EACH_FIELD (other, sheet) {
            if (had_none[other - sheet->fields.items] && other->meaning.scale > 0 &&
                sense_mean(other->meaning.sense) == mean) {
                field->meaning.scale = other->meaning.scale;
            }
        }
        if (field->meaning.scale == 0 && mean != AS_MEAN_E2E_MS &&
            field->meaning.sense <= mean + STAT_MEDIAN) {
            bool in_s = is_within(sheet, field, 1000);
            field->meaning.scale = in_s == is_within(sheet, field, 1) ? 0 : in_s ? 1000 : 1;
        }
    }
}

void sheet_apply_laws(struct sheet *sheet, bool is_single) {
    bool *had_none = mem_zeroed(sheet->fields.count, sizeof *had_none);
    EACH_FIELD (field, sheet) {
        had_none[field - sheet->fields.items] = field->meaning.scale == 0;
    }
    for (size_t i = 0; i < COUNT(laws); i++) {
        bool is_batch = !has_term(&laws[i], ALL_OUT) || !has_term(&laws[i], E2E) ||
                        sheet_most(sheet, AS_BATCH_SIZE) > 1;
        if (is_batch) {
            try_from(&(struct trial){sheet, is_single, &laws[i], .count = 0}, USERS);
        }
    }
    lend_units(sheet, had_none);
    lend_units(sheet, had_none); /* from those that only now have one */
    free(had_none);
}

/* The mean or the median of the field in the requests that lie in the summary's first row. */
static double statistic_of(const struct sheet *requests, const struct field *field, int statistic) {
    double *values = mem_zeroed(requests->rows.count, sizeof *values);
    size_t count = 0;
    for (size_t row = 0; row < requests->rows.count && !requests->rows.items[row].parent; row++) {
        values[count] = field_value(field, row);
        count += values[count] > 0 && !row_is_warm_up(requests, row);
    }
    double statistics[STAT_COUNT] = {NAN, NAN, 0, 0, 0, 0};
    stats_fill(values, count, statistics);
    free(values);
    return statistics[statistic];
}

/* And so its other statistics: those whose names have the same words and unit. */
static void settle_statistics(const struct sheet *sheet, const struct field *field, double scale) {
    struct meaning proven = field->meaning;
    EACH_FIELD (other, sheet) {
        struct meaning *meaning = &other->meaning;
        if (other == field ||
            (sense_has(meaning->sense, IS_LATENCY) && meaning->is_open &&
             meaning->wording.words == proven.wording.words && meaning->scale == proven.scale)) {
            field_settle(other, meaning->sense);
            meaning->scale = scale;
        }
    }
}

void sheet_prove_by_requests(struct sheet *summary, const struct sheet *requests) {
    static const double units[] = {1, 1000};
    EACH_FIELD (field, summary) {
        struct meaning *meaning = &field->meaning;
        int statistic = meaning->wording.statistic;
        if (!meaning->is_open || (statistic != STAT_MEAN && statistic != STAT_MEDIAN)) {
            continue;
        }
        EACH_FIELD (own, requests) {
            enum sense sense = own->meaning.sense;
            bool is_speed =
                sense == AS_OUTPUT_THROUGHPUT; /* which is the run's only for one user */
            if (own->meaning.is_open || !meaning->is_open || sense != sense_mean(meaning->sense) ||
                (is_speed && (!requests->is_one_user || statistic != STAT_MEAN))) {
                continue;
            }
            double ratio = statistic_of(requests, own, statistic) / field_cell(field, 0).number;
            for (size_t i = 0; i < (is_speed ? 1 : COUNT(units)); i++) {
                if (fabs(ratio / units[i] - 1) < 0.005) {
                    settle_statistics(summary, field, units[i]);
                }
            }
        }
    }
}
