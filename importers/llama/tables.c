/* The Markdown tables that llama-bench and llama-batched-bench print. A row is put into the shape
 * of the tool's JSON. Rows come as they finish, so lines of a log may fall between them. */
#include "importers/kit/printed.h"
#include "importers/llama/llama.h"

static struct pattern marker = {.source = "t/s[ *]*\\|"};

/* A header's cell, and its key in the JSON. The others have the same name in both. */
static const char *const keys[][2] = {
    {"model", "model_type"},
    {"params", "model_n_params"},
    {"backend", "backends"},
    {"ngl", "n_gpu_layers"},
    {"threads", "n_threads"},
    {"fa", "flash_attn"},
    {"sm", "split_mode"},
    {"ts", "tensor_split"},
    {"nkvo", "no_kv_offload"},
    {"ot", "tensor_buft_overrides"},
    {"mmap", "use_mmap"},
    {"dio", "use_direct_io"},
    {"embd", "embeddings"},
    {"nopo", "no_op_offload"},
    {"noh", "no_host"},
    {"dev", "devices"},
    {"fitt", "fit_target"},
    {"fitc", "fit_min_ctx"},
    {"b", "pl"},
    {"t_pp_s", "t_pp"},
    {"t_tg_s", "t_tg"},
    {"t_s", "t"},
    {"s_t_s", "speed"},
    {"s_pp_t_s", "speed_pp"},
    {"s_tg_t_s", "speed_tg"},
};

struct state {
    struct strings header; /* empty outside a table */
    bool is_batched;
    bool has_rows;
    size_t first_run;    /* of the table */
    struct text devices; /* that the lines above it list */
    cJSON *settings;     /* from the line above a batched table */
};

static const char *key_of(const char *name) {
    for (size_t i = 0; i < COUNT(keys); i++) {
        if (text_equal(name, keys[i][0])) {
            return keys[i][1];
        }
    }
    return name;
}

static void read_test(struct reading *reading, const cJSON *record) {
    struct run *run = printed_add_run(reading, "llama-bench", "offline", record);
    run->load_in_path = false;
    llama_bench_read(reading, run, record);
}

static void read_batch(struct reading *reading, const cJSON *record) {
    struct run *run = printed_add_run(reading, "llama-batched-bench", "offline", record);
    run->load_in_path = false;
    llama_batched_read(reading, run, record);
}

static bool put_test(cJSON *record, const char *cell) {
    static struct pattern test = {
        .source = "\\A(?=[pt])(?:pp ?(\\d+))?(?:\\+?tg ?(\\d+))?(?: *@ *d(\\d+))?$"};
    static const char *const parts[] = {"n_prompt", "n_gen", "n_depth"};
    struct match match;
    bool found = pattern_find(&test, cell, &match);
    for (size_t i = 0; found && i < COUNT(parts); i++) {
        const char *digits = match.groups[i + 1].start;
        json_put(record, parts[i], cJSON_CreateNumber(digits ? strtod(digits, NULL) : 0));
    }
    return found;
}

static void add_row(struct reading *reading, struct state *state, const struct strings *cells) {
    cJSON *record = state->is_batched && state->settings ? cJSON_Duplicate(state->settings, true)
                                                         : cJSON_CreateObject();
    bool is_row = true;
    for (size_t i = 0; is_row && i < cells->count; i++) {
        const char *name = state->header.items[i];
        const char *cell = cells->items[i];
        if (state->is_batched) {
            is_row = !*name || printed_put_spread(record, cell, key_of(name), "std");
        } else if (text_equal(name, "test")) {
            is_row = put_test(record, cell);
        } else if (text_equal(name, "t_s")) {
            is_row = printed_put_spread(record, cell, "avg_ts", "stddev_ts");
        } else if (*cell && *name) {
            json_put(record, key_of(name), cJSON_CreateString(cell));
        }
    }
    if (!state->is_batched && state->devices.length) {
        json_put(record, "gpu_info", cJSON_CreateString(state->devices.data));
    }
    if (is_row) {
        reading_record(reading, record, state->is_batched ? read_batch : read_test);
        state->has_rows = true;
    }
    cJSON_Delete(record);
}

