/* The summary CSV of aiperf and genai-perf, for when the JSON is gone. It has two decimals and no
 * model, load or time. Its tables are put into the JSON's shape and mapped like it. */
#include "importers/aiperf/aiperf.h"

static bool is_header(const struct csv *csv) {
    return row_has_column(csv, "metric") &&
           (row_has_column(csv, "avg") || row_has_column(csv, "value"));
}

static bool recognize_row(const struct reading *reading, const struct csv *csv) {
    (void)reading;
    return is_header(csv) && row_has_column(csv, "p99") && !row_has_column(csv, "endpoint");
}

static void read_metric(struct reading *reading, const struct csv *csv,
                        const struct strings *header, cJSON *metrics) {
    cJSON *metric = cJSON_CreateObject();
    char *tag = NULL;
    char unit[CSV_UNIT_SIZE] = "";
    for (size_t i = 0; i < csv->cells.count; i++) {
        const char *name = i < header->count ? header->items[i] : "";
        const char *cell = csv->cells.items[i];
        double number = csv_number(csv, cell, NULL);
        if (text_equal(name, "metric") && !tag) {
            tag = csv_name(cell, unit);
        } else if (!isnan(number) && *name) {
            json_put(metric, text_equal(name, "value") ? "avg" : name, cJSON_CreateNumber(number));
        } else if (*cell && !text_in(cell, "n/a na nan inf null -") &&
                   text_in(name, "value avg std p50 p90 p95 p99")) {
            READING_FAIL(reading, "\"%.40s\" stands where a number belongs", cell);
        }
    }
    if (csv->cells.count > header->count &&
        !isnan(csv_number(csv, csv_cell(csv, header->count), NULL))) {
        READING_FAIL(reading, "the row has more numbers than the header has columns");
    }
    if (tag && metric->child) {
        json_put(metric, "unit", cJSON_CreateString(unit));
        json_put(metrics, tag, metric);
    } else {
        cJSON_Delete(metric);
    }
    free(tag);
}

static void read_metrics(struct reading *reading, const cJSON *metrics) {
    if (!json_at(metrics, "request_latency|error_request_count")) {
        return;
    }
    /* genai-perf lists no deviation, and has its percentiles in falling order. */
    bool aiperf = json_at(metrics, "request_latency/std|benchmark_duration|error_request_count");
    struct run *run =
        reading_add_run(reading, aiperf ? "aiperf" : "genai-perf", "serving", metrics);
    run->identity.grade = GRADE_ROUNDED;
    run->identity.tolerance_ms = 0.00501;
    run->load_in_path = true;
    if (json_number(json_at(metrics, "request_throughput/avg")) <
        1) { /* too few digits to divide by */
        run_set(run, RUN_DURATION_S,
                json_number(json_at(metrics, "total_output_sequence_length/avg")) /
                    json_number(json_at(metrics, "output_token_throughput/avg")));
    }
    aiperf_read_metrics(reading, run, metrics);
}

static void read_rows(struct reading *reading, struct csv *csv) {
    if (aiperf_skip_phase(reading) || aiperf_summary_beside(reading, ".json")) {
        reading->skipped = "aiperf's CSV, whose run is read from its JSON";
        return;
    }
    cJSON *metrics = cJSON_CreateObject();
    struct strings header = {0};
    do {
        reading->line = csv->line;
        if (is_header(csv)) {
            strings_free(&header);
            for (size_t i = 0; i < csv->cells.count; i++) {
                strings_adopt(&header, csv_name(csv->cells.items[i], NULL));
            }
        } else if (!strings_contain(&header, "endpoint") && !strings_contain(&header, "gpu")) {
            read_metric(reading, csv, &header, metrics);
        }
    } while (csv_next(csv));
    if (json_get(metrics, "request_latency") && !json_get(metrics, "request_throughput")) {
        READING_FAIL(reading,
                     "the table ends before \"Request Throughput\"; was the file cut short?");
    }
    if (!error_is_set(&reading->error)) {
        reading_record(reading, metrics, read_metrics);
    }
    strings_free(&header);
    cJSON_Delete(metrics);
}

const struct importer aiperf_csv_importer = {
    .name = "aiperf-csv",
    .version = 1,
    .bundled = true,
    .recognize_row = recognize_row,
    .read_rows = read_rows,
};
