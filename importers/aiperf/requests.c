/* aiperf's profile_export.jsonl, with a line for each request. It is read with the summary beside
 * it, and is a run by itself only without one, as when every request failed. */
#include "base/files.h"
#include "importers/aiperf/aiperf.h"
#include "importers/kit/catalog.h"

#include <string.h>

static bool recognize(const cJSON *record) {
    return json_has(record, "metrics") &&
           json_at(record, "metadata/request_start_ns|metadata/timestamp_ns|metadata/x_request_id");
}

static double metric_ms(struct reading *reading, const cJSON *metrics, const char *tags) {
    const cJSON *metric = json_at(metrics, tags);
    if (!metric) {
        return NAN;
    }
    double number = json_number(json_get(metric, "value"));
    if (number < 0) {
        READING_FAIL(reading, "\"%s\" is %g, but must be 0 or more", metric->string, number);
    }
    return number < 0 ? NAN : number * aiperf_to_ms(metric);
}

static void time_request(struct reading *reading, struct run *run, struct request *request,
                         const cJSON *metrics) {
    request->ttft_ms = metric_ms(reading, metrics, "time_to_first_token|ttft");
    request->tpot_ms = metric_ms(reading, metrics, "inter_token_latency");
    request->e2e_ms = metric_ms(reading, metrics, "request_latency");
    if (isnan(request->tpot_ms)) {
        request->tpot_ms = formula_tpot(request->e2e_ms - request->ttft_ms, request->output_tokens);
    }
    const cJSON *chunks = json_get(metrics, "inter_chunk_latency");
    size_t count;
    double *gaps = reading_numbers(reading, json_get(chunks, "value"), &count);
    bool known = chunks || request->e2e_ms == request->ttft_ms;
    for (size_t i = 0; i < count; i++) {
        known = known && !isnan(gaps[i]);
    }
    if (known) {
        run_add_gaps(run, gaps, count, aiperf_to_ms(chunks));
    }
    free(gaps);
    request->status = isnan(request->e2e_ms) ? REQUEST_EMPTY : REQUEST_OK;
}

/* A double holds Unix nanoseconds only to 256, so starts count from the first line's whole second.
 */
static double start_of(struct run *run, const cJSON *record) {
    int64_t ns;
    if (!json_int64(json_at(record, "metadata/request_start_ns|metadata/timestamp_ns"), &ns) ||
        ns <= 0) {
        return NAN;
    }
    int64_t second = ns / 1000000000;
    if (run->requests.count == 1 && !run->continues) {
        run_set(run, RUN_WINDOW_START_S, (double)second);
    }
    return (double)second - run_number(run, RUN_WINDOW_START_S) + (double)(ns % 1000000000) / 1e9;
}

static void add_request(struct reading *reading, struct run *run, const cJSON *record) {
    const char *phase = json_string(
        json_at(record, "metadata/phase_kind|metadata/benchmark_phase|metadata/credit_phase"));
    if (phase && strcasestr(phase, "warm")) {
        return;
    }
    const cJSON *metrics = json_get(record, "metrics");
    struct request *request = run_add_request(run);
    request->start_s = start_of(run, record);
    request->input_tokens =
        reading_number(reading, metrics, "input_sequence_length/value|error_isl/value");
    request->output_tokens = reading_number(reading, metrics, "output_sequence_length/value");
    const cJSON *error = json_get(record, "error");
    if (error) {
        request_fail(request, json_string(json_at(error, "message|type")));
    } else {
        time_request(reading, run, request, metrics);
    }
}

/* Turns the whole second that starts count from into the true window. Returns its length over the
 * successful requests, which is aiperf's `benchmark_duration`. */
static double close_window(struct run *run) {
    double first = NAN;
    double first_ok = NAN;
    double last_ok = NAN;
    for (size_t i = 0; i < run->requests.count; i++) {
        const struct request *request = &run->requests.items[i];
        first = fmin(first, request->start_s);
        first_ok = fmin(first_ok, request->status == REQUEST_OK ? request->start_s : NAN);
        last_ok = fmax(last_ok, request->start_s + request->e2e_ms / 1000);
    }
    double origin = run_number(run, RUN_WINDOW_START_S);
    run_set(run, RUN_WINDOW_START_S, origin + first);
    run_set(run, RUN_WINDOW_END_S, origin + last_ok);
    return last_ok - first_ok;
}

