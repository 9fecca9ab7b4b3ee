#include "collect/client/models.h"

#include "base/mem.h"
#include "read/json.h"

static bool ask(struct models *models, const struct endpoint *endpoint, struct error *error) {
    long status;
    cJSON *answer = endpoint_get_json(endpoint, "models", &status, error);
    const cJSON *list = json_get(answer, "data");
    *models = (struct models){.status = status,
                              .is_list = cJSON_IsArray(list),
                              .first = json_string(json_at(list, "0/id")),
                              .answer = answer};
    return status != 0;
}

bool models_ask(struct models *models, struct endpoint *endpoint, struct error *error) {
    if (!ask(models, endpoint, error)) {
        return false;
    }
    if (models->status == 404 && endpoint_move_api(endpoint)) {
        struct models there;
        struct error ignored = {0};
        if (ask(&there, endpoint, &ignored) && there.is_list) {
            *models = there;
        } else {
            models_free(&there);
            endpoint_move_api(endpoint);
        }
    }
    endpoint->api_found |= models->is_list;
    return true;
}

void models_free(struct models *models) {
    cJSON_Delete(models->answer);
    *models = (struct models){0};
}

char *model_plain_name(const char *name) {
    static const char tag[] = ":latest";
    return mem_strndup(name, strlen(name) - (text_ends_with(name, tag) ? strlen(tag) : 0));
}

const cJSON *model_among(const cJSON *list, const char *key, const char *name) {
    char *wanted = model_plain_name(name);
    const cJSON *found = NULL;
    for (const cJSON *item = cJSON_IsArray(list) ? list->child : NULL; item && !found;
         item = item->next) {
        const char *listed = json_string(json_get(item, key));
        char *plain = listed ? model_plain_name(listed) : NULL;
        found = text_equal(plain, wanted) ? item : NULL;
        free(plain);
    }
    free(wanted);
    return found;
}

const cJSON *models_find(const struct models *models, const char *name) {
    return model_among(json_get(models->answer, "data"), "id", name);
}
