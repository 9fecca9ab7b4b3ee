/* An srt-slurm job's folder: its own file, which is named for the job, and its recipe. The results
 * lie below its logs/. */
#include "importers/kit/importer.h"
#include "importers/srt/recipe.h"

/* The job file has a recipe's shape. Its model is an alias, and some versions leave out the GPUs of
 * a worker, which then only the recipe knows; so those two rank below the recipe. */
static bool read_job(const char *path, struct sidecar *sidecar, struct error *error) {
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

static bool read_recipe(const char *path, struct sidecar *sidecar, struct error *error) {
    (void)error; /* the results are good without their recipe */
    struct error why = {0};
    cJSON *recipe = srt_recipe_load(path, NULL, &why);
    if (recipe) {
        srt_recipe_evidence(recipe, &sidecar->evidence);
        srt_recipe_settings(recipe, &sidecar->settings);
    } else {
        strings_adopt(&sidecar->notes, text_format("was not used: %s", why.message));
    }
    cJSON_Delete(recipe);
    return true;
}

/* The resolved config_<variant>.yaml, if there is just one; else the recipe as it was submitted. */
static void find_recipe(struct sidecar_search *search, int level) {
    struct strings names = search->list(search, level);
    const char *resolved = NULL;
    size_t count = 0;
    for (size_t i = 0; i < names.count; i++) {
        if (text_starts_with(names.items[i], "config_") &&
            text_ends_with(names.items[i], ".yaml")) {
            resolved = names.items[i];
            count++;
        }
    }
    if (!search->use(search, level, count == 1 ? resolved : "config.yaml", read_recipe)) {
        search->use(search, level, "recipe.lock.yaml", read_recipe);
    }
    strings_free(&names);
}

static void find(struct sidecar_search *search) {
    for (int level = 1; level <= SIDECAR_LEVELS_ABOVE; level++) {
        const char *name = search->name_at(search, level);
        size_t digits = strspn(name, "0123456789");
        bool has_logs = text_equal(search->name_at(search, level - 1), "logs");
        if (digits || has_logs) {
            char *own = text_format("%.*s.json", (int)(digits ? digits : strlen(name)), name);
            bool found = search->use(search, level, own, read_job);
            free(own);
            if (found || (has_logs &&
                          (digits || text_starts_with(search->name_at(search, 0), "sa-bench")))) {
                find_recipe(search, level);
                return;
            }
        }
    }
}

const struct importer srt_job_importer = {
    .sidecars = (const struct sidecar_kind[]){{NULL, SCOPE_JOB, read_job, find, NULL}, {0}},
    .by_products =
        (const struct by_product[]){{"resources", "job_id|backend_type",
                                     "an srt-slurm job file, which is read with its results"},
                                    {"benchmark_type", "runs/0/throughput_toks",
                                     "srt-slurm's JSON rollup, which restates its results"},
                                    {0}},
};
