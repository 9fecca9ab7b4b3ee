#include "collect/client/engine.h"

#include "base/mem.h"
#include "base/pattern.h"
#include "read/json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct kind {
    const char *name;
    const char *owner;    /* its `owned_by` in the list of models; NULL if that tells nothing */
    const char *pages[2]; /* the first of these that answers has its version */
    const char *version;  /* where in that page */
    const char *context;  /* likewise, for one whose list may lack it */
    const char *loaded;   /* a page that lists the loaded models, which it must have */
    enum cache_guard guard;
    const char *heeds_since; /* NULL if no version acts on the guard */
} kinds[] = {
    {"vllm", "vllm", {"/version"}, "version", .guard = CACHE_SALT, .heeds_since = "0.11"},
    {"sglang",
     "sglang",
     {"/server_info", "/get_server_info"},
     "version",
     .guard = CACHE_SALT,
     .heeds_since = "0.5.4"},
    {"llama.cpp",
     "llamacpp",
     {"/props"},
     "build_info",
     "default_generation_settings/n_ctx",
     .guard = CACHE_SWITCH,
     .heeds_since = ""},
    {"ollama", NULL, {"/api/version"}, "version", .loaded = "/api/ps", .guard = CACHE_UNGUARDED},
};

static cJSON *get(const struct endpoint *endpoint, const char *path) {
    return path ? endpoint_get_json(endpoint, path, &(long){0}, &(struct error){0}) : NULL;
}

static void take_context(struct engine *engine, const cJSON *tokens) {
    if (isnan(engine->context) && json_number(tokens) > 0) {
        engine->context = json_number(tokens);
    }
}

/* Leaves the engine alone if the server turns out to be of another kind. */
static void ask_as(struct engine *engine, const struct kind *kind, const struct endpoint *endpoint,
                   const char *model) {
    static struct pattern plain = {.source = "^[\\w.+-]{1,47}\\z"};
    cJSON *page = get(endpoint, kind->pages[0]);
    page = page ? page : get(endpoint, kind->pages[1]);
    const char *version = json_string(json_at(page, kind->version));
    cJSON *loaded = version ? get(endpoint, kind->loaded) : NULL;
    if (kind->owner || json_has(loaded, "models")) {
        engine->name = kind->name;
        snprintf(engine->version, sizeof engine->version, "%s",
                 version && pattern_find(&plain, version, NULL) ? version : "");
        take_context(engine, kind->context ? json_at(page, kind->context) : NULL);
        take_context(engine, json_get(model_among(json_get(loaded, "models"), "name", model),
                                      "context_length"));
        engine->guard = kind->guard;
        engine->heeds_guard =
            kind->heeds_since && strverscmp(engine->version, kind->heeds_since) >= 0;
    }
    cJSON_Delete(loaded);
    cJSON_Delete(page);
}

struct engine engine_ask(const struct endpoint *endpoint, const struct models *models,
                         const char *model) {
    /* An unknown server may be a router in front of one that knows the salt. */
    struct engine engine = {.context = NAN, .guard = CACHE_SALT};
    take_context(&engine,
                 json_at(models_find(models, model), "max_model_len|meta/n_ctx|context_length"));
    const char *owner = json_string(json_at(models->answer, "data/0/owned_by"));
    for (size_t i = 0; i < COUNT(kinds) && !engine.name; i++) {
        if (!kinds[i].owner || text_equal(owner, kinds[i].owner)) {
            ask_as(&engine, &kinds[i], endpoint, model);
        }
    }
    return engine;
}

void engine_add_labels(const struct engine *engine, cJSON *record) {
    if (engine->name) {
        cJSON_AddStringToObject(record, "framework", engine->name);
    }
    if (*engine->version) {
        cJSON_AddStringToObject(record, "framework_version", engine->version);
    }
}
