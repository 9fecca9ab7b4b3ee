/* From one topology of a recipe to evidence. variants.c finds the topologies in a file. */
#include "importers/srt/recipe.h"

#include "base/mem.h"
#include "model/formulas.h"
#include "model/settings.h"
#include "read/json.h"

#include <string.h>

enum { USUAL_GPUS_PER_NODE = 4 };

struct role {
    double nodes;
    double workers;
    double gpus_each;
    double tp;
    double pp;
    double ep;
    double dp;
    double dp_attention;
    const cJSON *options;
};

/* An engine option by any of its space-separated names. '_' and '-' are the same in them. */
static const cJSON *option(const cJSON *options, const char *names) {
    const cJSON *found = NULL;
    for (const cJSON *item = cJSON_IsObject(options) ? options->child : NULL; item;
         item = item->next) {
        char *key = text_name_of_option(item->string);
        found = text_in(key, names) ? item : found;
        free(key);
    }
    return found;
}

static const cJSON *at_role(const cJSON *recipe, const char *pattern, const char *role) {
    struct text path = {0};
    for (; *pattern; pattern++) {
        text_add(&path, *pattern == '*' ? role : (char[]){*pattern, '\0'});
    }
    const cJSON *node = json_at(recipe, text_string(&path));
    text_free(&path);
    return node;
}

static const char *engine_of(const cJSON *recipe) {
    const char *engine =
        json_string(json_at(recipe, "engine/type|engine|backend/type|backend_type"));
    return engine                                     ? engine
           : json_at(recipe, "backend/vllm_config")   ? "vllm"
           : json_at(recipe, "backend/trtllm_config") ? "trtllm"
                                                      : "sglang";
}

static void read_options(struct role *role, const char *engine) {
    const cJSON *options = role->options;
    role->tp = json_number(option(options, "tensor_parallel_size tp_size tp"));
    role->pp = json_number(option(options, "pipeline_parallel_size pp_size"));
    role->ep =
        json_number(option(options, "expert_parallel_size ep_size ep moe_expert_parallel_size"));
    role->dp = json_number(option(options, "data_parallel_size dp_size dp"));
    role->dp_attention = json_flag(option(options, "enable_dp_attention enable_attention_dp"));
    if (text_equal(engine, "trtllm") && role->dp_attention == 1) {
        role->dp = role->tp;
    }
    if (json_flag(option(options, "enable_expert_parallel")) == 1) { /* vLLM: over all its GPUs */
        role->ep = fmax(role->tp, 1) * fmax(role->dp, 1);
    }
}

static struct role read_role(const cJSON *recipe, const char *name) {
    const char *engine = engine_of(recipe);
    char *options = text_format("roles/%s/args|backend/%s_config/*", name, engine);
    struct role role = {
        .nodes = json_number(at_role(recipe, "resources/*_nodes|roles/*/nodes", name)),
        .workers = json_number(at_role(recipe, "resources/*_workers|roles/*/workers", name)),
        .gpus_each = json_number(at_role(recipe, "resources/gpus_per_*|roles/*/gpus", name)),
        .options = at_role(recipe, options, text_equal(name, "agg") ? "aggregated" : name),
    };
    free(options);
    read_options(&role, engine);
    double per_node = json_number(json_at(recipe, "resources/gpus_per_node"));
    if (isnan(role.gpus_each) && role.nodes > 0) {
        role.gpus_each =
            floor(role.nodes * (isnan(per_node) ? USUAL_GPUS_PER_NODE : per_node) / role.workers);
    }
    return role;
}

/* Without node counts, the parallel sizes give a worker's GPUs. Only vLLM's DP takes more of them.
 */
static double role_gpus(const struct role *role, const char *engine) {
    return role->workers * (isnan(role->gpus_each) ? formula_gpus(role->tp, role->pp, role->dp,
                                                                  !text_equal(engine, "vllm"))
                                                   : role->gpus_each);
}

