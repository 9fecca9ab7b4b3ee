/* The deployment_config.json that Dynamo's sweep script writes above aiperf's results. */
#include "base/pattern.h"
#include "importers/kit/importer.h"

static void read_parallelism(struct evidence *evidence, const cJSON *config, const char *role,
                             const enum column targets[3]) {
    char *tp_key = text_format("%stensor_parallelism", role);
    char *dp_key = text_format("%sdata_parallelism", role);
    double tp = json_number(json_get(config, tp_key));
    double dp = json_number(json_get(config, dp_key));
    evidence_number(evidence, RANK_SIDECAR, targets[0], formula_gpus(tp, NAN, dp, false));
    evidence_number(evidence, RANK_SIDECAR, targets[1], tp);
    evidence_number(evidence, RANK_SIDECAR, targets[2], dp);
    free(tp_key);
    free(dp_key);
}

static bool read_deployment(const char *path, struct sidecar *sidecar, struct error *error) {
    cJSON *config = records_load_first(path, error);
    if (!config) {
        return false;
    }
    struct evidence *evidence = &sidecar->evidence;
    static struct pattern aggregated = {.source = "(?i)^\\W*aggregated\\W*$"};
    const char *mode = json_string(json_get(config, "mode"));
    if (mode && pattern_find(&aggregated, mode, NULL)) {
        read_parallelism(evidence, config, "", (enum column[]){RUN_GPUS, RUN_TP, RUN_DP});
    } else {
        read_parallelism(evidence, config, "prefill_",
                         (enum column[]){RUN_PREFILL_GPUS, RUN_PREFILL_TP, RUN_PREFILL_DP});
        read_parallelism(evidence, config, "decode_",
                         (enum column[]){RUN_DECODE_GPUS, RUN_DECODE_TP, RUN_DECODE_DP});
    }
    evidence_text(evidence, RANK_SIDECAR, RUN_FRAMEWORK, json_string(json_get(config, "kind")));
    evidence_text(evidence, RANK_SIDECAR, RUN_MODEL, json_string(json_get(config, "model")));
    cJSON_Delete(config);
    return true;
}

static void find(struct sidecar_search *search) {
    for (int level = 0; level <= SIDECAR_LEVELS_ABOVE &&
                        !search->use(search, level, "deployment_config.json", read_deployment);
         level++) {
    }
}

const struct importer deployment_importer = {
    .sidecars =
        (const struct sidecar_kind[]){
            {"deployment_config.json", SCOPE_SWEEP, read_deployment, find, NULL}, {0}},
    .by_products =
        (const struct by_product[]){{"mode", "tensor_parallelism|prefill_tensor_parallelism",
                                     "a deployment_config.json, which is read with its results"},
                                    {0}},
};
