/* What benchdb itself wrote. Its rows are runs that the warehouse has, or medians of them. */
#include "importers/kit/importer.h"

static const char reason[] = "written by benchdb itself";

/* Each has a pair of names that no one else's file has. */
static const char *const signs[][2] = {
    {"series_id", "x_name"},
    {"series_id", "setup"},
    {"point_id", "series_id"},
    {"run_key", "run_id"},
    {"x_name", "x"},
    {"x", "setup"},
    {"x", "n"},
    {"x", "run_id"},
    {"itl_mean_ms", "seq"},
    {"candidate_n", "base_n"},
    {"scenario_name", "file_path"},
    {"hardware_kinds", "profile"},
    {"previous_commit_id", "verdict"},
};

static bool is_summary(const cJSON *record) {
    return json_has(record, "profile") && json_at(record, "slo/ttft_ms") &&
           json_has(record, "environment");
}

static bool recognize(const cJSON *record) {
    bool found = is_summary(record);
    for (size_t i = 0; i < COUNT(signs) && !found; i++) {
        found = json_has(record, signs[i][0]) && json_has(record, signs[i][1]);
    }
    return found && !json_has(record, "duration"); /* a result may have any metadata */
}

static void read_record(struct reading *reading, const cJSON *record) {
    (void)record;
    reading->skipped = reason;
}

static bool recognize_row(const struct reading *reading, const struct csv *csv) {
    (void)reading;
    cJSON *names = cJSON_CreateObject();
    for (size_t i = 0; i < csv->cells.count && i < MOST_COLUMNS; i++) {
        json_put(names, csv->cells.items[i], cJSON_CreateNull());
    }
    bool found = recognize(names);
    cJSON_Delete(names);
    return found;
}

static void read_rows(struct reading *reading, struct csv *csv) {
    (void)csv;
    reading->skipped = reason;
}

const struct importer own_output_importer = {
    .name = "benchdb-output",
    .version = 1,
    .recognize = recognize,
    .read = read_record,
    .recognize_row = recognize_row,
    .read_rows = read_rows,
};