static void add_role(struct evidence *evidence, const struct role *role, enum column first,
                     const char *engine) {
    evidence_number(evidence, RANK_RECIPE, first + ROLE_GPUS, role_gpus(role, engine));
    evidence_number(evidence, RANK_RECIPE, first + ROLE_WORKERS, role->workers);
    evidence_number(evidence, RANK_RECIPE, first + ROLE_TP, role->tp);
    evidence_number(evidence, RANK_RECIPE, first + ROLE_EP, role->ep);
    evidence_number(evidence, RANK_RECIPE, first + ROLE_DP, role->dp);
}

static void add_aggregated(struct evidence *evidence, const struct role *role, const char *engine) {
    evidence_number(evidence, RANK_RECIPE, RUN_GPUS, role_gpus(role, engine));
    evidence_number(evidence, RANK_RECIPE, RUN_TP, role->tp);
    evidence_number(evidence, RANK_RECIPE, RUN_PP, role->pp);
    evidence_number(evidence, RANK_RECIPE, RUN_EP, role->ep);
    evidence_number(evidence, RANK_RECIPE, RUN_DP, role->dp);
    evidence_number(evidence, RANK_RECIPE, RUN_DP_ATTENTION, role->dp_attention);
    evidence_variant_number(evidence, RANK_RECIPE, "workers",
                            role->workers > 1 ? role->workers : NAN);
}

static void add_speculation(struct evidence *evidence, const cJSON *options) {
    const cJSON *config = option(options, "speculative_config"); /* a map, or JSON in a string */
    cJSON *parsed = json_string(config) ? cJSON_Parse(config->valuestring) : NULL;
    const char *method = json_string(json_at(parsed ? parsed : config, "method|decoding_type"));
    evidence_variant(evidence, RANK_RECIPE, "spec",
                     method ? method : json_string(option(options, "speculative_algorithm")));
    cJSON_Delete(parsed);
}

void srt_recipe_settings(const cJSON *recipe, cJSON **settings) {
    settings_put_all(settings, "", read_role(recipe, "agg").options);
    settings_put_all(settings, "prefill.", read_role(recipe, "prefill").options);
    settings_put_all(settings, "decode.", read_role(recipe, "decode").options);
}

void srt_recipe_evidence(const cJSON *recipe, struct evidence *evidence) {
    const char *engine = engine_of(recipe);
    struct role prefill = read_role(recipe, "prefill");
    struct role decode = read_role(recipe, "decode");
    struct role whole = read_role(recipe, "agg");
    bool disaggregated = prefill.nodes > 0 || decode.nodes > 0 || prefill.workers > 0 ||
                         decode.workers > 0 ||
                         (!(whole.workers > 0) && (prefill.options || decode.options));
    if (disaggregated) {
        /* Decode that shares prefill's nodes has workers of prefill's size. */
        bool shares = decode.nodes == 0 || json_string(at_role(recipe, "roles/*/nodes", "decode"));
        decode.gpus_each = isnan(decode.gpus_each) && shares ? prefill.gpus_each : decode.gpus_each;
        add_role(evidence, &prefill, RUN_PREFILL_GPUS, engine);
        add_role(evidence, &decode, RUN_DECODE_GPUS, engine);
    } else {
        add_aggregated(evidence, &whole, engine);
    }
    add_speculation(evidence, disaggregated ? decode.options : whole.options);
    if (json_at(recipe, "resources|roles|backend")) {
        evidence_text(evidence, RANK_RECIPE, RUN_FRAMEWORK, engine);
    }
    const char *model =
        json_string(option(disaggregated ? decode.options : whole.options, "served_model_name"));
    model = model ? model : json_string(json_at(recipe, "model/path"));
    evidence_text(evidence, RANK_RECIPE, RUN_MODEL,
                  model && text_starts_with(model, "hf:") ? model + 3 : model);
    evidence_text(evidence, RANK_RECIPE, RUN_PRECISION,
                  json_string(json_at(recipe, "model/precision")));
    evidence_text(evidence, RANK_RECIPE, RUN_HARDWARE,
                  json_string(json_at(recipe, "resources/gpu_type")));
    evidence_number(evidence, RANK_RECIPE, RUN_ISL,
                    json_number(json_at(recipe, "benchmark/isl|bench/isl")));
    evidence_number(evidence, RANK_RECIPE, RUN_OSL,
                    json_number(json_at(recipe, "benchmark/osl|bench/osl")));
}
