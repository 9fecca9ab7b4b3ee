/* A server's log. It may hold several starts, a line for each rank, and the server's API key, so
 * only a few numbers and the harmless arguments are taken from it. */
#include "importers/kit/importer.h"
#include "importers/serving/server_arguments.h"
#include "model/settings.h"

#include <ctype.h>
#include <string.h>

enum log_figure {
    TOTAL,
    VLLM_POOL,
    SGLANG_POOL,
    BLOCKS,
    BLOCK_SIZE,
    TP,
    PP,
    DP,
    DP_ATTENTION,
    ASKED_DP, /* each engine of a dense model logs a size of 1 for itself */
    FIGURE_COUNT
};
enum { USUAL_BLOCK_SIZE = 16 };

static const struct {
    const char *before;
    enum log_figure figure;
    const char *framework;
} marks[] = {
    {"max_total_num_tokens=", TOTAL, "sglang"},
    {"GPU KV cache size: ", VLLM_POOL, "vllm"},
    {"#tokens: ", SGLANG_POOL,
     "sglang"}, /* sliding-window models print two, so TOTAL comes first */
    {"# GPU blocks: ", BLOCKS, "vllm"},
    {"# cuda blocks: ", BLOCKS, "vllm"},
    {" block_size=", BLOCK_SIZE, NULL},
    {" tensor_parallel_size=", TP, NULL},
    {" pipeline_parallel_size=", PP, NULL},
    {" data_parallel_size=", DP, NULL},
    {" tp_size=", TP, NULL},
    {" pp_size=", PP, NULL},
    {" dp_size=", DP, NULL},
    {" enable_dp_attention=", DP_ATTENTION, NULL},
};

/* Those among the arguments. */
static const struct {
    const char *name;
    enum log_figure figure;
} arguments[] = {
    {"tp_size", TP},
    {"tensor_parallel_size", TP},
    {"pp_size", PP},
    {"pipeline_parallel_size", PP},
    {"dp_size", ASKED_DP},
    {"data_parallel_size", ASKED_DP},
    {"enable_dp_attention", DP_ATTENTION},
    {"block_size", BLOCK_SIZE},
};

struct seen {
    double first[FIGURE_COUNT]; /* 0 if not seen */
    bool differs[FIGURE_COUNT];
    const char *framework;
    bool disaggregated;
    double usable_pool; /* the tokens of the longest requests that vLLM says fit at once */
    cJSON *settings;    /* those that all starts agree on */
};

/* Digits, which vLLM groups with commas. */
static double read_count(const char *at) {
    double count = text_starts_with(at, "True");
    for (; isdigit((unsigned char)*at) || (*at == ',' && isdigit((unsigned char)at[1])); at++) {
        count = *at == ',' ? count : count * 10 + (*at - '0');
    }
    return count;
}

static void see(struct seen *seen, enum log_figure figure, double count) {
    double *first = &seen->first[figure];
    if (count > 0) {
        /* Ranks of one start differ a little in their pools. */
        seen->differs[figure] |= *first > 0 && fabs(count - *first) > 0.02 * *first;
        *first = *first > 0 ? *first : count;
    }
}

/* Takes over `settings`. */
static void see_arguments(struct seen *seen, cJSON *settings) {
    for (size_t i = 0; i < COUNT(arguments); i++) {
        const cJSON *value = json_get(settings, arguments[i].name);
        see(seen, arguments[i].figure, cJSON_IsTrue(value) ? 1 : json_number(value));
    }
    seen->disaggregated |=
        text_in(json_string(json_get(settings, "disaggregation_mode")), "prefill decode");
    if (!seen->settings) {
        seen->settings = settings;
        return;
    }
    for (cJSON *item = seen->settings->child, *next; item; item = next) {
        next = item->next;
        if (!cJSON_Compare(item, json_get(settings, item->string), true)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(seen->settings, item));
        }
    }
    cJSON_Delete(settings);
}

