/* Reads a plan from YAML. Each map has a table of its keys, and every mistake has a line. */
#include "collect/sweep/plan.h"

#include "base/mem.h"
#include "base/suggest.h"
#include "collect/client/endpoint.h"
#include "collect/sweep/placeholders.h"
#include "read/json.h"
#include "read/yaml.h"

#include <string.h>

/* A list of these ends with {0}. */
struct key {
    const char *name;
    bool (*read)(const cJSON *node, void *field, const struct key *key, struct error *error);
    size_t offset; /* of the field; 0 also serves a reader that wants the whole struct */
    const struct range *range;
};

static const struct range range_of_temperatures = {1, 150, false};
static const struct range range_of_shards = {1, 1000, true};

/* Gives a failure the node's line, unless it has a nearer one. */
static bool at_line(const cJSON *node, bool ok, struct error *error) {
    if (!ok && !error->line) {
        error->line = yaml_line(node);
    }
    return ok;
}

/* The text of a single value; NULL, with an error, for anything else. */
static const char *scalar(const cJSON *node, const char *name, struct error *error) {
    if (cJSON_IsString(node)) {
        return node->valuestring;
    }
    if (cJSON_IsBool(node)) {
        return cJSON_IsTrue(node) ? "true" : "false";
    }
    const char *problem = cJSON_IsNull(node)    ? "lacks a value"
                          : cJSON_IsArray(node) ? "has a list where one value belongs"
                                                : "has a map where one value belongs; put quotes "
                                                  "around anything with braces, as in \"{port}\"";
    error_set(error, yaml_line(node), "%s %s", name, problem);
    return NULL;
}

static bool check_map(const cJSON *node, const char *name, struct error *error) {
    return cJSON_IsObject(node) || cJSON_IsNull(node) ||
           FAIL_AT(error, yaml_line(node), "%s takes a map of keys to values", name);
}

static bool refuse_key(const cJSON *member, const char *where, const struct strings *known,
                       struct error *error) {
    struct suggestion suggestion = {.typed = member->string};
    struct text list = {0};
    for (size_t i = 0; i < known->count; i++) {
        suggest_offer(&suggestion, known->items[i]);
        text_join(&list, ", ", known->items[i]);
    }
    error_set(error, yaml_line(member), "unknown key \"%s\" in %s%s%s", member->string, where,
              suggestion.best ? suggest_phrase(&suggestion, "") : "; it takes ",
              suggestion.best ? "" : text_string(&list));
    text_free(&list);
    return false;
}

static bool read_map(const cJSON *map, const char *name, const struct key *keys, void *target,
                     struct error *error) {
    bool ok = check_map(map, name, error);
    for (const cJSON *member = map->child; ok && member; member = member->next) {
        struct strings known = {0};
        const struct key *key = keys;
        for (; key->name && !text_equal(key->name, member->string); key++) {
            strings_add(&known, key->name);
        }
        ok = key->name ? at_line(member,
                                 key->read(member, (char *)target + key->offset, key, error), error)
                       : refuse_key(member, name, &known, error);
        strings_free(&known);
    }
    return ok;
}

static bool read_text(const cJSON *node, void *field, const struct key *key, struct error *error) {
    const char *value = scalar(node, key->name, error);
    *(const char **)field = value;
    return value && (*value || FAIL(error, "%s is empty", key->name));
}

static bool read_name(const cJSON *node, void *field, const struct key *key, struct error *error) {
    return read_text(node, field, key, error) &&
           sweep_plan_check_name(key->name, *(const char **)field, error);
}

static bool read_url(const cJSON *node, void *field, const struct key *key, struct error *error) {
    return read_text(node, field, key, error) && endpoint_check_url(*(const char **)field, error);
}

static bool read_route(const cJSON *node, void *field, const struct key *key, struct error *error) {
    return read_text(node, field, key, error) &&
           (**(const char **)field == '/' || FAIL(error, "%s must start with /", key->name));
}

