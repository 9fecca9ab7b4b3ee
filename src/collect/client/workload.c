#include "collect/client/workload.h"

#include "base/mem.h"
#include "collect/client/endpoint.h"
#include "collect/client/image.h"
#include "read/json.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum {
    REQUESTS_PER_SLOT = 3,
    /* A run's first requests all come at once. They mustn't be enough to break an SLO. */
    PROBE_REQUESTS_PER_SLOT = 10,
    FEWEST_REQUESTS = 10,
    SECONDS_OF_ARRIVALS = 60,
    MOST_RATE_WARMUPS = 32,
    MOST_MEGAPIXELS = 100, /* of one request, which is held in memory */
};

static const struct range range_of_turns = {1, 10000, true};
static const struct range range_of_repeats = {1, 1000, true};
static const struct range range_of_images = {0, 1000, true};
static const struct range range_of_batches = {1, 100000, true};
static const struct range range_of_clients = {1, 256, true};
static const struct range range_of_factors = {0.001, 1000000, false};
static const struct range range_of_shapes = {0.01, 1000000, false};
static const struct range range_of_offsets = {0, 1e10, false};
static const struct range range_of_percents = {0.001, 100, false};

const struct workload workload_defaults = {.endpoint = "chat",
                                           .image_size = "512x512",
                                           .batch_size = 1,
                                           .clients = 1,
                                           .isl = 512,
                                           .osl = 128,
                                           .prefix_groups = 1,
                                           .turns = 1,
                                           .trace_block_tokens = 512,
                                           .trace_to = INFINITY,
                                           .speed = 1,
                                           .burstiness = 1,
                                           .warmup = NAN,
                                           .timeout = 600,
                                           .max_load = 1024,
                                           .slo = {1000, 100, NAN, 0.9},
                                           .repeats = 1};

static bool check_extra_body(const char *value, struct error *error) {
    cJSON *body = cJSON_ParseWithOpts(value, NULL, true);
    bool ok =
        (cJSON_IsObject(body) ||
         FAIL(error, "the extra body must be a JSON object, like {\"temperature\": 1}")) &&
        ((!json_has(body, "messages") && !json_has(body, "prompt") && !json_has(body, "input") &&
          !json_has(body, "documents") && !json_has(body, "query")) ||
         FAIL(error, "the extra body can't hold the prompt; --prompts sends your own"));
    cJSON_Delete(body);
    return ok;
}

/* The message never quotes it, since it may be a key. */
static bool check_header(const char *value, struct error *error) {
    const char *at = value;
    while (isalnum((unsigned char)*at) || (*at && strchr("!#$%&'*+-.^_`|~", *at))) {
        at++;
    }
    return (at > value && *at == ':' && !strpbrk(at, "\r\n")) ||
           FAIL(error, "a header is one line of the form 'NAME: VALUE'");
}

static bool check_against(const char *value, struct error *error) {
    size_t name = strcspn(value, "=:/");
    return name && value[name] == '='
               ? endpoint_check_url(value + name + 1, error)
               : FAIL(error, "the second server is NAME=URL, like new=localhost:8001");
}

static bool check_image_size(const char *value, struct error *error) {
    return image_size_parse(value, &(struct image_size){0}) ||
           FAIL(error,
                "an image's size is WIDTHxHEIGHT, like 640x480, with sides of up to %d pixels",
                IMAGE_LONGEST_SIDE);
}

#define STREAMS .endpoints = "chat completions"
#define FIELD(name) .key = #name, .offset = offsetof(struct workload, name)
#define FIELD_AS(name, member) .key = (name), .offset = offsetof(struct workload, member)

