/* Runs from a sheet that has a row for each request. */
#include "base/map.h"
#include "importers/custom/steps.h"
#include "importers/kit/one_user.h"
#include "model/figures.h"

bool row_is_warm_up(const struct sheet *sheet, size_t row) {
    EACH_FIELD (field, sheet) {
        struct datum cell = field_cell(field, row);
        /* In a row for a whole run, such a flag says that it had one. */
        if ((field_is(field, AS_WARM_UP) && (cell.number == 1 || text_in(cell.text, "y yes")) &&
             !field->is_inherited &&
             (sheet->lists_requests || sheet->is_one_user ||
              field->meaning.wording.words & W_IS)) ||
            (isnan(cell.number) && cell.text && (*cell.text | 0x20) == 'w' &&
             text_in(cell.text, "warmup warm-up warm_up"))) {
            return true;
        }
    }
    return false;
}

bool status_is_success(const char *text) {
    static struct pattern success = {
        .source = "(?i)\\A(ok|succe|complete|done|y(es)?$|pass|finished|stop|length|measured|✓|✅)"};
    return text && pattern_find(&success, text, NULL);
}

/* Among requests whose status says that they succeeded, any other word is a failure. */
bool row_has_failed(const struct sheet *sheet, size_t row, const char **cause) {
    static struct pattern failure = {
        .source =
            "(?i)\\A(fail|error|oom|out.of.memory|timed?.?out|crash|abort|cancel|reject|refused|no?$|(http )?[45]\\d\\d\\b)"};
    bool failed = false;
    EACH_FIELD (field, sheet) {
        struct datum cell = field_cell(field, row);
        const char *text = isnan(cell.number) ? cell.text : NULL;
        bool says_so = false;
        if (field_is(field, AS_ERROR)) {
            says_so = cell.number > 0 || (text && !text_in(text, "n no ok"));
        } else if (field_is(field, AS_STATUS) && !field->is_inherited) {
            bool of_request = sheet->lists_requests;
            says_so =
                (cell.number == 0 && (of_request || cell.is_flag)) ||
                (cell.number >= 300 && of_request) ||
                (text && (of_request && field->names_success ? !status_is_success(text)
                                                             : pattern_find(&failure, text, NULL)));
        }
        failed |= says_so;
        *cause = !says_so                               ? *cause
                 : text && strlen(text) > 2             ? text
                 : field_is(field, AS_ERROR) && !*cause ? field->name
                                                        : *cause;
    }
    return failed;
}

/* Scripts write 0 for "not measured". */
static double measured(const struct sheet *sheet, enum sense sense, size_t row) {
    double value = sheet_value(sheet, sense, row);
    return value > 0 ? value : NAN;
}

static double first_of(double value, double otherwise) {
    return isnan(value) ? otherwise : value;
}

struct request row_as_request(const struct sheet *sheet, size_t row) {
    struct request request = {.start_s = sheet_value(sheet, AS_START, row) / 1000,
                              .input_tokens = measured(sheet, AS_MEAN_INPUT, row),
                              .output_tokens = sheet_value(sheet, AS_MEAN_OUTPUT, row),
                              .chunks = NAN,
                              .ttft_ms = measured(sheet, AS_MEAN_TTFT_MS, row),
                              .tpot_ms = measured(sheet, AS_MEAN_TPOT_MS, row),
                              .itl_mean_ms = measured(sheet, AS_MEAN_ITL_MS, row),
                              .e2e_ms = measured(sheet, AS_MEAN_E2E_MS, row)};
    double rest = formula_tpot(request.e2e_ms - request.ttft_ms, request.output_tokens);
    double timed = measured(sheet, AS_DECODE_TIME, row) / measured(sheet, AS_MEAN_OUTPUT, row);
    request.tpot_ms = first_of(request.tpot_ms, 1000 / measured(sheet, AS_MEAN_INTVTY, row));
    request.tpot_ms = first_of(request.tpot_ms, first_of(timed, rest >= 0 ? rest : NAN));
    /* With no one else to wait for, the first token comes when the prompt has been read. */
    if (sheet->is_one_user || sheet_value(sheet, AS_CONCURRENCY, row) == 1) {
        request.ttft_ms = first_of(request.ttft_ms, measured(sheet, AS_PREFILL_TIME, row));
    }
    return request;
}

