#include "collect/client/body.h"

#include "base/mem.h"
#include "read/json.h"

#include <string.h>

/* Not every server knows these. The first two hold a reply to its length, and are no part of
 * OpenAI's API; its reasoning models refuse the next two. */
static const struct {
    const char *name;
    const char *newer_name; /* in the chat API */
} optional[] = {
    {"min_tokens", NULL},  {"ignore_eos", NULL},     {"max_tokens", "max_completion_tokens"},
    {"temperature", NULL}, {"stream_options", NULL},
};

/* A null takes the member out. */
static void apply(cJSON *object, const cJSON *members) {
    const cJSON *member;
    cJSON_ArrayForEach (member, members) {
        if (cJSON_IsNull(member)) {
            cJSON_DeleteItemFromObjectCaseSensitive(object, member->string);
        } else {
            json_put(object, member->string, cJSON_Duplicate(member, true));
        }
    }
}

static const char *guard_member(const struct dialect *dialect) {
    return dialect->guard == CACHE_SALT ? "cache_salt" : "cache_prompt";
}

bool body_guards_cache(const struct dialect *dialect) {
    return dialect->guard && !json_has(dialect->extra, guard_member(dialect));
}

static void add_guard(cJSON *object, const struct dialect *dialect, struct terms terms) {
    char *salt = text_format("%016llx", (unsigned long long)terms.cache_salt);
    json_put(object, guard_member(dialect),
             dialect->guard == CACHE_SALT ? cJSON_CreateString(salt)
                                          : cJSON_CreateBool(terms.shares));
    free(salt);
}

void body_open(struct text *body, const struct dialect *dialect, struct terms terms) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "model", dialect->model);
    if (api_streams(dialect->api)) {
        cJSON_AddNumberToObject(object, "max_tokens", terms.output_tokens);
        cJSON_AddNumberToObject(object, "min_tokens", terms.output_tokens);
        cJSON_AddTrueToObject(object, "ignore_eos");
        cJSON_AddNumberToObject(object, "temperature", 0);
        cJSON_AddTrueToObject(cJSON_AddObjectToObject(object, "stream_options"), "include_usage");
        apply(object, terms.members);
    }
    if (dialect->guard) {
        add_guard(object, dialect, terms);
    }
    for (size_t i = 0; i < COUNT(optional); i++) {
        if (dialect->refused >> i & 1) {
            cJSON_DeleteItemFromObjectCaseSensitive(object, optional[i].name);
            if (optional[i].newer_name) {
                cJSON_AddNumberToObject(object, optional[i].newer_name, terms.output_tokens);
            }
        }
    }
    apply(object, dialect->extra);
    if (api_streams(dialect->api)) {
        json_put(object, "stream", cJSON_CreateTrue());
    }
    text_truncate(body, 0);
    json_write(body, object, 0);
    text_truncate(body, body->length - 1);
    cJSON_Delete(object);
}

unsigned body_members_named(const char *message) {
    unsigned named = 0;
    for (size_t i = 0; i < COUNT(optional); i++) {
        named |= (strstr(message, optional[i].name) ? 1U : 0U) << i;
    }
    return named;
}

bool body_give_up_member(struct dialect *dialect, unsigned named) {
    for (size_t i = 0; api_streams(dialect->api) && i < COUNT(optional); i++) {
        if ((named & ~dialect->refused) >> i & 1 && !json_has(dialect->extra, optional[i].name) &&
            (dialect->api == &api_chat || !optional[i].newer_name)) {
            dialect->refused |= 1U << i;
            return true;
        }
    }
    bool was_guarded = body_guards_cache(dialect);
    dialect->guard = CACHE_UNGUARDED;
    return was_guarded;
}

char *body_left_out(const struct dialect *dialect, const char *separator) {
    struct text names = {0};
    text_add(&names, "");
    for (size_t i = 0; i < COUNT(optional); i++) {
        if (dialect->refused >> i & 1 && !optional[i].newer_name) {
            text_join(&names, separator, optional[i].name);
        }
    }
    return text_take(&names);
}