/* A number has a range. A string may have choices or a check. */
static const struct setting {
    const char *key;
    size_t offset;
    enum setting_form form;
    const struct range *range;
    const char *choices; /* space-separated */
    bool (*check)(const char *value, struct error *error);
    const char *variant;
    const char *endpoints; /* the only ones that it has an effect on; NULL for all */
} settings[] = {
    {FIELD(url), .check = endpoint_check_url},
    {FIELD(model)},
    {FIELD(endpoint), .choices = API_NAMES},
    {FIELD(extra_body), .check = check_extra_body},
    {FIELD(isl), .range = &range_of_lengths},
    {FIELD(osl), .range = &range_of_lengths, STREAMS},
    {FIELD(stddev), .range = &range_of_counts, .variant = "stddev"},
    {FIELD(request_count), .range = &range_of_counts},
    {FIELD(warmup), .range = &range_of_counts},
    {FIELD(timeout), .range = &range_of_seconds},
    {FIELD(osl_stddev), .range = &range_of_counts, .variant = "osl_stddev", STREAMS},
    {FIELD(prompts)},
    {FIELD(prefix_tokens), .range = &range_of_counts, .variant = "prefix_length", STREAMS},
    {FIELD(prefix_groups), .range = &range_of_lengths, .variant = "prefix_groups"},
    {FIELD(turns), .range = &range_of_turns, .variant = "turns", STREAMS},
    {FIELD(trace), STREAMS},
    {FIELD(speed), .range = &range_of_factors, .variant = "speed"},
    {FIELD(trace_from), .range = &range_of_offsets, .variant = "trace_from"},
    {FIELD(trace_to), .range = &range_of_offsets, .variant = "trace_to"},
    {FIELD(trace_time_unit), .choices = "ms s"},
    {FIELD(trace_block_tokens), .range = &range_of_lengths, .variant = "block_tokens"},
    {FIELD(burstiness), .range = &range_of_shapes, .variant = "burstiness"},
    {FIELD(duration), .range = &range_of_seconds, .variant = "duration"},
    {FIELD_AS("header", headers), SETTING_LIST, .check = check_header},
    {FIELD_AS("replica", replicas), SETTING_LIST, .check = endpoint_check_url},
    {FIELD_AS("metrics_url", metrics_urls), SETTING_LIST, .check = endpoint_check_url},
    {FIELD(no_server_metrics), SETTING_SWITCH, .choices = "true false"},
    {FIELD(search), .choices = "concurrency rate"},
    {FIELD(max_load), .range = &range_of_factors},
    {FIELD_AS("slo_ttft_ms", slo.ttft_ms), .range = &range_of_offsets, STREAMS},
    {FIELD_AS("slo_tpot_ms", slo.tpot_ms), .range = &range_of_offsets, STREAMS},
    {FIELD_AS("slo_e2e_ms", slo.e2e_ms), .range = &range_of_offsets},
    {FIELD(against), .check = check_against},
    {FIELD(stable), .range = &range_of_percents},
    {FIELD(repeats), .range = &range_of_repeats},
    {FIELD(prompt_column)},
    {FIELD(batch_size), .range = &range_of_batches, .variant = "texts",
     .endpoints = "embeddings rerank"},
    {FIELD(images), .range = &range_of_images, .variant = "images", .endpoints = "chat"},
    {FIELD(image_size), .check = check_image_size},
    {FIELD(max_concurrency), .range = &range_of_concurrencies},
    {FIELD(clients), .range = &range_of_clients},
};

/* With `key`, `other` must be given too, or else mustn't. */
static const struct rule {
    const char *key;
    bool needs;
    const char *other;
} rules[] = {
    {"prefix_groups", true, "prefix_tokens"},
    {"image_size", true, "images"},
    {"speed", true, "trace"},
    {"trace_from", true, "trace"},
    {"trace_to", true, "trace"},
    {"trace_time_unit", true, "trace"},
    {"max_load", true, "search"},
    {"slo_ttft_ms", true, "search"},
    {"slo_tpot_ms", true, "search"},
    {"slo_e2e_ms", true, "search"},
    {"prompts", false, "trace"},
    {"prompts", false, "prefix_tokens"},
    {"prompts", false, "stddev"},
    {"trace", false, "prefix_tokens"},
    {"trace", false, "stddev"},
    {"trace", false, "osl_stddev"},
    {"duration", false, "request_count"},
    {"search", false, "against"},
    {"metrics_url", false, "no_server_metrics"},
};

void workload_free(struct workload *workload) {
    strings_free(&workload->replicas);
    strings_free(&workload->headers);
    strings_free(&workload->metrics_urls);
    strings_free(&workload->typed);
}

const char *workload_key(size_t index) {
    return index < COUNT(settings) ? settings[index].key : NULL;
}

enum setting_form workload_form(size_t index) {
    return settings[index].form;
}

char *workload_spell(const char *key, bool as_flag) {
    char *name = text_format("%s%s", as_flag ? "--" : "", key);
    for (char *underscore; as_flag && (underscore = strchr(name, '_'));) {
        *underscore = '-';
    }
    return name;
}

/* "a, b or c". The caller frees it. */
static char *spell_choices(const char *choices) {
    struct strings words = strings_split(choices, ' ');
    struct text list = {0};
    for (size_t i = 0; i < words.count; i++) {
        text_join(&list, i + 1 < words.count ? ", " : " or ", words.items[i]);
    }
    strings_free(&words);
    return text_take(&list);
}

static bool check_choice(const char *choices, const char *name, const char *value,
                         struct error *error) {
    struct strings words = strings_split(choices, ' ');
    char *list = spell_choices(choices);
    bool ok =
        strings_contain(&words, value) || FAIL(error, "%s is %s, not \"%s\"", name, list, value);
    free(list);
    strings_free(&words);
    return ok;
}

