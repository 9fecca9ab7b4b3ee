/* environment.json, which describes the machine. */
#include "base/redact.h"
#include "importers/kit/importer.h"
#include "labels/layout.h"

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