static void read_request_file(struct reading *reading, struct run *run, const char *path) {
    struct reading inner = {.path = path};
    struct input input;
    if (input_open(&input, path, reading->limit, &inner.error)) {
        struct records records = {.input = &input, .keys = catalog_special_keys()};
        while (records_next(&records, &inner.error) && recognize(records.value)) {
            inner.line = records.value_line;
            add_request(&inner, run, records.value);
        }
        records_free(&records);
        input_close(&input);
    }
    if (error_is_set(&inner.error)) {
        error_locate(&inner.error, path_name(path));
        error_set(&reading->error, 0, "its request file is broken: %s", inner.error.message);
        reading->record_failed = reading->record_failed || inner.record_failed;
    }
    reading_free(&inner);
}

void aiperf_read_requests_beside(struct reading *reading, struct run *run) {
    char *stem = file_stem(reading->path);
    int length = (int)(strlen(stem) - (text_ends_with(stem, "_aiperf") ? strlen("_aiperf") : 0));
    char *name = text_format("%.*s.jsonl", length, stem);
    char *path = reading_beside(reading, name);
    if (path && !text_equal(path, reading->path)) {
        if (!reading_request_lines(reading, path, run, false, recognize, add_request)) {
            read_request_file(reading, run, path);
        }
        run->requests_apart = true;
        close_window(run);
    }
    free(path);
    free(name);
    free(stem);
}

static bool looks_like_summary(const char *path) {
    struct input input;
    struct error ignored = {0};
    if (!input_open(&input, path, INPUT_DEFAULT_LIMIT, &ignored)) {
        return false;
    }
    bool is_summary =
        strcasestr(input.data, "request_latency") || strcasestr(input.data, "Request Count") ||
        strcasestr(input.data, "Request Latency") || strstr(input.data, "error_request_count");
    input_close(&input);
    return is_summary;
}

bool aiperf_summary_beside(const struct reading *reading, const char *endings) {
    char *stem = file_stem(reading->path);
    struct strings list = strings_split(endings, ' ');
    bool found = false;
    for (size_t i = 0; i < list.count && !found; i++) {
        char *name = text_format("%s%s", stem, list.items[i]);
        char *path = reading_beside(reading, name);
        found = path && !text_equal(path, reading->path) && looks_like_summary(path);
        free(path);
        free(name);
    }
    strings_free(&list);
    free(stem);
    return found;
}

static void read_record(struct reading *reading, const cJSON *record) {
    if (!reading->runs.count &&
        (aiperf_skip_phase(reading) ||
         aiperf_summary_beside(reading, "_aiperf.json .json _aiperf.csv .csv"))) {
        reading->skipped = "aiperf's requests, which are read with their summary";
        return;
    }
    if (!reading->runs.count) {
        struct run *run = reading_add_run(reading, "aiperf", "serving", NULL);
        reading->is_read =
            reading_request_lines(reading, reading->path, run, true, recognize, add_request);
    }
    if (reading->is_read) {
        return;
    }
    add_request(reading, reading_only_run(reading, "aiperf", record), record);
}

static void finish(struct reading *reading) {
    if (!reading->runs.count) {
        return;
    }
    struct run *run = reading->runs.items[0];
    if (error_is_set(&reading->error) || !run->requests.count) {
        /* With no summary to count them against, part of the requests would pass for all. */
        run_free(reading->runs.items[--reading->runs.count]);
        reading->skipped = "aiperf's requests, of which none was measured";
        return;
    }
    run->identity = (struct identity){
        .grade = GRADE_PROCESSED, .family = FAMILY_REQUESTS, .tolerance_ms = 1e-6};
    run->load_in_path = true;
    run_set(run, RUN_DURATION_S, close_window(run));
    reading_date(
        reading, run,
        &(cJSON){.type = cJSON_Number, .valuedouble = run_number(run, RUN_WINDOW_START_S)});
}

const struct importer aiperf_requests_importer = {
    .name = "aiperf-requests",
    .version = 1,
    .bundled = true,
    .recognize = recognize,
    .read = read_record,
    .finish = finish,
};
