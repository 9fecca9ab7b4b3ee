#include "collect/client/workload.h"

#include "base/mem.h"
#include "collect/client/endpoint.h"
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
};

static const struct range range_of_turns = {1, 10000, true};
static const struct range range_of_repeats = {1, 1000, true};
static const struct range range_of_factors = {0.001, 1000000, false};
static const struct range range_of_shapes = {0.01, 1000000, false};
static const struct range range_of_offsets = {0, 1e10, false};
static const struct range range_of_percents = {0.001, 100, false};

const struct workload workload_defaults = {.endpoint = "chat",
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
    bool ok = (cJSON_IsObject(body) ||
               FAIL(error, "the extra body must be a JSON object, like {\"temperature\": 1}")) &&
              (!(json_has(body, "messages") || json_has(body, "prompt")) ||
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

#define FIELD(name) .key = #name, .offset = offsetof(struct workload, name)
#define FIELD_AS(name, member) .key = (name), .offset = offsetof(struct workload, member)

/* A number has a range. A string may have choices or a check. */
static const struct setting {
    const char *key;
    size_t offset;
    enum setting_form form;
    const struct range *range;
    const char *choices[2];
    bool (*check)(const char *value, struct error *error);
    const char *variant;
} settings[] = {
    {FIELD(url), .check = endpoint_check_url},
    {FIELD(model)},
    {FIELD(endpoint), .choices = {"chat", "completions"}},
    {FIELD(extra_body), .check = check_extra_body},
    {FIELD(isl), .range = &range_of_lengths},
    {FIELD(osl), .range = &range_of_lengths},
    {FIELD(stddev), .range = &range_of_counts, .variant = "stddev"},
    {FIELD(request_count), .range = &range_of_counts},
    {FIELD(warmup), .range = &range_of_counts},
    {FIELD(timeout), .range = &range_of_seconds},
    {FIELD(osl_stddev), .range = &range_of_counts, .variant = "osl_stddev"},
    {FIELD(prompts)},
    {FIELD(prefix_tokens), .range = &range_of_counts, .variant = "prefix_length"},
    {FIELD(prefix_groups), .range = &range_of_lengths, .variant = "prefix_groups"},
    {FIELD(turns), .range = &range_of_turns, .variant = "turns"},
    {FIELD(trace)},
    {FIELD(speed), .range = &range_of_factors, .variant = "speed"},
    {FIELD(trace_from), .range = &range_of_offsets, .variant = "trace_from"},
    {FIELD(trace_to), .range = &range_of_offsets, .variant = "trace_to"},
    {FIELD(trace_time_unit), .choices = {"ms", "s"}},
    {FIELD(trace_block_tokens), .range = &range_of_lengths, .variant = "block_tokens"},
    {FIELD(burstiness), .range = &range_of_shapes, .variant = "burstiness"},
    {FIELD(duration), .range = &range_of_seconds, .variant = "duration"},
    {FIELD_AS("header", headers), SETTING_LIST, .check = check_header},
    {FIELD_AS("replica", replicas), SETTING_LIST, .check = endpoint_check_url},
    {FIELD_AS("metrics_url", metrics_urls), SETTING_LIST, .check = endpoint_check_url},
    {FIELD(no_server_metrics), SETTING_SWITCH, .choices = {"true", "false"}},
    {FIELD(search), .choices = {"concurrency", "rate"}},
    {FIELD(max_load), .range = &range_of_factors},
    {FIELD_AS("slo_ttft_ms", slo.ttft_ms), .range = &range_of_offsets},
    {FIELD_AS("slo_tpot_ms", slo.tpot_ms), .range = &range_of_offsets},
    {FIELD_AS("slo_e2e_ms", slo.e2e_ms), .range = &range_of_offsets},
    {FIELD(against), .check = check_against},
    {FIELD(stable), .range = &range_of_percents},
    {FIELD(repeats), .range = &range_of_repeats},
};

/* With `key`, `other` must be given too, or else mustn't. */
static const struct rule {
    const char *key;
    bool needs;
    const char *other;
} rules[] = {
    {"prefix_groups", true, "prefix_tokens"},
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

bool workload_set(struct workload *workload, size_t index, const char *name, const char *value,
                  struct error *error) {
    const struct setting *setting = &settings[index];
    void *field = (char *)workload + setting->offset;
    workload->given |= (uint64_t)1 << index;
    if (setting->range) {
        return range_parse(setting->range, name, value, field, error);
    }
    const char *const *choices = setting->choices;
    if (choices[0] && !text_equal(value, choices[0]) && !text_equal(value, choices[1])) {
        return FAIL(error, "%s is %s or %s, not \"%s\"", name, choices[0], choices[1], value);
    }
    if (setting->form == SETTING_SWITCH) {
        *(bool *)field = text_equal(value, choices[0]);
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

bool workload_check(const struct workload *workload, bool as_flags, struct error *error) {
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
