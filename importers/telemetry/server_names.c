#include "importers/telemetry/server_names.h"

#include "base/text.h"

#include <string.h>

#define QUEUE_TIME(part)                                                                           \
    {                                                                                              \
        "vllm_request_queue_time_seconds" part " sglang_queue_time_seconds" part                   \
        " trtllm_request_queue_time_seconds" part,                                                 \
            "request_queue_time_seconds" part                                                      \
    }
#define TTFT(part)                                                                                 \
    {                                                                                              \
        "vllm_time_to_first_token_seconds" part " sglang_time_to_first_token_seconds" part         \
        " trtllm_time_to_first_token_seconds" part,                                                \
            "time_to_first_token_seconds" part, "dynamo_frontend_time_to_first_token_seconds" part \
    }

/* clang-format off */
const struct server_metric server_metrics[SERVER_METRIC_COUNT] = {
    {"running", SERVER_COUNT, WORKER_DECODE,
     {"vllm_num_requests_running sglang_num_running_reqs llamacpp_requests_processing "
      "trtllm_num_requests_running"}},
    {"waiting", SERVER_COUNT, WORKER_EITHER,
     {"vllm_num_requests_waiting sglang_num_queue_reqs llamacpp_requests_deferred "
      "trtllm_num_requests_waiting"}},
    {"active", SERVER_COUNT, WORKER_DECODE, /* running or waiting */
     {"dynamo_frontend_active_requests", "dynamo_frontend_inflight_requests"}},
    {"kv_usage", SERVER_SHARE, WORKER_EITHER,
     {"vllm_kv_cache_usage_perc sglang_token_usage llamacpp_kv_cache_usage_ratio "
      "trtllm_kv_cache_utilization",
      "vllm_gpu_cache_usage_perc",
      "dynamo_component_gpu_cache_usage_percent dynamo_component_kvstats_gpu_cache_usage_percent"}},
    /* llama.cpp leaves the cached ones out of its prompt tokens. */
    {"prompt_tokens", SERVER_COUNTER, WORKER_PREFILL,
     {"vllm_prompt_tokens sglang_prompt_tokens trtllm_prompt_tokens llamacpp_prompt_tokens "
      "llamacpp_prompt_tokens_cached",
      NULL, "dynamo_frontend_input_sequence_tokens_sum"}},
    {"output_tokens", SERVER_COUNTER, WORKER_DECODE,
     {"vllm_generation_tokens sglang_generation_tokens llamacpp_tokens_predicted "
      "trtllm_generation_tokens",
      NULL, "dynamo_frontend_output_tokens"}},
    {"cached_tokens", SERVER_COUNTER, WORKER_PREFILL,
     {"vllm_prefix_cache_hits sglang_cached_tokens llamacpp_prompt_tokens_cached "
      "trtllm_prompt_cached_tokens",
      "vllm_gpu_prefix_cache_hits", "dynamo_frontend_cached_tokens_sum"}},
    {"cache_queries", SERVER_COUNTER, WORKER_PREFILL,
     {"vllm_prefix_cache_queries", "vllm_gpu_prefix_cache_queries"}},
    {"preemptions", SERVER_COUNTER, WORKER_EITHER,
     {"vllm_num_preemptions sglang_num_retracted_requests"}},
    {"draft_tokens", SERVER_COUNTER, WORKER_DECODE,
     {"vllm_spec_decode_num_draft_tokens llamacpp_spec_decode_num_draft_tokens "
      "trtllm_spec_decode_num_draft_tokens",
      "trtllm_spec_decode_drafted_tokens"}},
    {"accepted_tokens", SERVER_COUNTER, WORKER_DECODE,
     {"vllm_spec_decode_num_accepted_tokens llamacpp_spec_decode_num_accepted_tokens "
      "trtllm_spec_decode_num_accepted_tokens",
      "trtllm_spec_decode_accepted_tokens"}},
    {"drafts", SERVER_COUNTER, WORKER_DECODE,
     {"vllm_spec_decode_num_drafts sglang_spec_verify_calls llamacpp_spec_decode_num_drafts"}},
    {"accept_length", SERVER_AVERAGE, WORKER_DECODE,
     {"sglang_spec_accept_length trtllm_spec_decode_acceptance_length"}},
    {"queue_time_sum", SERVER_COUNTER, WORKER_PREFILL, QUEUE_TIME("_sum")},
    {"queue_time_count", SERVER_COUNTER, WORKER_PREFILL, QUEUE_TIME("_count")},
    {"ttft_sum", SERVER_COUNTER, WORKER_DECODE, TTFT("_sum")},
    {"ttft_count", SERVER_COUNTER, WORKER_DECODE, TTFT("_count")},
    {"requests", SERVER_COUNTER, WORKER_DECODE,
     {"vllm_request_success sglang_num_requests trtllm_request_success", "request_success",
      "dynamo_frontend_requests"}},
};
/* clang-format on */

enum { LONGEST_NAME = 80 };

static void normalize(const char *name, char plain[LONGEST_NAME]) {
    size_t length = strlen(name) - (text_ends_with(name, "_total") ? strlen("_total") : 0);
    length = length < LONGEST_NAME ? length : 0;
    memcpy(plain, name, length);
    plain[length] = '\0';
    for (char *colon = plain; (colon = strchr(colon, ':'));) {
        *colon = '_';
    }
}

bool server_metric_is(const struct server_metric *metric, size_t spelling, const char *name) {
    char plain[LONGEST_NAME];
    normalize(name, plain);
    const char *names = metric->spellings[spelling];
    return names && *plain && strstr(names, plain) && text_in(plain, names);
}

bool server_metric_is_known(const char *name) {
    if (text_ends_with(name, "_bucket")) { /* most of a server's lines are */
        return false;
    }
    for (size_t i = 0; i < (size_t)SERVER_METRIC_COUNT * SPELLING_COUNT; i++) {
        if (server_metric_is(&server_metrics[i / SPELLING_COUNT], i % SPELLING_COUNT, name)) {
            return true;
        }
    }
    return false;
}
