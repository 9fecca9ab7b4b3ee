/* environment.json, which describes the machine. */
#include "base/pattern.h"
#include "base/redact.h"
#include "importers/kit/importer.h"
#include "labels/layout.h"

/* Of environment variables, only the numbers and plain words that tune a GPU stack are kept. */
static bool is_harmless_variable(const cJSON *item) {
    static struct pattern name = {
        .source =
            "^(CUDA|CUDNN|NCCL|HIP|ROCR|HSA|OMP|MKL|TORCH|PYTORCH|TRITON|VLLM|SGLANG|SGL|GGML)_"};
    static struct pattern value = {.source = "^([0-9.,]*|[A-Za-z_]{1,16})$"};
    return item->string && pattern_find(&name, item->string, NULL) && !item->child &&
           (!cJSON_IsString(item) || pattern_find(&value, item->valuestring, NULL));
}

static bool is_command_line(const cJSON *item) {
    static struct pattern option = {.source =
                                        "(^|\\s)--?[A-Za-z][\\w-]*(\\s|=|$)|^[A-Z][A-Z0-9_]*=[^=]"};
    for (const cJSON *word = cJSON_IsArray(item) ? item->child : NULL; word; word = word->next) {
        if (cJSON_IsString(word) && is_command_line(word)) {
            return true;
        }
    }
    return cJSON_IsString(item) && pattern_find(&option, item->valuestring, NULL);
}

static bool is_kept(const cJSON *item, bool among_variables) {
    static struct pattern variable = {.source = "^[A-Z][A-Z0-9]*_[A-Z0-9_]+$"};
    const char *key = item->string ? item->string : "";
    return !redact_is_private(key) && !is_command_line(item) &&
           (!(among_variables || pattern_find(&variable, key, NULL)) || is_harmless_variable(item));
}

static void drop_secrets(cJSON *node) {
    static struct pattern variables = {.source =
                                           "(?i)(^|[-_ ])env(s|iron(ment)?)?([-_ ]?var\\w*)?$"};
    bool among_variables = node->string && pattern_find(&variables, node->string, NULL);
    for (cJSON *item = node->child, *next; item; item = next) {
        next = item->next;
        bool kept = is_kept(item, among_variables);
        if (kept && cJSON_IsString(item)) {
            char *safe = redact_text(item->string ? item->string : "", item->valuestring);
            free(item->valuestring);
            item->valuestring = safe;
            kept = safe != NULL;
        }
        if (kept) {
            drop_secrets(item);
        } else {
            cJSON_Delete(cJSON_DetachItemViaPointer(node, item));
        }
    }
}

static bool read_environment(const char *path, struct sidecar *sidecar, struct error *error) {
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

static const char *profile_of(const char *folder_name) {
    return text_starts_with(folder_name, "out-") ? folder_name + strlen("out-") : NULL;
}

/* out-<profile>/environment.json lies beside runs/, or inside a results/ that stands for runs/. */
static void find(struct sidecar_search *search) {
    enum { PROFILE = 2, ROOT = 3 };
    const char *profile = search->name_at(search, PROFILE);
    if (search->use(search, 0, "environment.json", read_environment) ||
        !layout_is_root(search->name_at(search, ROOT), profile)) {
        return;
    }
    char *path = text_format("out-%s/environment.json", profile);
    if (!search->use(search, ROOT + 1, path, read_environment)) {
        search->use(search, ROOT, path, read_environment);
    }
    free(path);
}

const struct importer environment_importer = {
    .sidecars =
        (const struct sidecar_kind[]){
            {"environment.json", SCOPE_MACHINE, read_environment, find, profile_of}, {0}},
};