static bool add_request(struct reading *reading, struct run *run, const struct sheet *sheet,
                        size_t row) {
    struct request request = row_as_request(sheet, row);
    const char *cause = NULL;
    if (row_has_failed(sheet, row, &cause)) {
        request.output_tokens = request.ttft_ms = request.tpot_ms = NAN;
        request.itl_mean_ms = request.e2e_ms = NAN;
        request_fail(&request, cause);
    } else if (isnan(fmax(fmax(request.ttft_ms, request.tpot_ms),
                          fmax(request.itl_mean_ms, request.e2e_ms)))) {
        reading->rows[ROW_NO_FIGURE]++;
        return false;
    }
    double *counts[] = {&request.input_tokens, &request.output_tokens};
    for (size_t i = 0; i < COUNT(counts); i++) {
        *counts[i] = column_objection(RUN_ISL, *counts[i]) ? NAN : *counts[i];
    }
    reading->rows[ROW_READ]++;
    *run_add_request(run) = request;
    return request.status == REQUEST_OK;
}

/* A summary of these requests may have picked a percentile by any of several rules, all of which
 * give something between the values that lie next to it. */
static void note_statistics(struct run *run, enum sense mean, const double *values, size_t count,
                            double step) {
    static const double shares[] = {
        [STAT_MEDIAN] = 0.5, [STAT_P90] = 0.9, [STAT_P95] = 0.95, [STAT_P99] = 0.99};
    double average = stats_mean(values, count);
    step = fmax(step, 1e-9 * average);
    size_t statistics = mean == AS_PREFILL_SPEED ? 1 : mean == AS_MEAN_INTVTY ? 2 : COUNT(shares);
    for (unsigned i = 0; i < statistics; i++) {
        double place = floor(shares[i] * (double)count);
        double low = i ? stats_ranked(values, count, (size_t)fmax(place - 1, 0)) : average;
        double high = i ? stats_ranked(values, count, (size_t)fmin(place, (double)count - 1)) : low;
        if (i != STAT_STD) {
            figures_add(&run->figures, mapping_key(mean + i, false), low - 0.55 * step,
                        high + 0.55 * step);
        }
    }
}

/* What a field's cells in those rows, which succeeded, say about their run. */
static void sum_up(struct run *run, const struct sheet *sheet, const struct field *field,
                   const size_t *rows, size_t count) {
    enum sense sense = field->meaning.is_open ? AS_REMARK : field->meaning.sense;
    char *measure = field_measure_name(sheet, field);
    bool is_noted =
        run->identity.grade == GRADE_LISTED &&
        (sense == AS_MEAN_INTVTY || sense == AS_PREFILL_SPEED ||
         (sense_has(sense, IS_LATENCY) && sense != AS_MEAN_ITL_MS && mapping_key(sense, true)));
    double *values = mem_zeroed(count, sizeof *values);
    size_t known = 0;
    double step = 0;
    for (size_t i = 0; i < count && (measure || is_noted); i++) {
        values[known] = measure ? field_cell(field, rows[i]).number : field_value(field, rows[i]);
        step = i < 8 && is_noted ? fmin(i ? step : NAN, field_step(field, rows[i])) : step;
        known += values[known] > 0 || (measure && !isnan(values[known]));
    }
    if (known && is_noted) {
        note_statistics(run, sense, values, known, isfinite(step) ? step : 0);
    }
    if (known && measure && *measure) {
        double statistics[STAT_COUNT] = {NAN, 0, 0, 0, 0, 0};
        stats_fill(values, known, statistics);
        run_add_measure(run, measure, statistics[STAT_MEAN]);
    }
    if (run->identity.grade == GRADE_LISTED && mapping_key(sense, true)) {
        run_note_source(run, mapping_key(sense, true), field);
    }
    if (count && field->key && sense < AS_SENT && sense_is_figure(sense) &&
        text_equal(field->key, columns[sense].name) && sense != AS_ERROR) {
        run_put_figure(run, field, *rows);
    }
    free(values);
    free(measure);
}

/* Chosen prompt lengths, and repeats, make runs of their own where each still has several requests.
 */
