/* aiperf exports a line for each scrape, and a summary as JSON and as CSV. `collect http` writes
 * such lines too, as <run>.server.jsonl. */
#include "importers/telemetry/server_metrics.h"

#include "base/files.h"
#include "importers/telemetry/server_tally.h"

enum { MOST_SAMPLES = 2000000, MOST_RECORD_BYTES = 256 << 20 };

/* Scrapes of several servers that lie this close together are one sample. */
static const double together_s = 0.05;

static struct tallied_server *server_of(struct tally *tally, const cJSON *holder) {
    const char *address = json_string(json_get(holder, "endpoint_url"));
    return tally_server(tally, address ? address : "");
}

/* `numbers` is a scraped series, or the statistics of one. */
static void add_series(struct tallied_server *server, const char *name, const cJSON *labels,
                       const cJSON *numbers) {
    static const char *const of_histogram[] = {"sum", "count"};
    const char *paths = strstr(name, "accept") ? "value|total|avg" : "value|total|max";
    tally_add(server, name, labels, json_number(json_at(numbers, paths)));
    for (size_t i = 0; i < COUNT(of_histogram) && json_has(numbers, "count"); i++) {
        char *part = text_format("%s_%s", name, of_histogram[i]);
        tally_add(server, part, labels, json_number(json_get(numbers, of_histogram[i])));
        free(part);
    }
}

static const cJSON *first_in(const cJSON *holder, int type) {
    return json_is(holder, type) ? holder->child : NULL;
}

static void add_scrape(struct tally *tally, const cJSON *scrape, enum scrape_kind kind) {
    struct tallied_server *server = server_of(tally, scrape);
    for (const cJSON *metric = first_in(json_get(scrape, "metrics"), cJSON_Object); metric;
         metric = metric->next) {
        for (const cJSON *series = first_in(metric, cJSON_Array); series; series = series->next) {
            add_series(server, metric->string, json_get(series, "labels"), series);
        }
    }
    tally_settle(server, kind);
}

/* Without a phase, only the clock tells, and the run's may be in an unknown zone. So the lines
 * count only if some lie before the run. */
static void read_scrapes(struct input *input, struct run *run, struct tally *tally,
                         struct error *error) {
    struct records records = {.input = input};
    bool has_start = false;
    double pending = NAN;
    while (records_next(&records, error)) {
        const char *phase = json_string(json_get(records.value, "benchmark_phase"));
        double time_s = json_number(json_get(records.value, "timestamp_ns")) / 1e9;
        bool during = phase ? text_equal(phase, "profiling")
                            : has_start && time_s > run_number(run, RUN_WINDOW_START_S);
        has_start |= time_s <= run_number(run, RUN_WINDOW_START_S);
        if (time_s > pending + together_s) {
            tally_sample(tally, pending, run);
            pending = NAN;
        }
        add_scrape(tally, records.value, during ? SCRAPE_DURING : SCRAPE_BEFORE);
        pending = during && isnan(pending) ? time_s : pending;
        if (run->server_samples.count > MOST_SAMPLES) {
            error_set(error, records.value_line, "it has over %d samples", MOST_SAMPLES);
            break;
        }
    }
    if (!isnan(pending)) {
        tally_sample(tally, pending, run);
    }
    records_free(&records);
}

static void check_owner(const struct run *run, const char *id, struct error *error) {
    const char *own = json_string(json_get(run->extra, "benchmark_id"));
    if (own && id && !text_equal(own, id)) {
        error_set(error, 0, "its benchmark_id is another run's");
    }
}

static void read_summary(struct input *input, struct run *run, struct tally *tally,
                         struct error *error) {
    struct records records = {.input = input};
    const cJSON *export = records_next(&records, error) ? records.value : NULL;
    check_owner(run, json_string(json_get(export, "benchmark_id")), error);
    for (const cJSON *metric = first_in(json_get(export, "metrics"), cJSON_Object); metric;
         metric = metric->next) {
        for (const cJSON *series = first_in(json_get(metric, "series"), cJSON_Array); series;
             series = series->next) {
            add_series(server_of(tally, series), metric->string, json_get(series, "labels"),
                       json_get(series, "stats"));
        }
    }
    tally_sample_summary(tally, run);
    records_free(&records);
}

