/* aiperf's gpu_telemetry_export.jsonl: a line for each GPU and scrape. */
#include "importers/kit/importer.h"

static const struct {
    const char *paths;
    enum gpu_field field;
    double scale;
} fields[] = {
    {"gpu_temperature|nvidia_temperature|nvidia_gpu_temperature|amd_temperature", GPU_TEMPERATURE_C,
     1},
    {"gpu_power_usage|nvidia_power_usage|amd_power", GPU_POWER_W, 1},
    {"sm_clock_frequency|nvidia_sm_clock_frequency", GPU_SM_MHZ, 1},
    {"gpu_utilization|nvidia_gpu_utilization|amd_gfx_activity", GPU_UTILIZATION_PCT, 1},
    {"gpu_memory_used|nvidia_memory_used|amd_memory_used", GPU_MEMORY_MIB,
     1e9 / (1 << 20)}, /* GB */
};

static bool recognize(const cJSON *record) {
    return json_has(record, "telemetry_data") && json_has(record, "timestamp_ns");
}

static void read_record(struct reading *reading, const cJSON *record) {
    struct gpu_sample *sample = reading_add_sample(reading);
    if (!sample) {
        return;
    }
    int64_t ns;
    if (json_int64(json_get(record, "timestamp_ns"), &ns)) {
        sample->time = (struct timestamp){(double)ns / 1e9, true};
    }
    sample->values[GPU_INDEX] =
        gpu_log_index(&reading->log, json_string(json_get(record, "gpu_uuid")),
                      reading_number(reading, record, "gpu_index"));
    for (size_t i = 0; i < COUNT(fields); i++) {
        sample->values[fields[i].field] =
            reading_number(reading, json_get(record, "telemetry_data"), fields[i].paths) *
            fields[i].scale;
    }
    gpu_log_name(&reading->log, json_string(json_get(record, "gpu_model_name")));
}

const struct importer aiperf_telemetry_importer = {
    .name = "aiperf-telemetry",
    .version = 1,
    .set_endings = "_gpu_telemetry",
    .set_aliases = "gpu_telemetry_export=profile_export",
    .is_gpu_log = true,
    .recognize = recognize,
    .read = read_record,
};
