/* Locust's <prefix>_stats.csv. It loads any HTTP server and knows nothing of tokens. Its latencies
 * include failed requests, and its percentiles have about two digits. */
#include "importers/kit/importer.h"
#include "stats/summary.h"

static const struct field_map fields[] = {
    {"failure_count", RUN_FAILED, 0},
    {"average_response_time", RUN_MEAN_E2E_MS, 0},
    {"50", RUN_MEDIAN_E2E_MS, 0},
    {"90", RUN_P90_E2E_MS, 0},
    {"95", RUN_P95_E2E_MS, 0},
    {"99", RUN_P99_E2E_MS, 0},
    {0},
};

static bool is_called(struct pattern *pattern, const char *type, const char *name) {
    return (type && pattern_find(pattern, type, NULL)) ||
           (name && pattern_find(pattern, name, NULL));
}

/* Scripts for language models report TTFT and token counts as requests of their own, and say which
 * in the type or in the name. */
static const char *kind_of(const cJSON *row) {
    static struct pattern whole = {.source = "(?i)^(e2e|end.to.end|total)([-_ ]?(latency|time))?$"};
    static struct pattern first = {.source = "(?i)^(ttft|time.to.first.token)([-_ ]?ms)?$"};
    const char *type = json_string(json_get(row, "type"));
    const char *name = json_string(json_get(row, "name"));
    return text_equal(name, "Aggregated")  ? "total"
           : is_called(&first, type, name) ? "ttft"
           : is_called(&whole, type, name) ? "e2e"
           : text_in(type, "post put")     ? "post"
           : text_in(type, "get head")     ? "get"
                                           : "event";
}

static void read_row(struct reading *reading, const cJSON *row) {
    struct run *run = reading_add_run(reading, "locust", "serving", row);
    run->load_in_path = true;
    reading_map(reading, run, row, fields);
    double completed = reading_number(reading, row, "request_count") - run_number(run, RUN_FAILED);
    double rate =
        reading_number(reading, row, "requests_s") - reading_number(reading, row, "failures_s");
    if (completed < 0) {
        READING_FAIL(reading, "the row has more failures than requests");
    }
    run_set(run, RUN_COMPLETED, floor(completed));
    run_set(run, RUN_REQUEST_THROUGHPUT, rate < 0 ? 0 : rate);
    json_put(run->extra, "content_size",
             json_make_number(json_number(json_get(row, "average_content_size"))));
    json_put(run->extra, "row", cJSON_CreateString(kind_of(row)));
}

static bool recognize_row(const struct reading *reading, const struct csv *csv) {
    (void)reading;
    return (row_has_column(csv, "request_count") && row_has_column(csv, "failure_count") &&
            row_has_column(csv, "average_response_time")) ||
           (row_has_column(csv, "user_count") && row_has_column(csv, "total_request_count"));
}

static bool is_row(const struct run *run, const char *kind) {
    return text_equal(json_string(json_get(run->extra, "row")), kind);
}

static size_t count_rows(const struct reading *reading, const char *kind) {
    size_t count = 0;
    for (size_t i = 0; i < reading->runs.count; i++) {
        count += is_row(reading->runs.items[i], kind);
    }
    return count;
}

/* The total is the run, unless it adds up such events with the requests. Then it is the one event
 * for a whole request, or else the one row of requests. */
static const char *run_row(const struct reading *reading) {
    size_t ttfts = count_rows(reading, "ttft");
    size_t events = count_rows(reading, "event") + count_rows(reading, "e2e") + ttfts;
    return !events || (reading->runs.count <= 2 && !ttfts) ? "total"
           : count_rows(reading, "e2e") == 1               ? "e2e"
           : count_rows(reading, "post") == 1              ? "post"
                                                           : "none";
}

/* Gives every row the times of the one row of TTFTs, which were read as its e2e. */
static void lend_ttft(struct reading *reading) {
    const struct run *lender = NULL;
    for (size_t i = 0; i < reading->runs.count; i++) {
        lender = is_row(reading->runs.items[i], "ttft") ? reading->runs.items[i] : lender;
    }
    for (size_t i = 0; lender && i < reading->runs.count; i++) {
        for (enum column at = 0; at < (enum column)STAT_COUNT; at++) {
            run_set(reading->runs.items[i], RUN_MEAN_TTFT_MS + at,
                    run_number(lender, RUN_MEAN_E2E_MS + at));
        }
    }
}

static void read_rows(struct reading *reading, struct csv *csv) {
    if (row_has_column(csv, "user_count")) {
        reading->skipped = "Locust's time series of a run, which is read from its _stats.csv";
        return;
    }
    reading_rows(reading, csv, read_row);
    const char *wanted = run_row(reading);
    if (count_rows(reading, "ttft") == 1) {
        lend_ttft(reading);
    }
    bool pools =
        text_equal(wanted, "total") && count_rows(reading, "get") && count_rows(reading, "post");
    size_t kept = 0;
    for (size_t i = 0; i < reading->runs.count; i++) {
        struct run *row = reading->runs.items[i];
        if (is_row(row, wanted)) {
            reading->runs.items[i] = reading->runs.items[kept];
            reading->runs.items[kept++] = row;
        }
    }
    reading_drop_runs(reading, kept);
    struct run *run = kept ? reading->runs.items[0] : NULL;
    /* A script's own events have no content, and are timed by the script. */
    if (run && json_number(json_get(run->extra, "content_size")) == 0 &&
        !text_equal(wanted, "e2e") && run_number(run, RUN_COMPLETED) > 0) {
        run_drop_latency(
            run, RUN_MEAN_E2E_MS,
            "the replies have no content, so Locust timed only the headers of a stream, and e2e is unknown");
    }
    if (run && run_number(run, RUN_FAILED) >= run_number(run, RUN_COMPLETED)) {
        run_drop_latency(run, RUN_MEAN_E2E_MS,
                         "most of Locust's times are those of failed requests, so e2e is unknown");
    }
    if (run && pools) {
        run_doubt(run, "Locust's total includes GET requests, such as health checks, "
                       "so it may show more and faster requests than the model served");
    }
    reading->skipped = kept ? NULL : "a Locust table whose total mixes requests with other events";
}

const struct importer locust_importer = {
    .name = "locust",
    .version = 2,
    .recognize_row = recognize_row,
    .read_rows = read_rows,
};
