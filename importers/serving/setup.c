/* The set-up behind a serving record. `server_info` holds API keys among its 300 settings, so only
 * the keys named here and those that model/settings.h allows are read. */
#include "importers/serving/serving.h"

#include "base/mem.h"
#include "base/pattern.h"
#include "labels/spellings.h"
#include "model/settings.h"

#include <ctype.h>
#include <string.h>

static const struct field_map server_fields[] = {
    {"model_path", RUN_MODEL, 0},
    {"version", RUN_FRAMEWORK_VERSION, 0},
    {"quantization", RUN_PRECISION, 0},
    {0},
};

static const struct field_map topology_fields[] = {
    {"tp_size", RUN_TP, 0},
    {"pp_size", RUN_PP, 0},
    {"ep_size", RUN_EP, 0},
    {"dp_size", RUN_DP, 0},
    {"enable_dp_attention", RUN_DP_ATTENTION, 0},
    {"max_total_num_tokens", RUN_KV_POOL_TOKENS, 0},
    {0},
};

static const struct {
    const char *key;
    const char *setting;
    const char *defaults;
} server_variants[] = {
    {"spec", "speculative_algorithm", ""},
    {"spec_steps", "speculative_num_steps", ""},
    {"spec_topk", "speculative_eagle_topk", ""},
    {"spec_draft_tokens", "speculative_num_draft_tokens", ""},
    {"kv_cache_dtype", "kv_cache_dtype", "auto"},
    {"cpu_offload_gb", "cpu_offload_gb", "0"},
    {"hierarchical_cache", "enable_hierarchical_cache", "0"},
    {"disable_radix_cache", "disable_radix_cache", "0"},
};

static double server_gpus(const cJSON *server) {
    return formula_gpus(json_number(json_get(server, "tp_size")),
                        json_number(json_get(server, "pp_size")),
                        json_number(json_get(server, "dp_size")),
                        json_flag(json_get(server, "enable_dp_attention")) == 1);
}

static void read_role(struct reading *reading, struct run *run, const cJSON *workers,
                      enum column first) {
    const struct field_map fields[] = {{"0/tp_size", first + ROLE_TP, 0},
                                       {"0/ep_size", first + ROLE_EP, 0},
                                       {"0/dp_size", first + ROLE_DP, 0},
                                       {0}};
    double gpus = 0;
    for (const cJSON *worker = cJSON_IsArray(workers) ? workers->child : NULL; worker;
         worker = worker->next) {
        gpus += server_gpus(worker);
    }
    run_set(run, first + ROLE_GPUS, gpus);
    run_set(run, first + ROLE_WORKERS, cJSON_GetArraySize(workers));
    reading_map(reading, run, workers, fields);
}

static void read_server_info(struct reading *reading, struct run *run, const cJSON *info) {
    const cJSON *server = json_at(info, "decode/0");
    if (server) {
        read_role(reading, run, json_get(info, "prefill"), RUN_PREFILL_GPUS);
        read_role(reading, run, json_get(info, "decode"), RUN_DECODE_GPUS);
        settings_put_all(&run->settings, "prefill.", json_at(info, "prefill/0"));
        settings_put_all(&run->settings, "decode.", server);
    } else {
        server = info;
        settings_put_all(&run->settings, "", server);
        /* One worker of a disaggregated pair says nothing about the whole deployment. */
        if (!text_in(json_string(json_get(info, "disaggregation_mode")), "prefill decode")) {
            reading_map(reading, run, server, topology_fields);
            run_set(run, RUN_GPUS, server_gpus(server));
        }
    }
    reading_map(reading, run, server, server_fields);
    const char *dtype = json_string(json_get(server, "dtype"));
    if (!run_text(run, RUN_PRECISION) && !text_in(dtype, "auto")) {
        run_set_text(run, RUN_PRECISION, dtype);
    }
    bool speculates = json_get(server, "speculative_algorithm") != NULL;
    for (size_t i = 0; i < COUNT(server_variants); i++) {
        if (speculates || !text_starts_with(server_variants[i].key, "spec")) {
            run_variant(run, server_variants[i].key, json_get(server, server_variants[i].setting),
                        server_variants[i].defaults);
        }
    }
}

/* Keys that are read elsewhere, or that differ between repeats or along a curve. */
static const char not_settings[] =
    "backend endpoint_type model_id tokenizer_id dataset_name tool tool_version request_rate "
    "burstiness best_of use_beam_search max_concurrency concurrency conc qps rate num_prompts "
    "sharegpt_output_len time start_time end_time duration completed failed rtfx accept_length error";

/* "run=2" does, and "run=baseline" doesn't. */
static bool marks_repeat(const char *key, const cJSON *item) {
    return text_in(key, SPELT_RUN_KEYS " iteration") &&
           (!json_string(item) || strpbrk(item->valuestring, "0123456789"));
}

static bool is_result(const char *key) {
    static const char *const marks[] = {"throughput",   "goodput", "total_",
                                        "spec_decode_", "_per_s",  "max_concurrent_",
                                        "_unix",        "median_", "mean_"};
    bool marked = text_ends_with(key, "_ms");
    for (size_t i = 0; i < COUNT(marks) && !marked; i++) {
        marked = strstr(key, marks[i]) != NULL;
    }
    return marked || text_in(key, not_settings);
}

