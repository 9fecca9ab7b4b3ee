/* Printed text: every reader gets the lines of a log, and of a Markdown page in a JSON string. */
#include "fuzz.h"
#include "ingest/printed.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char markers[] =
        "Serving Benchmark Result t/s | e2e_ttft (ms) = PERFORMANCE OVERVIEW LLM Metrics. "
        "[BENCHMARK] seq_throughput. Benchmarking summary: MLPerf Results Summary\n";
    static const char more[] =
        "% percentile latency: Prefill. latency: Output throughput (tok/s) 1 Common Metric | "
        "eval count: 1 token eval time = tokens-per-sec\n";
    struct text text = {0};
    text_add(&text, markers);
    text_add(&text, more);
    text_append(&text, (const char *)data, size);
    for (int in_json = 0; in_json <= 1; in_json++) {
        struct reading reading = {.path = as_file((uint8_t *)text.data, text.length),
                                  .limit = 16 << 20};
        struct input input = {0};
        require(reading_restart(&reading, &input));
        printed_read(&reading, &input, in_json);
        input_close(&input);
        require_sound_runs(&reading);
        reading_free(&reading);
        char *page = text_take(&text);
        json_write_string(&text, page);
        free(page);
        page = text_take(&text);
        text_addf(&text, "{\"a\": %s}", page);
        free(page);
    }
    text_free(&text);
    return 0;
}