static bool read_number(const cJSON *node, void *field, const struct key *key,
                        struct error *error) {
    const char *value = scalar(node, key->name, error);
    return value && range_parse(key->range, key->name, value, field, error);
}

/* A list, or one value that stands for a list of it. */
static bool read_words(const cJSON *node, void *field, const struct key *key, struct error *error) {
    bool is_list = cJSON_IsArray(node);
    for (const cJSON *item = is_list ? node->child : node; item;
         item = is_list ? item->next : NULL) {
        const char *word = scalar(item, key->name, error);
        if (!word) {
            return false;
        }
        strings_add(field, word);
    }
    return ((struct strings *)field)->count || FAIL(error, "%s is an empty list", key->name);
}

static bool read_numbers(const cJSON *node, void *field, const struct key *key,
                         struct error *error) {
    struct strings words = {0};
    bool ok = read_words(node, &words, key, error);
    for (size_t i = 0; ok && i < words.count; i++) {
        ok = at_line(cJSON_GetArrayItem(node, (int)i),
                     number_list_parse(field, key->range, key->name, words.items[i], error), error);
    }
    strings_free(&words);
    return ok;
}

static bool read_command(const cJSON *node, void *field, const struct key *key,
                         struct error *error) {
    struct plan_command *command = field;
    command->line = yaml_line(node);
    if (!cJSON_IsArray(node)) {
        return FAIL(error,
                    "%s takes a list of words, like [program, --port, \"{port}\"], since it "
                    "runs without a shell",
                    key->name);
    }
    enum placeholder known = text_equal(key->name, "server") ? PLACEHOLDER_X : PLACEHOLDER_COUNT;
    bool ok = read_words(node, &command->words, key, error);
    for (size_t i = 0; ok && i < command->words.count; i++) {
        ok = at_line(cJSON_GetArrayItem(node, (int)i),
                     placeholders_check(command->words.items[i], known, error), error);
    }
    return ok;
}

static bool read_env(const cJSON *node, void *field, const struct key *key, struct error *error) {
    bool ok = check_map(node, key->name, error);
    for (const cJSON *member = node->child; ok && member; member = member->next) {
        const char *value = scalar(member, member->string, error);
        ok = value &&
             ((*member->string && !strchr(member->string, '=')) ||
              FAIL_AT(error, yaml_line(member), "\"%s\" can't name a variable", member->string));
        if (ok) {
            strings_adopt(field, text_format("%s=%s", member->string, value));
        }
    }
    return ok;
}

static bool read_urls(const cJSON *node, void *field, const struct key *key, struct error *error) {
    const struct strings *urls = field;
    bool ok = read_words(node, field, key, error);
    for (size_t i = 0; ok && i < urls->count; i++) {
        ok = endpoint_check_url(urls->items[i], error);
    }
    return ok;
}

/* A setting that may be repeated takes a list too, and the headers also a map. */
static bool read_setting(const cJSON *member, struct workload *workload, size_t index,
                         struct error *error) {
    const char *name = workload_key(index);
    bool is_map = cJSON_IsObject(member) && text_equal(name, "header");
    bool has_several = is_map || (cJSON_IsArray(member) && workload_form(index) == SETTING_LIST);
    bool ok = true;
    for (const cJSON *item = has_several ? member->child : member; ok && item;
         item = has_several ? item->next : NULL) {
        const char *value = scalar(item, name, error);
        char *header = value && is_map ? text_format("%s: %s", item->string, value) : NULL;
        ok = value &&
             at_line(item, workload_set(workload, index, name, header ? header : value, error),
                     error);
        free(header);
    }
    return ok;
}

static bool read_http(const cJSON *node, void *field, const struct key *key, struct error *error) {
    struct plan_sweep *sweep = field;
    sweep->built_in = true;
    bool ok = check_map(node, key->name, error);
    for (const cJSON *member = node->child; ok && member; member = member->next) {
        struct strings known = {0};
        const char *name;
        while ((name = workload_key(known.count)) && !text_equal(name, member->string)) {
            strings_add(&known, name);
        }
        ok = name ? read_setting(member, &sweep->workload, known.count, error)
                  : refuse_key(member, key->name, &known, error);
        strings_free(&known);
    }
    return ok;
}

