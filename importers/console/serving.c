/* The "Serving Benchmark Result" block of vLLM and SGLang. It is put into the shape of their JSON,
 * with what the lines since the previous block say about the load, and read like that. */
#include "importers/serving/serving.h"
#include "importers/kit/printed.h"
#include "importers/serving/server_arguments.h"

/* The banner, or a label of a block that was pasted without it. One start keeps the search fast. */
static struct pattern marker = {
    .source = "(?i)Benchmark (?:(?<=Serving Benchmark )Result|duration \\(s\\):)"};

/* A label, and its key in the JSON. Latencies have the same name in both. */
static const char *const keys[][2] = {
    {"successful_requests", "completed"},
    {"failed_requests", "failed"},
    {"benchmark_duration_s", "duration"},
    {"total_generated_tokens", "total_output_tokens"},
    {"request_throughput_req_s", "request_throughput"},
    {"input_token_throughput_tok_s", "input_throughput"},
    {"output_token_throughput_tok_s", "output_throughput"},
    {"total_token_throughput_tok_s total_throughput_tok_s", "total_token_throughput"},
    {"maximum_request_concurrency max_request_concurrency max_reqeuest_concurrency",
     "max_concurrency"},
    {"request_rate_configured_rps traffic_request_rate", "request_rate"},
    {"acceptance_length accept_length", "accept_length"},
};

/* The arguments that the JSON would have, or that say what the work was. */
static const char *const kept_arguments[][2] = {
    {"model", "model_id"},
    {"backend", "backend"},
    {"dataset_name", "dataset_name"},
    {"num_prompts", "num_prompts"},
    {"burstiness", "burstiness"},
    {"best_of", "best_of"},
    {"use_beam_search", "use_beam_search"},
    {"random_input_len", "random_input_len"},
    {"random_output_len", "random_output_len"},
    {"random_range_ratio", "random_range_ratio"},
    {"input_len", "random_input_len"},
    {"output_len", "random_output_len"},
    {"sharegpt_output_len", "sharegpt_output_len"},
    {"ramp_up_strategy", "ramp_up_strategy"},
    {"request_rate", "request_rate"},
    {"max_concurrency", "max_concurrency"},
};

/* Arguments that change the work: their key in variant, and their default. Those that start with a
 * dataset's name count only for that dataset. */
static const char *const variants[][3] = {
    {"random_prefix_len", "prefix_length", "0"},
    {"sonnet_input_len", "sonnet_input_len", "550"},
    {"sonnet_output_len", "sonnet_output_len", "150"},
    {"sonnet_prefix_len", "prefix_length", "200"},
    {"gsp_system_prompt_len", "prefix_length", "2048"},
    {"gsp_num_groups", "prefix_groups", "64"},
    {"prefix_repetition_prefix_len", "prefix_length", "256"},
    {"prefix_repetition_num_prefixes", "prefix_groups", "10"},
};

struct state {
    struct block block; /* first, so that the reader finds the rest */
    cJSON *before;      /* JSON keys, from the lines since the previous block */
    cJSON *arguments;   /* the client's, all of them; they may hold secrets */
    cJSON *server;      /* the harmless ones of the last server to start in this log */
    cJSON *earlier[2];  /* `before` and `arguments` of a client that has shown no block */
    double sent;        /* by the last progress bar of the main run; else 0 */
    bool was_chosen;    /* the last block was not the last client's */
    bool has_banner;
};

static void copy(cJSON *record, const char *key, const cJSON *value) {
    if (value && !cJSON_IsNull(value)) {
        json_put(record, key, cJSON_Duplicate(value, false));
    }
}

/* What repeats of one set-up have in common. */
static uint64_t arguments_digest(const struct state *state) {
    static struct pattern incidental = {
        .source = "seed|result|output_file|request_id|num_prompts|request_rate|max_concurrency|"
                  "^label$|^tag$|dispatch_function|tqdm|^save_"};
    struct key key = {0};
    for (const cJSON *item = state->arguments->child; item; item = item->next) {
        if (!pattern_find(&incidental, item->string, NULL)) {
            key_add_text(&key, item->string);
            key_add_json(&key, item);
        }
    }
    key_add_json(&key, state->server);
    return key.low | 1;
}

static void read_arguments(struct run *run, const struct state *state) {
    const char *dataset = run_text(run, RUN_DATASET);
    for (size_t i = 0; dataset && i < COUNT(variants); i++) {
        size_t length = strcspn(variants[i][0], "_");
        if (strncmp(dataset, variants[i][0], length) == 0 ||
            (text_starts_with(variants[i][0], "gsp_") && strstr(dataset, "shared-prefix"))) {
            run_variant(run, variants[i][1], json_get(state->arguments, variants[i][0]),
                        variants[i][2]);
        }
    }
    run->arguments = arguments_digest(state);
}

