#include "collect/client/workload.h"

#include "base/mem.h"
#include "collect/client/endpoint.h"
#include "read/number.h"

#include <cjson/cJSON.h>
#include <math.h>

enum {
    REQUESTS_PER_SLOT = 3,
    FEWEST_REQUESTS = 10,
    SECONDS_OF_ARRIVALS = 60,
    MOST_RATE_WARMUPS = 32,
    MOST_REQUESTS = 10000000,
};

const struct range range_of_counts = {0, MOST_REQUESTS, true};
const struct range range_of_concurrencies = {1, 1000000, true};
const struct range range_of_rates = {0.001, 100000, false};
const struct range range_of_seconds = {0.001, 1000000, false};
static const struct range range_of_lengths = {1, 10000000, true};

const struct workload workload_defaults = {
    .endpoint = "chat", .isl = 512, .osl = 128, .warmup = NAN, .timeout = 600};

static bool check_endpoint(const char *value, struct error *error) {
    return text_equal(value, "chat") || text_equal(value, "completions") ||
           FAIL(error, "the endpoint is chat or completions, not \"%s\"", value);
}

static bool check_model(const char *value, struct error *error) {
    return *value || FAIL(error, "the model's name is empty");
}

static bool check_extra_body(const char *value, struct error *error) {
    cJSON *body = cJSON_ParseWithOpts(value, NULL, true);
    bool ok = cJSON_IsObject(body);
    cJSON_Delete(body);
    return ok || FAIL(error, "the extra body must be a JSON object, like {\"temperature\": 1}");
}

/* A number has a range, and a string has a check. */
static const struct setting {
    const char *key;
    size_t offset;
    const struct range *range;
    bool (*check)(const char *value, struct error *error);
} settings[] = {
    {"url", offsetof(struct workload, url), NULL, endpoint_check_url},
    {"model", offsetof(struct workload, model), NULL, check_model},
    {"endpoint", offsetof(struct workload, endpoint), NULL, check_endpoint},
    {"extra_body", offsetof(struct workload, extra_body), NULL, check_extra_body},
    {"isl", offsetof(struct workload, isl), &range_of_lengths, NULL},
    {"osl", offsetof(struct workload, osl), &range_of_lengths, NULL},
    {"stddev", offsetof(struct workload, stddev), &range_of_counts, NULL},
    {"request_count", offsetof(struct workload, request_count), &range_of_counts, NULL},
    {"warmup", offsetof(struct workload, warmup), &range_of_counts, NULL},
    {"timeout", offsetof(struct workload, timeout), &range_of_seconds, NULL},
};

const char *workload_key(size_t index) {
    return index < COUNT(settings) ? settings[index].key : NULL;
}

bool workload_set(struct workload *workload, size_t index, const char *name, const char *value,
                  struct error *error) {
    const struct setting *setting = &settings[index];
    void *field = (char *)workload + setting->offset;
    if (setting->range) {
        return range_parse(setting->range, name, value, field, error);
    }
    *(const char **)field = value;
    return setting->check(value, error);
}

size_t workload_requests(const struct workload *workload, struct level level) {
    double enough = level.concurrency * REQUESTS_PER_SLOT + ceil(level.rate * SECONDS_OF_ARRIVALS);
    return (size_t)(workload->request_count > 0 ? workload->request_count
                                                : fmax(enough, FEWEST_REQUESTS));
}

size_t workload_warmups(const struct workload *workload, struct level level) {
    if (!isnan(workload->warmup)) {
        return (size_t)workload->warmup;
    }
    double connections = level.concurrency + fmin(ceil(level.rate), MOST_RATE_WARMUPS);
    return (size_t)fmin(connections, (double)workload_requests(workload, level));
}

bool range_parse(const struct range *range, const char *name, const char *value, double *number,
                 struct error *error) {
    return (number_parse(value, number) && *number >= range->least && *number <= range->most &&
            (!range->whole || *number == trunc(*number))) ||
           FAIL(error, "%s takes a %snumber from %.10g to %.10g, not \"%s\"", name,
                range->whole ? "whole " : "", range->least, range->most, value);
}

bool number_list_parse(struct number_list *numbers, const struct range *range, const char *name,
                       const char *list, struct error *error) {
    struct strings pieces = strings_split(list, ',');
    bool ok = true;
    for (size_t i = 0; ok && i < pieces.count; i++) {
        double number = 0;
        ok = range_parse(range, name, pieces.items[i], &number, error);
        for (size_t earlier = 0; ok && earlier < numbers->count; earlier++) {
            ok = numbers->items[earlier] != number ||
                 FAIL(error, "%s has %s twice", name, pieces.items[i]);
        }
        *LIST_PUSH(numbers) = number;
    }
    strings_free(&pieces);
    return ok;
}