static const struct key config_keys[] = {
    {"server", read_command, offsetof(struct plan_config, server), NULL},
    {"env", read_env, offsetof(struct plan_config, env), NULL},
    {"url", read_url, offsetof(struct plan_config, url), NULL},
    {"health", read_route, offsetof(struct plan_config, health), NULL},
    {"start_timeout", read_number, offsetof(struct plan_config, start_timeout), &range_of_seconds},
    {"replica", read_urls, offsetof(struct plan_config, replicas), NULL},
    {"metrics_url", read_urls, offsetof(struct plan_config, metrics_urls), NULL},
    {0},
};

static const struct key sweep_keys[] = {
    {"concurrency", read_numbers, offsetof(struct plan_sweep, concurrencies),
     &range_of_concurrencies},
    {"rate", read_numbers, offsetof(struct plan_sweep, rates), &range_of_rates},
    {"configs", read_words, offsetof(struct plan_sweep, configs), NULL},
    {"http", read_http, 0, NULL},
    {"client", read_command, offsetof(struct plan_sweep, client), NULL},
    {0},
};

static bool uses_address(const struct strings *words) {
    return placeholders_hold(words, PLACEHOLDER_PORT) || placeholders_hold(words, PLACEHOLDER_URL);
}

static bool read_config(const cJSON *node, struct sweep_plan *plan, struct error *error) {
    struct plan_config *config = sweep_plan_add_config(plan, node->string);
    config->line = yaml_line(node);
    return sweep_plan_check_name("config", config->name, error) &&
           read_map(node, "a config", config_keys, config, error) &&
           (!config->server.words.count || config->url || uses_address(&config->server.words) ||
            uses_address(&config->env) ||
            FAIL_AT(error, config->server.line,
                    "nothing says where this server listens; pass it \"{port}\", or add url:"));
}

static bool read_sweep(const cJSON *node, struct sweep_plan *plan, struct error *error) {
    struct plan_sweep *sweep = sweep_plan_add_sweep(plan, node->string);
    sweep->line = yaml_line(node);
    if (!sweep_plan_check_name("sweep", sweep->name, error) ||
        !read_map(node, "a sweep", sweep_keys, sweep, error)) {
        return false;
    }
    int kinds = (sweep->concurrencies.count > 0) + (sweep->rates.count > 0);
    if (kinds > 1 || !(kinds || sweep->workload.search || sweep->workload.trace)) {
        return FAIL(error, "sweep %s needs exactly one of concurrency: and rate:", sweep->name);
    }
    if (sweep->built_in == (sweep->client.words.count > 0)) {
        return FAIL(error, "sweep %s needs exactly one of http: and client:", sweep->name);
    }
    if (!sweep->built_in && !placeholders_hold(&sweep->client.words, PLACEHOLDER_OUT)) {
        return FAIL_AT(error, sweep->client.line, "the client must write its result to \"{out}\"");
    }
    if (sweep->built_in) {
        return sweep_plan_check_workload(sweep, false, error);
    }
    return sweep->concurrencies.count + sweep->rates.count == 1 ||
           placeholders_hold(&sweep->client.words, PLACEHOLDER_X) ||
           FAIL_AT(error, sweep->client.line,
                   "the client isn't passed \"{x}\", so every load would be the same run");
}

static bool read_named(const cJSON *node, void *field, const struct key *key, struct error *error) {
    bool ok = check_map(node, key->name, error);
    for (const cJSON *member = node->child; ok && member; member = member->next) {
        ok = at_line(
            member,
            (text_equal(key->name, "configs") ? read_config : read_sweep)(member, field, error),
            error);
    }
    return ok;
}

