#include "analysis/compare_evidence.h"

#include "base/mem.h"
#include "base/order.h"
#include "read/json.h"
#include "stats/quantile_test.h"
#include "stats/welch.h"

enum { LEAST_REQUESTS = 10, MOST_VALUES = 6, USUAL_REPETITIONS = 5 };

static double *known_values(const struct rows *requests, const char *name, size_t *count) {
    double *values = mem_zeroed(rows_count(requests) + 1, sizeof *values);
    size_t column = rows_find(requests, name);
    *count = 0;
    for (size_t row = 0; row < rows_count(requests); row++) {
        values[*count] = cell_number(rows_at(requests, row, column));
        *count += isnan(values[*count]) ? 0 : 1;
    }
    return values;
}

double evidence_of_requests(const char *metric, const struct rows *base,
                            const struct rows *candidate) {
    metric = text_equal(metric, "median_intvty") ? "median_tpot_ms" : metric;
    const char *latency = strchr(metric, '_');
    size_t counts[2];
    double *before = known_values(base, latency ? latency + 1 : "", &counts[0]);
    double *after = known_values(candidate, latency ? latency + 1 : "", &counts[1]);
    double p = counts[0] < LEAST_REQUESTS || counts[1] < LEAST_REQUESTS ? NAN
               : text_starts_with(metric, "mean_")
                   ? welch_on_logarithms(before, counts[0], after, counts[1])
                   : quantile_test(before, counts[0], after, counts[1],
                                   *metric == 'p' ? strtod(metric + 1, NULL) / 100 : 0.5);
    free(before);
    free(after);
    return p;
}

double evidence_of_spreads(double ratio, double base, double candidate) {
    return welch_p_value(
        (struct difference){log(ratio), (base * base + candidate * candidate) / USUAL_REPETITIONS,
                            USUAL_REPETITIONS - 1});
}

bool evidence_is_beyond_noise(const char *metric, double before, double after) {
    bool is_tail = text_starts_with(metric, "p9");
    bool waits = strstr(metric, "ttft") || text_equal(metric, "goodput_rps");
    return fmax(before, after) >= (is_tail ? 2 : waits ? 1.5 : 1.2) * fmin(before, after);
}

/* Where a tool departs from the rest. A metric is meant if its name holds the part. */
static const struct {
    const char *tools;
    const char *part;
    const char *difference;
} departures[] = {
    {"genai-perf", "_ttft_",
     "genai-perf passes over a model's reasoning and waits for the answer, and other tools stop at the reasoning's first token"},
    {"sglang", "_itl_",
     "SGLang's client counts the gaps per token on its native backend, and other tools per chunk"},
    {"guidellm", "p9", "guidellm takes a percentile by rank, and other tools interpolate"},
    {"guidellm", "_throughput",
     "guidellm averages its rates over time, and other tools divide totals by the duration"},
    {"guidellm", "_tpot_",
     "guidellm's TPOT ends at the last token, and other tools' at the end of the reply"},
    {"llmperf", "output_throughput",
     "LLMPerf counts tokens with a Llama tokenizer, whatever the model"},
    {"llmperf", "_tpot_", "LLMPerf counts tokens with a Llama tokenizer, whatever the model"},
    {"aiperf genai-perf", "output_throughput",
     "aiperf and genai-perf count tokens by tokenizing the reply again, and others may take the server's count"},
    {"aiperf genai-perf", "_tpot_",
     "aiperf and genai-perf count tokens by tokenizing the reply again, and others may take the server's count"},
    {"genai-perf llmperf", "_ttft_",
     "for a model that reasons, genai-perf and LLMPerf time the first token of the answer, and other tools the first of the reasoning"},
    {"llama-bench llama-batched-bench transformers", "_ms",
     "an offline tool times the model alone, without a server's queue or network"},
};