/* A table for each type of metric, in which both statistics and labels are columns. */
static void read_tables(struct input *input, struct run *run, struct tally *tally,
                        struct error *error) {
    (void)error;
    struct csv csv;
    struct strings names = {0};
    csv_start(&csv, input);
    while (csv_next(&csv)) {
        bool is_header = text_in(csv_cell(&csv, 0), "endpoint");
        if (is_header) {
            strings_free(&names);
        }
        cJSON *row = cJSON_CreateObject();
        for (size_t i = 0; i < csv.cells.count; i++) {
            if (is_header) {
                strings_adopt(&names, csv_name(csv_cell(&csv, i), NULL));
            } else if (i < names.count && *csv_cell(&csv, i)) {
                bool is_number = text_in(names.items[i], "avg max total sum count");
                json_put(row, names.items[i],
                         is_number ? json_make_number(csv_number(&csv, csv_cell(&csv, i), NULL))
                                   : cJSON_CreateString(csv_cell(&csv, i)));
            }
        }
        const char *metric = json_string(json_get(row, "metric"));
        if (metric) {
            add_series(tally_server(tally, csv_cell(&csv, 0)), metric, row, row);
        }
        cJSON_Delete(row);
    }
    tally_sample_summary(tally, run);
    strings_free(&names);
    csv_free(&csv);
}

/* The fullest first. */
static const struct layout {
    const char *suffix;
    void (*read)(struct input *input, struct run *run, struct tally *tally, struct error *error);
} layouts[] = {{".jsonl", read_scrapes}, {".json", read_summary}, {".csv", read_tables}};

/* A fault costs the run its samples, and nothing else. */
static void read_file(struct reading *reading, struct run *run, const char *path,
                      const struct layout *layout) {
    struct error error = {0};
    struct input input;
    struct tally tally = {0};
    if (input_open(&input, path, MOST_RECORD_BYTES, &error)) {
        layout->read(&input, run, &tally, &error);
        error = error_is_set(&input.fault) ? input.fault : error;
        input_close(&input);
    }
    if (error_is_set(&error)) {
        error_locate(&error, path_name(path));
        strings_adopt(&reading->notes,
                      text_format("server metrics are left out: %s", error.message));
        run->server_samples.count = 0;
    }
    tally_free(&tally);
}

/* NULL if the run's tool writes no such file. The caller frees it. */
static char *stem_for(const struct reading *reading, const struct run *run) {
    const char *tool = run_text(run, RUN_TOOL);
    if (!text_in(tool, "benchdb aiperf")) {
        return NULL;
    }
    char *own = file_stem(reading->path);
    int length = (int)(strlen(own) - (text_ends_with(own, "_aiperf") ? strlen("_aiperf") : 0));
    char *stem = text_equal(tool, "benchdb") ? text_format("%s.server", own)
                 : text_in(own, "profile_export_aiperf profile_export")
                     ? mem_strdup("server_metrics_export")
                     : text_format("%.*s_server_metrics", length, own);
    free(own);
    return stem;
}

void server_metrics_read_beside(struct reading *reading, struct run *run) {
    char *stem = stem_for(reading, run);
    for (size_t i = 0; stem && i < COUNT(layouts) && !run->server_samples.count; i++) {
        char *name = text_format("%s%s", stem, layouts[i].suffix);
        char *path = reading_beside(reading, name);
        if (path) {
            read_file(reading, run, path, &layouts[i]);
        }
        free(path);
        free(name);
    }
    free(stem);
}

static const char reason[] = "server metrics, which are read with their run";

const struct importer server_metrics_importer = {
    .set_endings = ".server _server_metrics",
    .set_aliases = "server_metrics_export=profile_export",
    .by_products = (const struct by_product[]){{"endpoint_url", "metrics", reason}, {0}},
};