static cJSON *as_json(const struct state *state, const cJSON *numbers) {
    cJSON *record = cJSON_CreateObject();
    for (const cJSON *item = numbers->child; item; item = item->next) {
        const char *key = item->string;
        for (size_t i = 0; i < COUNT(keys); i++) {
            key = text_in(item->string, keys[i][0]) ? keys[i][1] : key;
        }
        if (key != item->string || text_ends_with(key, "_ms") || text_starts_with(key, "total_") ||
            text_starts_with(key, "peak_") || text_starts_with(key, "acceptance_")) {
            copy(record, key, item);
        }
    }
    const cJSON *rate = json_get(state->block.texts, "traffic_request_rate");
    copy(record, "request_rate", text_in(json_string(rate), "trace") ? rate : NULL);
    copy(record, "backend", json_get(state->block.texts, "backend"));
    /* These have all their digits, where the block rounds a rate. */
    for (const cJSON *item = state->before ? state->before->child : NULL; item; item = item->next) {
        bool is_load = text_in(item->string, "request_rate max_concurrency");
        double printed = json_number(json_get(record, item->string));
        if (is_load && fabs(printed - json_number(item)) > 0.051) {
            continue;
        }
        copy(record, item->string, item);
    }
    return record;
}

/* Without its banner, a block needs its head and a TTFT. Less may be an excerpt that lost its load,
 * or SGLang's offline benchmark, which has the same head. */
static bool is_result(const struct state *state, const cJSON *numbers) {
    if (state->has_banner) {
        return json_at(numbers, "benchmark_duration_s|request_throughput_req_s|mean_ttft_ms|"
                                "output_token_throughput_tok_s|median_ttft_ms");
    }
    return json_at(numbers, "successful_requests") && json_at(numbers, "benchmark_duration_s") &&
           json_at(numbers, "mean_ttft_ms|median_ttft_ms");
}

/* Older versions count no failures, but a progress bar or "a/b" gives the requests that were sent.
 */
static void read_sent(struct run *run, const struct state *state) {
    const char *both = json_string(json_get(state->block.texts, "total_requests"));
    double sent = state->sent;
    if (both && strchr(both, '/') && !column_objection(RUN_COMPLETED, strtod(both, NULL))) {
        run_default(run, RUN_COMPLETED, strtod(both, NULL));
        sent = strtod(strchr(both, '/') + 1, NULL);
    }
    double failed = sent - run_number(run, RUN_COMPLETED);
    run_default(run, RUN_FAILED, sent > 0 && !column_objection(RUN_FAILED, failed) ? failed : NAN);
}

static void read_block(struct reading *reading, const cJSON *numbers) {
    const struct state *state = (const struct state *)reading->block;
    if (json_has(numbers, "task")) {
        reading->skipped = "SGLang's benchmark of images or video";
        return;
    }
    if (!is_result(state, numbers)) {
        return;
    }
    bool sglang = json_has(numbers, "backend") || json_has(numbers, "concurrency") ||
                  json_has(numbers, "total_generated_tokens_retokenized");
    cJSON *record = as_json(state, numbers);
    struct run *run = printed_add_run(reading, sglang ? "sglang" : "vllm", "serving", record);
    run->load_in_path = !json_has(numbers, "max_request_concurrency") &&
                        !json_has(state->before, "max_concurrency");
    serving_read_summary(reading, run, record);
    read_sent(run, state);
    /* Counts over the duration have more digits than a low rate that was printed with two. */
    double rate = run_number(run, RUN_COMPLETED) / run_number(run, RUN_DURATION_S);
    if (rate < run_number(run, RUN_DURATION_S) &&
        fabs(rate - run_number(run, RUN_REQUEST_THROUGHPUT)) <= 0.0051) {
        run_set(run, RUN_REQUEST_THROUGHPUT, rate);
    }
    if (state->arguments) {
        read_arguments(run, state);
    }
    run->settings = cJSON_Duplicate(state->server, true);
    cJSON_Delete(record);
}

static void forget_context(struct state *state) {
    cJSON_Delete(state->before);
    cJSON_Delete(state->arguments);
    state->before = state->arguments = NULL;
    state->sent = 0;
}

static void swap_clients(struct state *state) {
    cJSON *current[] = {state->before, state->arguments};
    state->before = state->earlier[0];
    state->arguments = state->earlier[1];
    memcpy(state->earlier, current, sizeof current);
    state->sent = 0;
}

/* Two clients may write to one log. A block is the earlier one's if only that sent its count. */
static void choose_client(struct reading *reading, struct state *state) {
    double sent = json_number(json_get(state->block.numbers, "successful_requests")) +
                  fmax(json_number(json_get(state->block.numbers, "failed_requests")), 0);
    bool fits = json_number(json_get(state->earlier[1], "num_prompts")) == sent;
    if (fits && json_number(json_get(state->arguments, "num_prompts")) != sent &&
        (state->arguments || state->was_chosen)) {
        swap_clients(state);
        state->was_chosen = true;
    } else if (state->earlier[1] && !state->arguments && reading->notes.count < 3) {
        strings_adopt(
            &reading->notes,
            text_format("has blocks of clients that ran at once, so the one that ends in line %ld "
                        "has no arguments, and the one before may have the other's",
                        reading->line));
    }
}

