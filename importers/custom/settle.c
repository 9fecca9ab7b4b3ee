/* What the names alone leave undecided, and whether a sheet has results at all. */
#include "importers/custom/steps.h"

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
    /* A warm-up above 1 is a count, and no flag. */
    if (!field->cells.count || (meaning->sense == IS_WARM_UP && field_largest(field) > 1)) {
        meaning->sense = IS_EXTRA;
    } else if (is_outcome && !numeric) {
        meaning->sense = meaning->column == RUN_COMPLETED ? IS_OK : IS_ERROR;
    } else if (meaning->sense == IS_REPEAT && !numeric) {
        meaning->sense = IS_SETTING;
    } else if (meaning->sense == IS_LABEL && meaning->column == RUN_HARDWARE && numeric) {
        meaning->sense = IS_UNKNOWN; /* the index of a GPU */
    } else if (meaning->sense >= IS_SPEED || meaning->sense == IS_FIGURE ||
               meaning->sense == IS_DECODE_SPEED) {
        meaning->sense = !numeric ? IS_UNKNOWN : !has_unit(field) ? IS_OPEN : meaning->sense;
    }
}

/* As "servers.a.model" and "servers.b.model", of which neither is known to be the run's. */
static bool are_rivals(const struct field *a, const struct field *b) {
    const char *leaves[] = {strrchr(a->name, '.'), strrchr(b->name, '.')};
    const char *parent = leaves[0] ? memrchr(a->name, '.', (size_t)(leaves[0] - a->name)) : NULL;
    const char *texts[] = {field_cell(a, 0).text, field_cell(b, 0).text};
    return parent && text_equal(leaves[0], leaves[1]) &&
           strncmp(a->name, b->name, (size_t)(parent - a->name) + 1) == 0 && texts[0] && texts[1] &&
           !text_equal(texts[0], texts[1]);
}

/* Without a sign of percent, a field that stays within 1 holds shares. */
static void settle_share(struct field *field) {
    bool is_percent = field->meaning.wording.words & W_PERCENT || field_largest(field) > 1;
    for (size_t row = 0; row < field->cells.count; row++) {
        struct datum *cell = &field->cells.items[row];
        char *end = NULL;
        double written = cell->text ? strtod(cell->text, &end) : NAN;
        bool has_sign = end != cell->text && text_equal(end + strspn(end, " "), "%");
        cell->number = has_sign ? written / 100 : cell->number / (is_percent ? 100 : 1);
    }
}

void sheet_settle_unmapped(struct sheet *sheet) {
    for (size_t at = 0; at < sheet->fields.count; at++) {
        struct field *field = &sheet->fields.items[at];
        if (field->meaning.sense == IS_SHARE) {
            settle_share(field);
        }
        if (field->meaning.sense != IS_LABEL || field->is_mapped) {
            continue;
        }
        bool has_rival = false;
        for (size_t i = 0; i < sheet->fields.count && !has_rival; i++) {
            has_rival = are_rivals(field, &sheet->fields.items[i]);
        }
        bool of_machine = field->meaning.column == RUN_GPUS &&
                          name_counts_spare_gpus(field->name, field_largest(field),
                                                 sheet_field(sheet, IS_LABEL, RUN_TP));
        field->meaning.sense = of_machine ? IS_EXTRA : has_rival ? IS_SETTING : IS_LABEL;
    }
}

/* Loads are chosen, so they are round, and what is measured is not. */
static void settle_rate(const struct sheet *sheet, struct field *field) {
    struct meaning *meaning = &field->meaning;
    bool is_round = field_is_multiple(field, 0.05);
    bool offered =
        meaning->column == RUN_REQUEST_RATE
            ? field_is_multiple(field, 0.001) || sheet_figure(sheet, RUN_REQUEST_THROUGHPUT)
            : sheet_figure(sheet, RUN_REQUEST_THROUGHPUT) ||
                  (is_round && !sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY) &&
                   !sheet_field(sheet, IS_LABEL, RUN_BATCH_SIZE) &&
                   (field_is_multiple(field, 0.5) || sheet->rows.count > 4));
    offered = offered && !sheet_field(sheet, IS_LABEL, RUN_REQUEST_RATE);
    meaning->sense = offered                                                         ? IS_LABEL
                     : field->is_inherited || !(meaning->wording.words & W_REQUESTS) ? IS_EXTRA
                                                                                     : IS_FIGURE;
    meaning->column = offered ? RUN_REQUEST_RATE : RUN_REQUEST_THROUGHPUT;
}

/* A bare "latency" gives way to one that says it is the request's, and is a token's if it lies
 * under TTFT. */
static void settle_bare_latency(const struct sheet *sheet, struct field *field) {
    enum column column = field->meaning.column;
    const struct field *ttft = sheet_figure(sheet, column - RUN_MEAN_E2E_MS + RUN_MEAN_TTFT_MS);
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
    return field_largest(field) * field->meaning.scale > 1e9 ||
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
    sheet->lists_requests = sheet_lists_requests(sheet);
    for (size_t i = 0; sheet->lists_requests && i < sheet->fields.count; i++) {
        sheet_settle_request_field(sheet, &sheet->fields.items[i]);
    }
    if (!sheet->lists_requests) {
        sheet_settle_runs(sheet);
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
    bool derives =
        sheet_figure(sheet, RUN_TOTAL_OUTPUT_TOKENS) && sheet_figure(sheet, RUN_DURATION_S);
    return (found || derives) && sheet->rows.count && !sheet->is_time_series &&
           (is_mapped || sheet_has_word(sheet, W_TTFT | W_TPOT | W_ITL | W_TOKENS | W_PER_TOKEN) ||
            sheet_figure(sheet, RUN_OUTPUT_THROUGHPUT) ||
            sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY) ||
            sheet_field(sheet, IS_LABEL, RUN_REQUEST_RATE) ||
            (sheet_field(sheet, IS_LABEL, RUN_MODEL) && sheet_has_word(sheet, W_REQUESTS)));
}
