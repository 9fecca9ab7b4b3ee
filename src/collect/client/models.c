#include "collect/client/models.h"

#include "read/json.h"

enum { ANSWER_TIMEOUT_S = 15 };

static bool ask(struct models *models, const struct endpoint *endpoint, struct error *error) {
    struct text body = {0};
    long status = endpoint_get(endpoint, "models", ANSWER_TIMEOUT_S, &body, error);
    cJSON *answer = status == 200 ? cJSON_Parse(text_string(&body)) : NULL;
    const cJSON *list = json_get(answer, "data");
    *models = (struct models){.status = status,
                              .is_list = cJSON_IsArray(list),
                              .vocabulary = json_number(json_at(list, "0/meta/n_vocab"))};
    for (const cJSON *item = models->is_list ? list->child : NULL; item; item = item->next) {
        const char *name = json_string(json_get(item, "id"));
        if (name) {
            strings_add(&models->names, name);
        }
    }
    cJSON_Delete(answer);
    text_free(&body);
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
            endpoint_move_api(endpoint);
        }
    }
    endpoint->api_found |= models->is_list;
    return true;
}

void models_free(struct models *models) {
    strings_free(&models->names);
}