static void end_block(struct reading *reading, struct state *state) {
    bool was_a_run =
        state->block.numbers && (state->has_banner || is_result(state, state->block.numbers));
    if (was_a_run) {
        choose_client(reading, state);
    }
    block_close(reading, &state->block, read_block);
    if (was_a_run) {
        forget_context(state);
    }
}

static bool take_arguments(struct reading *reading, struct state *state, const char *line) {
    const char *opening = strstr(line, "Namespace(");
    cJSON *client = opening && strstr(opening, "num_prompts=") ? python_arguments(opening) : NULL;
    cJSON *server = client ? NULL : server_arguments_in(line);
    if (client || server) {
        end_block(reading, state);
        swap_clients(state);
        forget_context(state);
        state->was_chosen = false;
    }
    if (server) {
        cJSON_Delete(state->server);
        state->server = server;
    } else if (client) {
        state->arguments = client;
        state->before = cJSON_CreateObject();
        for (size_t i = 0; i < COUNT(kept_arguments); i++) {
            copy(state->before, kept_arguments[i][1], json_get(client, kept_arguments[i][0]));
        }
    }
    return client || server;
}

/* vLLM says these above the block. */
static void take_load(struct state *state, const char *line) {
    static struct pattern load = {
        .source =
            "(?:Traffic (request rate)|Maximum request (concurrency)|Burstiness factor): +(\\S+)"};
    static struct pattern bar = {.source = "(?<!: )100%\\|[^|]*\\| (\\d{1,9})/\\1 \\["};
    struct match match;
    if (pattern_find(&load, line, &match)) {
        cJSON *number = printed_number(match.groups[3].start);
        state->before = state->before ? state->before : cJSON_CreateObject();
        json_put(state->before,
                 match.groups[1].start   ? "request_rate"
                 : match.groups[2].start ? "max_concurrency"
                                         : "burstiness",
                 number ? number : cJSON_CreateNull());
        state->sent = 0;
    } else if (state->before && pattern_find(&bar, line, &match)) {
        state->sent = strtod(match.groups[1].start, NULL);
    }
}

static void open_block(struct state *state, const char *line, const struct match *start,
                       bool is_banner) {
    block_open(&state->block, line, start->groups[0].start);
    state->has_banner = is_banner;
}

/* A block that lost its end also ends where the next run begins, or where a figure comes again. */
static bool is_past_block(const struct state *state, const char *line) {
    static struct pattern end = {.source = "={20}\\s*$|```|Starting (?:initial|main|warmup)"};
    static struct pattern next_run = {.source = "Traffic request rate: +\\S"};
    static struct pattern figure = {
        .source = "(?i)\\A\\s*(Successful requests|\\w[\\w .]*\\((?:m?s|req/s|tok/s)\\)):"};
    struct match match;
    if (pattern_find(&figure, block_text(&state->block, line), &match)) {
        char *name = printed_name(match.groups[1].start, match.groups[1].length);
        bool again = json_has(state->block.texts, name);
        free(name);
        return again;
    }
    return pattern_find(&end, line, NULL) ||
           (json_has(state->block.numbers, "successful_requests") &&
            pattern_find(&next_run, line, NULL));
}

static void read_line(struct reading *reading, void *own, const char *line) {
    static struct pattern banner = {.source = "(?i)=+ ?Serving Benchmark Result ?="};
    /* SGLang's block pads its rate into a column; vLLM's line above its block doesn't. */
    static struct pattern head = {.source =
                                      "Traffic request rate:  +\\S|Successful requests: +\\d"};
    struct state *state = own;
    struct match match;
    if (!line) {
        end_block(reading, state);
        forget_context(state);
        swap_clients(state);
        forget_context(state);
        cJSON_Delete(state->server);
    } else if (pattern_find(&banner, line, &match)) {
        end_block(reading, state);
        if (pattern_find(&banner, match.groups[0].start + match.groups[0].length, NULL)) {
            strings_adopt(
                &reading->notes,
                text_format("has blocks side by side in line %ld, of which only the first is read; "
                            "put them below each other",
                            reading->line));
        }
        open_block(state, line, &match, true);
    } else if (!take_arguments(reading, state, line)) {
        if (state->block.numbers && is_past_block(state, line)) {
            end_block(reading, state);
        }
        if (!state->block.numbers && pattern_find(&head, line, &match)) {
            open_block(state, line, &match, false);
        }
        if (state->block.numbers) {
            (void)block_add_line(reading, &state->block, line);
        } else {
            take_load(state, line);
        }
    }
}

const struct importer serving_console_importer = {
    .name = "serving-console",
    .version = 2,
    .marker = &marker,
    .state_size = sizeof(struct state),
    .read_line = read_line,
};
