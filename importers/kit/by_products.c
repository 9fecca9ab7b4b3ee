/* Files that the tools write beside their results, and that hold no run of their own. Knowing them
 * keeps them from being counted, and out of the list of unrecognised files. */
#include "importers/kit/importer.h"

static const struct {
    const char *first; /* json_at() paths, which must both be there */
    const char *second;
    const char *reason;
} kinds[] = {
    {"metric/benchmark_values", "metric", "a copy of a vLLM result in PyTorch's format"},
    {"run_metadata", "benchmark_results", "a transformers summary, which holds no measurements"},
    {"timeslices", "timeslices", "aiperf's time slices of a run"},
    {"schema_version", "metrics|per_combination_metrics|phases",
     "aiperf's aggregate, manifest or server metrics"},
    {"aggregation_type", "num_profile_runs", "aiperf's aggregate of other runs"},
    {"benchmark_id", "cfg", "aiperf's settings for a run"},
    {"endpoint_url", "metrics", "aiperf's server metrics"},
    {"experiments", "service_kind|version", "genai-perf's raw export, which has no token counts"},
    {"resources", "job_id|backend_type", "an srt-slurm job file, which is read with its results"},
    {"benchmark_type", "runs/0/throughput_toks",
     "srt-slurm's JSON rollup, which restates its results"},
    {"mode", "tensor_parallelism|prefill_tensor_parallelism",
     "a deployment_config.json, which is read with its results"},
};

static const char *reason_for(const cJSON *record) {
    for (size_t i = 0; i < COUNT(kinds); i++) {
        if (json_at(record, kinds[i].first) && json_at(record, kinds[i].second)) {
            return kinds[i].reason;
        }
    }
    return NULL;
}

static bool recognize(const cJSON *record) {
    return reason_for(record) &&
           !json_at(record, "output_throughput|conc|request_latency|benchmarks");
}

static void read_record(struct reading *reading, const cJSON *record) {
    reading->skipped = reason_for(record);
}

const struct importer by_products_importer = {
    .name = "by-products",
    .version = 1,
    .recognize = recognize,
    .read = read_record,
};