static uint64_t *group_rows(const struct sheet *sheet, struct run **owners, bool *by_length) {
    uint64_t *groups = groups_by_labels(sheet);
    for (size_t row = 0; row < sheet->rows.count; row++) {
        groups[row] += sheet->rows.items[row].parent;
    }
    *by_length = groups_split_by_length(sheet, groups);
    const struct field *repeats[] = {sheet_field(sheet, AS_REPEAT), sheet_field(sheet, AS_SEED)};
    for (size_t i = 0; i < COUNT(repeats); i++) {
        if (repeats[i] && 5 * groups_count(sheet, groups, repeats[i]) <= sheet->rows.count) {
            groups_split(sheet, groups, repeats[i]);
        }
    }
    for (size_t row = 0; row < sheet->rows.count; row++) {
        groups[row] = owners[row] ? (uint64_t)owners[row]->record : groups[row];
    }
    return groups;
}

/* The requests' own mean is exact, where the inverse of a mean speed is low, and the wall time of
 * them all is high. `first` is what the first of them has. */
static void prefer_requests(struct run *run, enum column mean, double first) {
    const char *source = json_string(json_get(json_get(run->extra, "columns"), columns[mean].name));
    if (source && meaning_of(source).sense != (enum sense)mean && !isnan(first)) {
        run_clear_latency(run, mean);
    }
}

static void add_group(struct reading *reading, const struct sheet *sheet, struct run *owner,
                      const size_t *members, size_t count, bool by_length) {
    struct run *run = owner ? owner : sheet_start_run(reading, sheet, *members);
    size_t *good = mem_zeroed(count, sizeof *good);
    size_t ok = 0;
    for (size_t i = 0; i < count; i++) {
        good[ok] = members[i];
        ok += add_request(reading, run, sheet, members[i]);
        if (!owner) {
            key_add_bytes(&run->hash, &sheet->rows.items[members[i]].key, sizeof(struct key));
        }
    }
    EACH_FIELD (field, sheet) {
        sum_up(run, sheet, field, good, ok);
    }
    double length = sheet_value(sheet, AS_MEAN_INPUT, ok ? *good : *members);
    run_default(run, RUN_ISL,
                by_length && !owner && !column_objection(RUN_ISL, length) ? length : NAN);
    free(good);
    if (!owner && !run->requests.count) {
        reading_drop_runs(reading, reading->runs.count - 1);
        return;
    }
    run_note_figure(run, columns[RUN_COMPLETED].name, owner ? NAN : (double)ok, 0);
    run_default(run, RUN_CONCURRENCY, sheet->is_one_user && run->load_in_path ? 1 : NAN);
    if (!(run_number(run, RUN_COMPLETED) > (double)ok)) {
        /* Where rows of several runs take turns, each has only a share of the load. */
        run_time_requests(run, owner || members[count - 1] - *members < count + count / 5);
        if (owner && ok) {
            prefer_requests(run, RUN_MEAN_TPOT_MS, run->requests.items[0].tpot_ms);
            prefer_requests(run, RUN_MEAN_E2E_MS, run->requests.items[0].e2e_ms);
        }
    }
}

void sheet_add_requests(struct reading *reading, const struct sheet *sheet, struct run **owners) {
    bool by_length;
    uint64_t *groups = group_rows(sheet, owners, &by_length);
    /* Each row leads to the next of its group, in the order of the file. */
    size_t count = sheet->rows.count;
    size_t *next = mem_zeroed(count, sizeof *next);
    struct map firsts = {0};
    for (size_t row = count; row--;) {
        bool is_warm_up = row_is_warm_up(sheet, row);
        reading->rows[ROW_WARM_UP] += is_warm_up;
        if (!is_warm_up) {
            int64_t *first = map_at(&firsts, groups[row]);
            next[row] = (size_t)*first;
            *first = (int64_t)row + 1;
        }
    }
    size_t *members = mem_zeroed(count, sizeof *members);
    for (size_t row = 0; row < count; row++) {
        size_t size = 0;
        for (size_t at = map_get(&firsts, groups[row]) == (int64_t)row + 1 ? row + 1 : 0; at;
             at = next[at - 1]) {
            members[size++] = at - 1;
        }
        if (size) {
            add_group(reading, sheet, owners[row], members, size, by_length);
        }
    }
    map_free(&firsts);
    free(members);
    free(next);
    free(groups);
}