const char *evidence_of_tools(const char *metric, const char *base, const char *candidate) {
    for (size_t i = 0; base && candidate && i < COUNT(departures); i++) {
        if (strstr(metric, departures[i].part) &&
            text_in(base, departures[i].tools) != text_in(candidate, departures[i].tools)) {
            return departures[i].difference;
        }
    }
    return NULL;
}

struct setting {
    char *name;
    size_t side;
    char *value;
};

struct settings {
    struct setting *items;
    size_t count;
    size_t capacity;
};

static void add_document(struct settings *settings, const char *document, size_t side) {
    cJSON *object = cJSON_Parse(document);
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item;
         item = item->next) {
        struct text value = {0};
        if (cJSON_IsString(item)) {
            text_add(&value, item->valuestring);
        } else if (!cJSON_IsNull(item)) {
            json_write(&value, item, 0);
        }
        if (value.data) {
            *LIST_PUSH(settings) = (struct setting){mem_strdup(item->string), side, value.data};
        }
    }
    cJSON_Delete(object);
}

/* False if none of the side's runs has any. Most runs repeat the document before them. */
static bool add_side(struct settings *settings, const struct rows *documents,
                     const struct rows *repeats, const struct side *side, size_t index) {
    const char *last = NULL;
    for (size_t nth = 0; nth < side->points.count; nth++) {
        const struct side_point *point = &side->points.items[nth];
        for (size_t i = 0; i < point->count; i++) {
            double run_id = rows_number(repeats, point->items[i], "run_id");
            size_t row = rows_search(documents, "run_id", run_id);
            const char *document = rows_number(documents, row, "run_id") == run_id
                                       ? rows_text(documents, row, "document")
                                       : NULL;
            if (document && !text_equal(document, last)) {
                add_document(settings, last = document, index);
            }
        }
    }
    return last;
}

static int by_name_and_value(const void *left, const void *right) {
    const struct setting *a = left;
    const struct setting *b = right;
    int order = order_texts(a->name, b->name);
    order = order ? order : order_numbers((double)a->side, (double)b->side);
    return order ? order : order_texts(a->value, b->value);
}

/* The settings are those of one name. A side whose runs disagree lists its values. */
static void add_difference(struct rows *differences, const struct setting *settings, size_t count) {
    struct text whole[2] = {{0}, {0}};
    size_t shown[2] = {0, 0};
    size_t values[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        size_t side = settings[i].side;
        if (!i || by_name_and_value(&settings[i - 1], &settings[i])) {
            text_join(&whole[side], ", ", settings[i].value);
            shown[side] = ++values[side] <= MOST_VALUES ? whole[side].length : shown[side];
        }
    }
    if (!text_equal(whole[0].data, whole[1].data)) {
        rows_add_text(differences, settings->name);
        for (size_t side = 0; side < 2; side++) {
            if (values[side] > MOST_VALUES) {
                text_truncate(&whole[side], shown[side]);
                text_add(&whole[side], ", ...");
            }
            rows_add_text(differences, whole[side].data);
        }
    }
    text_free(&whole[0]);
    text_free(&whole[1]);
}

const char *evidence_of_settings(struct rows *differences, const struct rows *documents,
                                 const struct rows *repeats, const struct side *base,
                                 const struct side *candidate) {
    struct settings settings = {0};
    differences->names = strings_split("name,base,candidate", ',');
    const char *lacking = !add_side(&settings, documents, repeats, base, 0)        ? base->text
                          : !add_side(&settings, documents, repeats, candidate, 1) ? candidate->text
                                                                                   : NULL;
    if (!lacking && settings.count) {
        qsort(settings.items, settings.count, sizeof *settings.items, by_name_and_value);
    }
    for (size_t first = 0, end = 0; !lacking && first < settings.count; first = end) {
        while (end < settings.count &&
               text_equal(settings.items[end].name, settings.items[first].name)) {
            end++;
        }
        add_difference(differences, settings.items + first, end - first);
    }
    for (size_t i = 0; i < settings.count; i++) {
        free(settings.items[i].name);
        free(settings.items[i].value);
    }
    free(settings.items);
    return lacking;
}