/* False if the value can't fill a column, so that it belongs in the variant. */
static bool fill_column(struct run *run, const char *key, const cJSON *item) {
    enum column column = text_in(key, "version")                ? RUN_FRAMEWORK_VERSION
                         : text_in(key, "profile sweep config") ? column_find(key)
                                                                : label_spelt(key);
    if (column == COLUMN_COUNT) {
        return false;
    }
    if (columns[column].type != TYPE_TEXT) {
        bool fits = !column_objection(column, json_number(item));
        run_default(run, column, fits ? json_number(item) : NAN);
        return fits || text_starts_with(key, "random_");
    }
    if (!run_text(run, column)) {
        run_set_text(run, column, json_text(item));
    }
    return true;
}

static void read_metadata(struct reading *reading, struct run *run, const cJSON *record) {
    /* A sweep's overrides are numbers too. Elsewhere an unknown number is a result. */
    bool swept = json_has(record, "run_number");
    bool takes_metadata = !text_in(run_text(run, RUN_TOOL), "sglang benchdb");
    bool all_quoted = cJSON_IsString(json_at(record, "output_throughput|duration"));
    for (const cJSON *item = record->child; item; item = item->next) {
        bool is_setting = cJSON_IsString(item) ? !all_quoted || isnan(json_number(item)) : swept;
        is_setting = is_setting && (takes_metadata || text_equal(item->string, "tag"));
        char *respelt = strchr(item->string, '-') ? text_name_of_option(item->string) : NULL;
        const char *key = respelt ? respelt : item->string;
        if (text_starts_with(key, "random_")) {
            if (swept && !fill_column(run, key, item) && !text_equal(key, "random_seed")) {
                run_variant(run, key + strlen("random_"), item, "0");
            }
        } else if (text_starts_with(key, "ramp_up_")) {
            run_variant(run, key, item, "");
        } else if (reading_has_used(reading, item) || is_result(key) || marks_repeat(key, item)) {
            if (swept) {
                fill_column(run, key, item);
            }
        } else if (fill_column(run, key, item)) {
            *LIST_PUSH(&reading->used) = item;
        } else if (is_setting) {
            run_variant_as_written(run, swept ? key : item->string, item);
        }
        free(respelt);
    }
    if (!json_get(record, "server_info")) {
        const char *hardware = run_text(run, RUN_HARDWARE);
        char *end = NULL;
        long named = hardware ? strtol(hardware, &end, 10) : 0; /* as in "4xNVIDIA_L40S" */
        run_default(run, RUN_GPUS,
                    formula_gpus(run_number(run, RUN_TP), run_number(run, RUN_PP),
                                 run_number(run, RUN_DP), false));
        run_default(run, RUN_GPUS,
                    named > 0 && tolower((unsigned char)*end) == 'x' ? (double)named : NAN);
    }
}

/* A chat template adds tokens, and the other endpoints do other work. Completions are the default.
 */
static void read_endpoint(struct run *run, const cJSON *node) {
    const char *backend = json_string(node);
    static const char *const endpoints[] = {"chat",   "audio", "embedding",
                                            "rerank", "score", "pooling"};
    static struct pattern usual = {.source = "(?i)^(openai|vllm|sglang|lmdeploy|tgi)"};
    if (!backend || text_equal(run_text(run, RUN_TOOL), "benchdb")) {
        return;
    }
    for (size_t i = 0; i < COUNT(endpoints); i++) {
        if (strstr(backend, endpoints[i])) {
            evidence_variant(&run->evidence, run->rank, "endpoint", endpoints[i]);
        }
    }
    if (!pattern_find(&usual, backend, NULL)) { /* another protocol is another server */
        run_variant(run, "backend", node, "");
    }
}

void serving_read_setup(struct reading *reading, struct run *run, const cJSON *record) {
    const cJSON *info = json_get(record, "server_info");
    bool of_sglang = json_at(info, "model_path|tp_size|prefill|decode|max_total_num_tokens") &&
                     !json_has(info, "vllm_config");
    if (json_has(info, "vllm_config")) {
        run_set_text(run, RUN_FRAMEWORK, "vllm");
    } else if (of_sglang) {
        read_server_info(reading, run, info);
    }
    /* `backend` names the client's protocol, and only SGLang's own one tells the engine for
     * sure. */
    if (of_sglang || text_in(json_string(json_get(record, "backend")), "sglang sglang-native")) {
        run_set_text(run, RUN_FRAMEWORK, "sglang");
    }
    const char *backend = json_string(json_at(record, "backend|endpoint_type"));
    if (text_in(backend, "vllm vllm-chat lmdeploy lmdeploy-chat tgi")) {
        char *engine = mem_strndup(backend, strcspn(backend, "-"));
        evidence_text(&run->evidence, RANK_CLIENT, RUN_FRAMEWORK, engine);
        free(engine);
    }
    read_endpoint(run, json_at(record, "backend|endpoint_type"));
    const cJSON *variant = json_get(record, "variant");
    for (const cJSON *item = cJSON_IsObject(variant) ? variant->child : NULL; item;
         item = item->next) {
        run_variant(run, item->string, item, "");
    }
    read_metadata(reading, run, record);
}
