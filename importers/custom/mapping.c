#include "importers/custom/mapping.h"

#include "base/suggest.h"
#include "read/yaml.h"

#include <strings.h>

/* The keys that are no column of runs: those of a request, and those that a run's columns follow
 * from. A NULL key ends each list. */
struct own_key {
    const char *key;
    enum sense sense;
    enum column column;
};

static const struct own_key request_keys[] = {
    {"ttft_ms", IS_FIGURE, RUN_MEAN_TTFT_MS},
    {"tpot_ms", IS_FIGURE, RUN_MEAN_TPOT_MS},
    {"itl_mean_ms", IS_FIGURE, RUN_MEAN_ITL_MS},
    {"e2e_ms", IS_FIGURE, RUN_MEAN_E2E_MS},
    {"input_tokens", IS_TOKENS, RUN_TOTAL_INPUT_TOKENS},
    {"output_tokens", IS_TOKENS, RUN_TOTAL_OUTPUT_TOKENS},
    {"start_s", IS_START, 0},
    {"status", IS_OK, 0},
    {"error", IS_ERROR, 0},
    {0},
};

static const struct own_key run_keys[] = {
    {"sent", IS_SENT, 0},
    {"mean_input_tokens", IS_MEAN_LENGTH, RUN_TOTAL_INPUT_TOKENS},
    {"mean_output_tokens", IS_MEAN_LENGTH, RUN_TOTAL_OUTPUT_TOKENS},
    {"mean_intvty", IS_DECODE_SPEED, RUN_MEAN_TPOT_MS},
    {"median_intvty", IS_DECODE_SPEED, RUN_MEDIAN_TPOT_MS},
    {0},
};

static const char *const time_units[] = {"ns", "us", "ms", "s", "minutes"};

const char *mapping_own_key(const struct meaning *meaning, bool of_request) {
    enum sense sense = meaning->sense == IS_OPEN ? IS_FIGURE : meaning->sense;
    const struct own_key *own = of_request ? request_keys : run_keys;
    while (own->key && (sense != own->sense || (own->column && meaning->column != own->column))) {
        own++;
    }
    return own->key;
}

static bool take_own_key(struct binding *binding, const struct own_key *own) {
    while (own->key && !text_equal(binding->key, own->key)) {
        own++;
    }
    binding->meaning.sense = own->sense;
    binding->meaning.column = own->column;
    return own->key != NULL;
}

const char *mapping_unit_name(double to_ms) {
    size_t i = 0;
    while (i + 1 < COUNT(time_units) && wording_time_unit(time_units[i]) != to_ms) {
        i++;
    }
    return time_units[i];
}

static bool parse_request_key(struct binding *binding, struct error *error) {
    struct text known = {0};
    for (const struct own_key *own = request_keys; own->key; own++) {
        text_join(&known, ", ", own->key);
    }
    bool ok = take_own_key(binding, request_keys) ||
              FAIL(error, "a request has no %s; it has %s", binding->key, known.data);
    text_free(&known);
    return ok;
}

/* Any other key goes into variant, so a figure's name that is nearly right must not pass. */
static bool parse_column_key(struct binding *binding, struct error *error) {
    if (take_own_key(binding, run_keys)) {
        return true;
    }
    enum column column = column_find(binding->key);
    if (column != COLUMN_COUNT && (column >= RUN_DURATION_S || column == RUN_MEASURED_AT) &&
        column != RUN_ERROR) {
        binding->meaning.sense = column == RUN_MEASURED_AT ? IS_LABEL : IS_FIGURE;
        binding->meaning.column = column;
        return true;
    }
    struct suggestion suggestion = {.typed = binding->key};
    struct meaning meant = meaning_of(binding->key);
    for (enum column other = RUN_DURATION_S; other < COLUMN_COUNT; other++) {
        suggest_offer(&suggestion, columns[other].name);
    }
    if (column == COLUMN_COUNT &&
        (meaning_is_result(&meant) ||
         (suggestion.best && suggestion.distance <= 2 && strlen(binding->key) > 6))) {
        return FAIL(
            error,
            "unknown column %s; did you mean %s? To use it as a key of your own, write variant.%s",
            binding->key, meaning_is_result(&meant) ? columns[meant.column].name : suggestion.best,
            binding->key);
    }
    binding->key = evidence_user_key(binding->key, error);
    binding->meaning.sense = column == COLUMN_COUNT ? IS_SETTING : IS_LABEL;
    binding->meaning.column = column == COLUMN_COUNT ? 0 : column;
    return binding->key != NULL;
}

static bool parse_unit(struct binding *binding, const char *unit, struct error *error) {
    struct meaning *meaning = &binding->meaning;
    bool in_seconds = meaning->column == RUN_DURATION_S || meaning->sense == IS_START;
    meaning->scale = in_seconds ? 1000 : 1;
    bool is_time =
        in_seconds || (column_is_latency(meaning->column) && meaning->sense != IS_DECODE_SPEED);
    if (!unit) {
        double own = is_time ? wording_of(binding->from).to_ms : 0;
        meaning->scale = own > 0 ? own : meaning->scale;
        return true;
    }
    if (is_time) {
        meaning->scale = text_in(unit, "min") ? 6e4 : wording_time_unit(unit);
        return meaning->scale > 0 ||
               FAIL(error, "unknown unit \"%s\" for %s; use ns, us, ms, s or minutes", unit,
                    binding->key);
    }
    if (!meaning_is_result(meaning) && meaning->column != RUN_REQUEST_RATE) {
        return FAIL(error, "%s takes no unit, but has \"%s\"", binding->key, unit);
    }
    struct wording wording = wording_of(unit);
    meaning->scale = wording.seconds > 0 ? 1 / wording.seconds : 0;
    return (meaning->scale > 0 && !(wording.words & (W_UNKNOWN | W_SHARE))) ||
           FAIL(error, "unknown unit \"%s\" for %s; use /s or /min", unit, binding->key);
}

