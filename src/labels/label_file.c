#include "labels/label_file.h"

#include "read/json.h"
#include "read/yaml.h"

bool label_file_read(const char *path, struct sidecar *sidecar, struct error *error) {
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
