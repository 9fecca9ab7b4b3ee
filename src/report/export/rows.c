/* The exports that are arrays of flat rows: scenarios and agg. */
#include "base/mem.h"
#include "model/columns.h"
#include "read/json.h"
#include "report/export/exports.h"

#include <math.h>
#include <string.h>

cJSON *cell_to_json(const struct cell *cell) {
    return cell->type == CELL_TEXT ? cJSON_CreateString(cell->text)
                                   : json_make_number(cell_number(cell));
}

static cJSON *scenario_row(const struct rows *runs, size_t i) {
    cJSON *row = cJSON_CreateObject();
    cJSON *extra = cJSON_Parse(rows_text(runs, i, "extra"));
    json_put(row, "file_path", cell_to_json(rows_cell(runs, i, "path")));
    for (const cJSON *item = cJSON_IsObject(extra) ? extra->child : NULL; item; item = item->next) {
        if (!text_in(item->string, "samples computed")) {
            json_put(row, item->string, cJSON_Duplicate(item, true));
        }
    }
    cJSON_Delete(extra);
    return row;
}

const struct flat_export export_of_scenarios = {
    {.name = "scenarios", .embedded = true, .sort = "path,record"}, scenario_row};

void agg_add_latencies(cJSON *row, const cJSON *raw, bool with_std) {
    for (const cJSON *item = raw->child; item; item = item->next) {
        bool in_ms = text_ends_with(item->string, "_ms");
        const char *tpot = strstr(item->string, "tpot");
        double number = json_number(item);
        char *name = mem_strndup(item->string, strlen(item->string) - (in_ms ? 3 : 0));
        if (in_ms && !isnan(number)) {
            json_put(row, name, cJSON_CreateNumber(number / 1000));
        }
        if (tpot && !isnan(number) && (with_std || !text_starts_with(name, "std_"))) {
            int before = (int)(tpot - item->string);
            char *key = text_format("%.*sintvty%s", before, name, name + before + strlen("tpot"));
            json_put(row, key, json_make_number(1000 / number));
            free(key);
        }
        free(name);
    }
}

/* The run's latencies as a raw result names them: the tool's own, not those computed on import. */
static cJSON *raw_latencies(const struct rows *runs, size_t row, const cJSON *extra) {
    cJSON *raw = cJSON_CreateObject();
    const char *computed = json_string(json_get(extra, "computed"));
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        const char *name = columns[column].name;
        if (column_has(column, IS_LATENCY) && !text_in(name, computed ? computed : "")) {
            char *key = text_format("%.*s%s_ms", (int)strlen(name) - 3, name,
                                    columns[column].mean == RUN_MEAN_E2E_MS ? "l" : "");
            json_put(raw, key, cell_to_json(rows_cell(runs, row, name)));
            free(key);
        }
    }
    for (const cJSON *item = cJSON_IsObject(extra) ? extra->child : NULL; item; item = item->next) {
        if (item->string[0] == 'p' && strchr("0123456789", item->string[1]) &&
            !strstr(item->string, "intvty")) {
            bool in_ms =
                text_ends_with(item->string, "_ms"); /* else it came from a processed row */
            char *key = text_format("%s%s", item->string, in_ms ? "" : "_ms");
            if (in_ms || !json_get(raw, key)) {
                json_put(raw, key, json_make_number(json_number(item) * (in_ms ? 1 : 1000)));
            }
            free(key);
        }
    }
    return raw;
}

static cJSON *agg_row(const struct rows *runs, size_t i) {
    /* Each key, its column, and whether the row has 0 for "unknown". */
    static const struct {
        const char *key;
        const char *column;
        bool counted;
    } fields[] = {
        {"hw", "hardware", false},
        {"conc", "concurrency", false},
        {"model", "model", false},
        {"framework", "framework", false},
        {"precision", "precision", false},
        {"isl", "isl", false},
        {"osl", "osl", false},
        {"num_prefill_gpu", "prefill_gpus", true},
        {"num_decode_gpu", "decode_gpus", true},
        {"prefill_num_workers", "prefill_workers", true},
        {"prefill_tp", "prefill_tp", true},
        {"prefill_ep", "prefill_ep", true},
        {"prefill_dp_attention", "prefill_dp", true},
        {"decode_num_workers", "decode_workers", true},
        {"decode_tp", "decode_tp", true},
        {"decode_ep", "decode_ep", true},
        {"decode_dp_attention", "decode_dp", true},
        {"tput_per_gpu", "tput_per_gpu", false},
        {"output_tput_per_gpu", "output_tput_per_gpu", false},
        {"input_tput_per_gpu", "input_tput_per_gpu", false},
    };
    if (rows_number(runs, i, "worked") == 0) {
        return NULL;
    }
    cJSON *extra = cJSON_Parse(rows_text(runs, i, "extra"));
    cJSON *row = cJSON_CreateObject();
    for (size_t f = 0; f < COUNT(fields); f++) {
        const struct cell *cell = rows_cell(runs, i, fields[f].column);
        bool no_dp = cell->type == CELL_NULL && text_ends_with(fields[f].column, "_dp") &&
                     rows_number(runs, i, "decode_tp") > 0;
        json_put(row, fields[f].key,
                 no_dp                                          ? cJSON_CreateString("-")
                 : fields[f].counted && cell->type == CELL_NULL ? cJSON_CreateNumber(0)
                                                                : cell_to_json(cell));
    }
    const char *prefix = json_string(json_get(extra, "infmax_model_prefix"));
    bool disaggregated =
        rows_number(runs, i, "prefill_gpus") + rows_number(runs, i, "decode_gpus") > 0;
    json_put(row, "infmax_model_prefix", prefix ? cJSON_CreateString(prefix) : cJSON_CreateNull());
    json_put(row, "is_multinode", cJSON_CreateBool(disaggregated));
    json_put(row, "disagg", cJSON_CreateBool(disaggregated));
    if (!disaggregated) {
        json_put(row, "num_gpus", cell_to_json(rows_cell(runs, i, "gpus")));
        json_put(row, "tp", cJSON_CreateNumber(fmax(rows_number(runs, i, "tp"), 0)));
        json_put(row, "ep", cJSON_CreateNumber(fmax(rows_number(runs, i, "ep"), 0)));
        double attention = rows_number(runs, i, "dp_attention");
        json_put(row, "dp_attention",
                 cJSON_CreateString(isnan(attention) ? "-"
                                    : attention > 0  ? "true"
                                                     : "false"));
    }
    cJSON *raw = raw_latencies(runs, i, extra);
    agg_add_latencies(row, raw, false);
    cJSON_Delete(raw);
    cJSON_Delete(extra);
    return row;
}

const struct flat_export export_of_agg_rows = {{.name = "agg_runs", .embedded = true}, agg_row};