static bool has_only(const cJSON *map, const char *keys, struct error *error) {
    for (const cJSON *item = map->child; item; item = item->next) {
        if (!text_in(item->string, keys)) {
            return FAIL_AT(error, yaml_line(item),
                           "unknown key %s in a mapping; the keys here are: %s", item->string,
                           keys);
        }
    }
    return true;
}

static bool parse_binding(struct mapping *mapping, const cJSON *item, bool of_request,
                          struct error *error) {
    struct binding *binding = LIST_PUSH(&mapping->bindings);
    bool is_map = cJSON_IsObject(item);
    *binding = (struct binding){item->string, json_string(is_map ? json_get(item, "from") : item),
                                .line = yaml_line(item)};
    binding->meaning.wording.statistic = NO_STATISTIC;
    bool ok =
        (!is_map || has_only(item, "from unit", error)) &&
        (binding->from ||
         FAIL(error, "%s needs a name from the file, or {from: NAME, unit: s}", item->string)) &&
        (of_request ? parse_request_key : parse_column_key)(binding, error) &&
        parse_unit(binding, json_string(json_get(item, "unit")), error);
    error->line = ok || error->line ? error->line : binding->line;
    return ok;
}

static bool parse_bindings(struct mapping *mapping, const cJSON *entry, const char *key,
                           struct error *error) {
    const cJSON *map = json_get(entry, key);
    bool ok = !map || cJSON_IsObject(map) ||
              FAIL_AT(error, yaml_line(map), "%s takes lines of \"column: name\"", key);
    for (const cJSON *item = ok && map ? map->child : NULL; ok && item; item = item->next) {
        ok = parse_binding(mapping, item, text_equal(key, "requests"), error);
    }
    return ok;
}

bool mapping_parse(const cJSON *entry, struct mapping *mapping, struct error *error) {
    const cJSON *files = json_get(entry, "files");
    const cJSON *each = json_get(entry, "each");
    *mapping = (struct mapping){.each = json_string(each),
                                .line = yaml_line(entry),
                                .each_line = each ? yaml_line(each) : 0,
                                .lists_requests = json_get(entry, "requests") != NULL};
    if (cJSON_IsObject(entry) && !has_only(entry, "files each columns requests", error)) {
        return false;
    }
    if (!json_string(cJSON_IsArray(files) ? files->child : files)) {
        return FAIL_AT(error, mapping->line,
                       "formats takes a list, whose entries start as in - files: \"runs/*.json\"");
    }
    bool ok = !each || mapping->each ||
              FAIL_AT(error, yaml_line(each), "each takes the dotted path of an array");
    for (const cJSON *glob = cJSON_IsArray(files) ? files->child : files; ok && glob;
         glob = glob == files ? NULL : glob->next) {
        ok = path_patterns_add(&mapping->files, json_string(glob) ? json_string(glob) : "",
                               yaml_line(glob), error);
    }
    return ok && parse_bindings(mapping, entry, "columns", error) &&
           parse_bindings(mapping, entry, "requests", error);
}

void mapping_free(struct mapping *mapping) {
    path_patterns_free(&mapping->files);
    free(mapping->bindings.items);
}

bool binding_names(const struct binding *binding, const char *name) {
    return strcasecmp(binding->from, name) == 0;
}

/* One name may fill two columns, so a field that is mapped already gets a copy. */
static struct field *field_for(struct sheet *sheet, size_t index) {
    if (!sheet->fields.items[index].is_mapped) {
        return &sheet->fields.items[index];
    }
    struct field *copy = sheet_add_field(sheet, sheet->fields.items[index].name);
    const struct field *field = &sheet->fields.items[index];
    for (size_t row = 0; row < field->cells.count; row++) {
        *LIST_PUSH(&copy->cells) = field->cells.items[row];
    }
    return copy;
}

void mapping_apply(const struct mapping *mapping, struct sheet *sheet) {
    size_t count = sheet->fields.count;
    sheet->lists_requests = mapping->lists_requests;
    for (size_t i = 0; i < mapping->bindings.count; i++) {
        const struct binding *binding = &mapping->bindings.items[i];
        size_t at = 0;
        while (at < count && !binding_names(binding, sheet->fields.items[at].name)) {
            at++;
        }
        if (at < count) {
            struct field *field = field_for(sheet, at);
            field->meaning = binding->meaning;
            field->key = binding->key;
            field->is_mapped = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        struct field *field = &sheet->fields.items[i];
        enum sense *sense = &field->meaning.sense;
        bool is_taken = false;
        for (size_t j = 0; j < mapping->bindings.count; j++) {
            is_taken |= *sense == IS_LABEL &&
                        mapping->bindings.items[j].meaning.column == field->meaning.column;
        }
        if (!field->is_mapped && (*sense == IS_SETTING || is_taken)) {
            *sense = IS_UNKNOWN;
        } else if (!field->is_mapped && *sense != IS_UNKNOWN && *sense != IS_LABEL &&
                   *sense != IS_REPEAT && *sense != IS_WARM_UP && *sense != IS_SHARE) {
            *sense = IS_EXTRA;
        }
    }
}
