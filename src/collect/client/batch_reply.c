#include "collect/client/batch_reply.h"

#include "read/json.h"
#include "read/json_parser.h"

#include <math.h>
#include <string.h>

static bool is_result(const struct api *api, const cJSON *item) {
    const cJSON *member = cJSON_IsObject(item) ? item->child : NULL;
    while (member && !text_in(member->string, api->result_keys)) {
        member = member->next;
    }
    return member != NULL;
}

bool batch_reply_read(const struct api *api, const struct text *body, size_t texts, double *tokens,
                      struct error *error) {
    struct special_keys keys = {0};
    special_keys_add(&keys, "embedding document", KEY_UNREAD); /* which are megabytes */
    struct input input;
    input_from_memory(&input, text_string(body), body->length);
    struct json_parser parser = {0};
    const cJSON *answer = json_parse(&parser, &input, &keys, false, &(struct error){0});
    const cJSON *list = cJSON_IsArray(answer) ? answer : json_at(answer, api->results);
    size_t results = 0;
    for (const cJSON *item = cJSON_IsArray(list) ? list->child : NULL; item; item = item->next) {
        results += is_result(api, item);
    }
    double count = json_number(json_at(answer, "usage/prompt_tokens|usage/total_tokens"));
    *tokens = count > 0 ? count : NAN;
    json_parser_free(&parser);
    input_close(&input);
    if (!results) {
        return FAIL(error,
                    "the reply is not in the shape of the %s API, which lists a \"%.*s\" for "
                    "each text",
                    api->name, (int)strcspn(api->result_keys, " "), api->result_keys);
    }
    return results == texts ||
           FAIL(error, "the reply has %zu results for %zu texts", results, texts);
}