static void scan_line(char *line, struct seen *seen) {
    text_plain_spaces(line);
    cJSON *settings = server_arguments_in(line);
    if (settings) {
        see_arguments(seen, settings);
    }
    seen->disaggregated |= strstr(line, "kv_role='kv_") || strstr(line, "'kv_role': 'kv_");
    if (settings || (!strstr(line, "tokens") && !strstr(line, "size") && !strstr(line, "blocks"))) {
        return;
    }
    static const char longest[] = "Maximum concurrency for ";
    static const char times[] = " tokens per request: ";
    if (seen->usable_pool == 0 && strstr(line, longest) && strstr(line, times)) {
        seen->usable_pool = read_count(strstr(line, longest) + strlen(longest)) *
                            strtod(strstr(line, times) + strlen(times), NULL);
    }
    for (size_t i = 0; i < COUNT(marks); i++) {
        const char *at = strstr(line, marks[i].before);
        double count = at ? read_count(at + strlen(marks[i].before)) : 0;
        see(seen, marks[i].figure, count);
        seen->framework = seen->framework || count == 0 ? seen->framework : marks[i].framework;
    }
}

static void add_pool(const struct seen *seen, struct sidecar *sidecar) {
    for (enum log_figure figure = TOTAL; figure <= BLOCKS; figure++) {
        double block = seen->first[BLOCK_SIZE] > 0 ? seen->first[BLOCK_SIZE] : USUAL_BLOCK_SIZE;
        double tokens = seen->first[figure] * (figure == BLOCKS ? block : 1);
        if (tokens > 0) {
            /* vLLM understates the pool of a hybrid model, whose layers don't all keep each token.
             */
            tokens = seen->usable_pool > 1.05 * tokens && seen->usable_pool < 1e12
                         ? round(seen->usable_pool)
                         : tokens;
            evidence_number(&sidecar->evidence, RANK_SIDECAR, RUN_KV_POOL_TOKENS, tokens);
            if (seen->differs[figure]) {
                strings_adopt(
                    &sidecar->notes,
                    text_format(
                        "gives several sizes for the KV pool; the first, %.0f tokens, was taken",
                        tokens));
            }
            return;
        }
    }
}

/* These rank below the record: a log may be left from another start of the server. */
static void add_topology(const struct seen *seen, struct evidence *evidence) {
    evidence_text(evidence, RANK_LOG, RUN_FRAMEWORK, seen->framework);
    enum log_figure dp = seen->first[ASKED_DP] > 0 ? ASKED_DP : DP;
    if (seen->differs[TP] || seen->differs[PP] || seen->differs[dp] || seen->disaggregated) {
        return;
    }
    evidence_number(evidence, RANK_LOG, RUN_GPUS,
                    formula_gpus(seen->first[TP], seen->first[PP], seen->first[dp],
                                 seen->first[DP_ATTENTION] > 0));
    evidence_number(evidence, RANK_LOG, RUN_TP, seen->first[TP]);
    evidence_number(evidence, RANK_LOG, RUN_PP, seen->first[PP]);
    evidence_number(evidence, RANK_LOG, RUN_DP, seen->first[dp]);
}

static bool read_log(const char *path, struct sidecar *sidecar, struct error *error) {
    struct input input;
    if (!input_open(&input, path, INPUT_DEFAULT_LIMIT, error)) {
        return false;
    }
    struct seen seen = {0};
    bool whole;
    for (char *line; (line = input_line(&input, &whole));) {
        scan_line(line, &seen);
    }
    bool ok = !error_is_set(&input.fault) || FAIL(error, "%s", input.fault.message);
    input_close(&input);
    settings_put_all(&sidecar->settings, "", seen.settings);
    cJSON_Delete(seen.settings);
    add_pool(&seen, sidecar);
    add_topology(&seen, &sidecar->evidence);
    return ok;
}

const struct importer server_log_importer = {
    .sidecars =
        (const struct sidecar_kind[]){{"server.log", SCOPE_SERVER, read_log, NULL, NULL}, {0}},
};