bool workload_set(struct workload *workload, size_t index, const char *name, const char *value,
                  struct error *error) {
    const struct setting *setting = &settings[index];
    void *field = (char *)workload + setting->offset;
    workload->given |= (uint64_t)1 << index;
    strings_adopt(&workload->typed, text_format("%s=%s", setting->key, value));
    if (setting->range) {
        return range_parse(setting->range, name, value, field, error);
    }
    if (setting->choices && !check_choice(setting->choices, name, value, error)) {
        return false;
    }
    if (setting->form == SETTING_SWITCH) {
        *(bool *)field = text_equal(value, "true");
    } else if (setting->form == SETTING_LIST) {
        strings_add(field, value);
    } else {
        *(const char **)field = value;
    }
    return setting->check ? setting->check(value, error)
                          : *value || FAIL(error, "%s is empty", name);
}

bool workload_has(const struct workload *workload, const char *key) {
    for (size_t i = 0; i < COUNT(settings); i++) {
        if (text_equal(settings[i].key, key)) {
            return workload->given >> i & 1;
        }
    }
    return false;
}

static bool check_endpoint(const struct workload *workload, bool as_flags, struct error *error) {
    for (size_t i = 0; i < COUNT(settings); i++) {
        const char *endpoints = settings[i].endpoints;
        if (workload->given >> i & 1 && endpoints && !text_in(workload->endpoint, endpoints)) {
            char *key = workload_spell(settings[i].key, as_flags);
            char *list = spell_choices(endpoints);
            error_set(error, 0, "%s needs %sendpoint %s", key, as_flags ? "--" : "the ", list);
            free(key);
            free(list);
            return false;
        }
    }
    return true;
}

static bool check_request_size(const struct workload *workload, struct error *error) {
    struct image_size size = {0};
    image_size_parse(workload->image_size, &size);
    return (workload->images * size.width * size.height <= MOST_MEGAPIXELS * 1e6 ||
            FAIL(error, "a request's images can have up to %d million pixels in all",
                 MOST_MEGAPIXELS)) &&
           (workload->batch_size * workload->isl <= range_of_lengths.most ||
            FAIL(error, "a request's texts can have up to %.0f tokens in all",
                 range_of_lengths.most));
}

bool workload_check(const struct workload *workload, bool as_flags, struct error *error) {
    if (!check_endpoint(workload, as_flags, error) || !check_request_size(workload, error)) {
        return false;
    }
    if (workload->prompt_column && !workload_file(workload)) {
        return FAIL(error, "%s",
                    as_flags ? "--prompt-column needs --prompts" : "prompt_column needs prompts");
    }
    for (const struct rule *rule = rules; rule < rules + COUNT(rules); rule++) {
        if (workload_has(workload, rule->key) &&
            workload_has(workload, rule->other) != rule->needs) {
            char *key = workload_spell(rule->key, as_flags);
            char *other = workload_spell(rule->other, as_flags);
            error_set(error, 0, "%s %s %s", key, rule->needs ? "needs" : "doesn't go with", other);
            free(key);
            free(other);
            return false;
        }
    }
    return workload->trace_to > workload->trace_from ||
           FAIL(error, "the trace's window ends before it begins");
}

const struct api *workload_api(const struct workload *workload) {
    return api_named(workload->endpoint);
}

const char *workload_file(const struct workload *workload) {
    return workload->trace ? workload->trace : workload->prompts;
}

static double number_of(const struct workload *workload, const struct setting *setting) {
    double number;
    memcpy(&number, (const char *)workload + setting->offset, sizeof number);
    return number;
}

void workload_each_variant(const struct workload *workload,
                           void (*take)(void *context, const char *key, double value),
                           void *context) {
    for (const struct setting *setting = settings; setting < settings + COUNT(settings);
         setting++) {
        if (setting->variant &&
            number_of(workload, setting) != number_of(&workload_defaults, setting)) {
            take(context, setting->variant, number_of(workload, setting));
        }
    }
}

static double usual_requests(const struct workload *workload, struct level level) {
    if (!workload->search) {
        double slots = level.concurrency * fmax(REQUESTS_PER_SLOT, workload->turns);
        return fmax(slots + ceil(level.rate * SECONDS_OF_ARRIVALS), FEWEST_REQUESTS);
    }
    double slots = level.concurrency * fmax(PROBE_REQUESTS_PER_SLOT, workload->turns);
    return fmax(slots + ceil(level.rate * slo_seconds_to_show(&workload->slo, workload->osl)),
                slo_requests_to_show(&workload->slo));
}

size_t workload_requests(const struct workload *workload, struct level level) {
    if (workload->request_count > 0) {
        return (size_t)workload->request_count;
    }
    if (workload->duration > 0 && level.rate > 0) {
        return (size_t)ceil(level.rate * workload->duration);
    }
    bool unbounded = workload->duration > 0 || level.concurrency + level.rate == 0;
    return unbounded ? SIZE_MAX : (size_t)usual_requests(workload, level);
}

size_t workload_warmups(const struct workload *workload, struct level level) {
    if (!isnan(workload->warmup)) {
        return (size_t)workload->warmup;
    }
    double connections = fmax(level.concurrency + fmin(ceil(level.rate), MOST_RATE_WARMUPS), 1);
    return (size_t)fmin(connections, (double)workload_requests(workload, level));
}