static bool read_slurm(const cJSON *node, void *field, const struct key *key, struct error *error) {
    static const struct key keys[] = {
        {"shards", read_number, offsetof(struct sweep_plan, slurm_shards), &range_of_shards},
        {"options", read_words, offsetof(struct sweep_plan, slurm_options), NULL},
        {0},
    };
    return read_map(node, key->name, keys, field, error);
}

static const struct key plan_keys[] = {
    {"profile", read_name, offsetof(struct sweep_plan, profile), NULL},
    {"out", read_text, offsetof(struct sweep_plan, out), NULL},
    {"seeds", read_numbers, offsetof(struct sweep_plan, seeds), &range_of_counts},
    {"cool_to_c", read_number, offsetof(struct sweep_plan, cool_to_c), &range_of_temperatures},
    {"cool_timeout", read_number, offsetof(struct sweep_plan, cool_timeout), &range_of_seconds},
    {"configs", read_named, 0, NULL},
    {"sweeps", read_named, 0, NULL},
    {"slurm", read_slurm, 0, NULL},
    {0},
};

static bool check_config_name(const struct sweep_plan *plan, const struct plan_sweep *sweep,
                              const char *name, struct error *error) {
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < plan->configs.count; i++) {
        if (text_equal(plan->configs.items[i].name, name)) {
            return true;
        }
        suggest_offer(&suggestion, plan->configs.items[i].name);
    }
    const cJSON *node = json_get(json_get(plan->document, "sweeps"), sweep->name);
    return FAIL_AT(error, yaml_line(json_get(node, "configs")), "there is no config \"%s\"%s", name,
                   suggest_phrase(&suggestion, ""));
}

static bool check_pair(const struct plan_sweep *sweep, const struct plan_config *config,
                       struct error *error) {
    bool has_address = config->server.words.count || config->url;
    if (has_address && sweep->workload.url) {
        return FAIL_AT(error, sweep->line,
                       "sweep %s has a url, but config %s has a server of its own", sweep->name,
                       config->name);
    }
    return has_address || sweep->workload.url ||
           !(sweep->built_in || uses_address(&sweep->client.words)) ||
           FAIL_AT(error, sweep->line,
                   "sweep %s has nowhere to send requests; give config %s a server: or a url:",
                   sweep->name, config->name);
}

static bool check_sweep(const struct sweep_plan *plan, const struct plan_sweep *sweep,
                        struct error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < sweep->configs.count; i++) {
        ok = check_config_name(plan, sweep, sweep->configs.items[i], error);
    }
    size_t pairs = 0;
    for (size_t i = 0; ok && i < plan->configs.count; i++) {
        const struct plan_config *config = &plan->configs.items[i];
        pairs += sweep_plan_pairs(sweep, config);
        ok = !sweep_plan_pairs(sweep, config) || check_pair(sweep, config, error);
    }
    const struct workload *workload = &sweep->workload;
    return ok &&
           (pairs < 2 || workload->url ||
            !(workload->replicas.count + workload->metrics_urls.count) ||
            FAIL_AT(error, sweep->line,
                    "sweep %s has several configs, so replica: and metrics_url: belong in those",
                    sweep->name));
}

bool sweep_plan_load(struct sweep_plan *plan, const char *path, struct error *error) {
    sweep_plan_init(plan);
    plan->path = path;
    plan->document = yaml_load(path, error);
    bool ok = plan->document && read_map(plan->document, "a plan", plan_keys, plan, error) &&
              (plan->sweeps.count || FAIL(error, "the plan has no sweeps:"));
    if (!plan->configs.count) {
        sweep_plan_add_config(plan, "default");
    }
    for (size_t i = 0; ok && i < plan->sweeps.count; i++) {
        ok = check_sweep(plan, &plan->sweeps.items[i], error);
    }
    ok = ok && sweep_plan_complete(plan, error);
    if (!ok) {
        error_locate(error, path);
    }
    return ok;
}
