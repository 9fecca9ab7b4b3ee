/* The sidecars that are small JSON or YAML documents. */
#include "importers/sidecars/sidecars.h"

#include "base/mem.h"
#include "base/redact.h"
#include "importers/srt/recipe.h"
#include "read/json.h"
#include "read/records.h"
#include "read/yaml.h"

void sidecar_free(struct sidecar *sidecar) {
    evidence_free(&sidecar->evidence);
    free(sidecar->environment);
    free(sidecar->gpu_name);
    strings_free(&sidecar->notes);
    *sidecar = (struct sidecar){0};
}

static void drop_secrets(cJSON *node) {
    for (cJSON *item = node->child, *next; item; item = next) {
        next = item->next;
        if (item->string && redact_is_private(item->string)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(node, item));
        } else if (cJSON_IsString(item)) {
            char *safe = redact_secrets(item->valuestring);
            free(item->valuestring);
            item->valuestring = safe;
        } else {
            drop_secrets(item);
        }
    }
}

bool sidecar_read_environment(const char *path, struct sidecar *sidecar, struct error *error) {
    cJSON *document = records_load_first(path, error);
    if (!document) {
        return false;
    }
    drop_secrets(document);
    struct text text = {0};
    json_write(&text, document, 0);
    sidecar->environment = text_take(&text);
    sidecar->gpu_name = mem_strdup(json_string(json_at(document, "gpu|gpu_name")));
    evidence_text(&sidecar->evidence, RANK_SIDECAR, RUN_HARDWARE, sidecar->gpu_name);
    cJSON_Delete(document);
    return true;
}

static void read_parallelism(struct evidence *evidence, const cJSON *config, const char *role,
                             const enum column targets[3]) {
    char *tp_key = text_format("%stensor_parallelism", role);
    char *dp_key = text_format("%sdata_parallelism", role);
    double tp = json_number(json_get(config, tp_key));
    double dp = json_number(json_get(config, dp_key));
    evidence_number(evidence, RANK_SIDECAR, targets[0], tp * (isnan(dp) ? 1 : dp));
    evidence_number(evidence, RANK_SIDECAR, targets[1], tp);
    evidence_number(evidence, RANK_SIDECAR, targets[2], dp);
    free(tp_key);
    free(dp_key);
}

bool sidecar_read_deployment(const char *path, struct sidecar *sidecar, struct error *error) {
    cJSON *config = records_load_first(path, error);
    if (!config) {
        return false;
    }
    struct evidence *evidence = &sidecar->evidence;
    if (text_in(json_string(json_get(config, "mode")), "aggregated")) {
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

/* The job file has a recipe's shape. Its model is an alias, and some versions leave out the GPUs of
 * a worker, which then only the recipe knows; so those two rank below the recipe. */
bool sidecar_read_job(const char *path, struct sidecar *sidecar, struct error *error) {
    cJSON *job = records_load_first(path, error);
    if (!job) {
        return false;
    }
    if (json_get(job, "resources")) {
        struct evidence found = {0};
        srt_recipe_evidence(job, &found);
        bool sized = json_at(
            job, "resources/gpus_per_prefill|resources/gpus_per_decode|resources/gpus_per_agg");
        for (size_t i = 0; i < found.count; i++) {
            const char *key = found.items[i].key;
            bool weak = text_equal(key, "model") || (!sized && text_ends_with(key, "gpus"));
            evidence_put(&sidecar->evidence, weak ? RANK_LOG : RANK_SIDECAR, key,
                         value_copy(&found.items[i].value));
        }
        evidence_free(&found);
    }
    cJSON_Delete(job);
    return true;
}

bool sidecar_read_recipe(const char *path, struct sidecar *sidecar, struct error *error) {
    (void)error; /* the results are good without their recipe */
    struct error why = {0};
    cJSON *recipe = srt_recipe_load(path, NULL, &why);
    if (recipe) {
        srt_recipe_evidence(recipe, &sidecar->evidence);
    } else {
        strings_adopt(&sidecar->notes, text_format("was not used: %s", why.message));
    }
    cJSON_Delete(recipe);
    return true;
}

bool sidecar_read_labels(const char *path, struct sidecar *sidecar, struct error *error) {
    cJSON *map = yaml_load(path, error);
    bool ok = map && (cJSON_IsObject(map) || cJSON_IsNull(map) ||
                      FAIL_AT(error, 1, "expected lines of \"column: value\""));
    for (const cJSON *item = ok ? map->child : NULL; ok && item; item = item->next) {
        const char *text =
            cJSON_IsBool(item) ? (cJSON_IsTrue(item) ? "true" : "false") : json_string(item);
        ok = (!item->child || FAIL(error, "%s must have one plain value", item->string)) &&
             evidence_from_user(&sidecar->evidence, RANK_YAML, item->string, text ? text : "",
                                error);
        error->line = ok ? error->line : yaml_line(item);
    }
    cJSON_Delete(map);
    return ok;
}