/* A tensor override is a regular expression, and may hold bars of its own. */
static void mend_overrides(const struct strings *header, struct strings *cells) {
    size_t at = 0;
    while (at < header->count && !text_equal(header->items[at], "ot")) {
        at++;
    }
    while (at < header->count && cells->count > header->count) {
        char *joined = text_format("%s|%s", cells->items[at], cells->items[at + 1]);
        free(cells->items[at]);
        free(cells->items[at + 1]);
        cells->items[at] = joined;
        cells->count--;
        memmove(cells->items + at + 1, cells->items + at + 2,
                (cells->count - at - 1) * sizeof *cells->items);
    }
}

static bool has_all(const struct strings *names, const char *wanted) {
    struct strings list = strings_split(wanted, ' ');
    bool all = true;
    for (size_t i = 0; all && i < list.count; i++) {
        all = strings_contain(names, list.items[i]);
    }
    strings_free(&list);
    return all;
}

/* What stood above a table says nothing about the next. */
static void end_table(struct state *state) {
    strings_free(&state->header);
    if (state->has_rows) {
        text_free(&state->devices);
        cJSON_Delete(state->settings);
        state->settings = NULL;
    }
    state->has_rows = false;
}

static void read_cells(struct reading *reading, struct state *state, struct strings *cells) {
    struct strings names = printed_names(cells);
    bool is_batched = has_all(&names, "pp tg b n_kv t_s");
    bool is_rule = !*names.items[names.count - 1] && strstr(cells->items[names.count - 1], "--");
    if (is_batched || has_all(&names, "model test t_s size") ||
        has_all(&names, "model test t_s backend")) {
        end_table(state);
        state->header = names;
        state->is_batched = is_batched;
        state->first_run = reading->runs.count;
        return;
    }
    if (strings_contain(&names, "test") || (is_rule && state->has_rows)) { /* another table */
        end_table(state);
    }
    mend_overrides(&state->header, cells);
    if (cells->count == state->header.count) {
        add_row(reading, state, cells);
    }
    strings_free(&names);
}

static void read_device(struct state *state, const char *line) {
    static struct pattern device = {
        .source =
            "(?|Device (\\d+): ([^,]+), (?:compute capability|gfx)|ggml_vulkan: (\\d+) = ([^|]+) \\|)"};
    struct match match;
    if (pattern_find(&device, line, &match)) {
        char *name = match_text(&match, 2);
        end_table(state);
        if (strtod(match.groups[1].start, NULL) == 0) {
            text_free(&state->devices);
        }
        text_join(&state->devices, ", ", name);
        free(name);
    }
}

static void read_settings(struct state *state, const char *line) {
    static struct pattern setting = {.source = "(\\w+) = (-?\\d+)"};
    struct match match;
    const char *at = strstr(line, "n_kv_max = ");
    if (at) {
        end_table(state);
        cJSON_Delete(state->settings);
        state->settings = cJSON_CreateObject();
    }
    for (size_t i = 0; at && i < 20 && pattern_find(&setting, at, &match); i++) {
        char *name = match_text(&match, 1);
        json_put(state->settings, name, cJSON_CreateNumber(strtod(match.groups[2].start, NULL)));
        at = match.groups[0].start + match.groups[0].length;
        free(name);
    }
}

static void read_build(struct reading *reading, struct state *state, const char *line) {
    static struct pattern build = {.source = "build: ([0-9a-f]{6,40}) \\((\\d+)\\)"};
    struct match match;
    if (!state->has_rows || !pattern_find(&build, line, &match)) {
        return;
    }
    char *commit = match_text(&match, 1);
    char *number = match_text(&match, 2);
    for (size_t i = state->first_run; i < reading->runs.count; i++) {
        struct run *run = reading->runs.items[i];
        if (text_equal(run_text(run, RUN_TOOL), "llama-bench")) {
            run_set_text(run, RUN_COMMIT_ID, commit);
            run_set_text(run, RUN_FRAMEWORK_VERSION, number);
            key_add_text(&run->hash, commit);
        }
    }
    free(commit);
    free(number);
    end_table(state);
}

static void read_line(struct reading *reading, void *own, const char *line) {
    struct state *state = own;
    if (!line) {
        state->has_rows = true;
        end_table(state);
        return;
    }
    read_device(state, line);
    read_settings(state, line);
    read_build(reading, state, line);
    struct strings cells = printed_cells(line);
    if (cells.count >= 4) {
        read_cells(reading, state, &cells);
    }
    strings_free(&cells);
}

const struct importer llama_tables_importer = {
    .name = "llama-table",
    .version = 2,
    .marker = &marker,
    .state_size = sizeof(struct state),
    .read_line = read_line,
};
