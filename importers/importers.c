/* The one list of formats. The first must be benchdb's own output. */
#include "importers/kit/importer.h"

#define IMPORTERS(X)                                                                               \
    X(own_output_importer)                                                                         \
    X(by_products_importer)                                                                        \
    X(aiperf_importer)                                                                             \
    X(aiperf_requests_importer)                                                                    \
    X(aiperf_csv_importer)                                                                         \
    X(aiperf_telemetry_importer)                                                                   \
    X(genai_analyze_importer)                                                                      \
    X(sglang_offline_importer)                                                                     \
    X(vllm_offline_importer)                                                                       \
    X(serving_importer)                                                                            \
    X(inferencex_importer)                                                                         \
    X(srt_rollup_importer)                                                                         \
    X(transformers_importer)                                                                       \
    X(batch_bench_importer)                                                                        \
    X(llama_bench_importer)                                                                        \
    X(llama_batched_importer)                                                                      \
    X(llama_tables_importer)                                                                       \
    X(benchy_importer)                                                                             \
    X(ollama_importer)                                                                             \
    X(llama_reply_importer)                                                                        \
    X(ais_bench_importer)                                                                          \
    X(guidellm_importer)                                                                           \
    X(llmperf_importer)                                                                            \
    X(trtllm_importer)                                                                             \
    X(gpt_manager_importer)                                                                        \
    X(evalscope_importer)                                                                          \
    X(inference_perf_importer)                                                                     \
    X(llm_d_importer)                                                                              \
    X(genai_bench_importer)                                                                        \
    X(locust_importer)                                                                             \
    X(serving_console_importer)                                                                    \
    X(aiperf_console_importer)                                                                     \
    X(mlperf_importer)                                                                             \
    X(vllm_offline_console_importer)                                                               \
    X(sglang_offline_console_importer)                                                             \
    X(lmdeploy_importer)                                                                           \
    X(ollama_console_importer)                                                                     \
    X(llama_timings_importer)                                                                      \
    X(mlx_importer)                                                                                \
    X(custom_importer)                                                                             \
    X(gpu_table_importer)                                                                          \
    X(server_metrics_importer)                                                                     \
    X(srt_job_importer)                                                                            \
    X(deployment_importer)                                                                         \
    X(environment_importer)                                                                        \
    X(notes_importer)                                                                              \
    X(server_log_importer)

#define DECLARE(name) extern const struct importer name;
#define ADDRESS(name) &(name),

IMPORTERS(DECLARE)

const struct importer *const importers[] = {IMPORTERS(ADDRESS) NULL};
