#include "importers/custom/mapping.h"

#include "base/suggest.h"
#include "importers/kit/one_user.h"
#include "read/yaml.h"

#include <strings.h>

/* The keys that are no column of runs. */
static const struct own_key {
    enum sense sense;
    const char *keys[2]; /* under `columns`, and under `requests` */
} own_keys[] = {
    {AS_MEAN_TTFT_MS, {NULL, "ttft_ms"}},
    {AS_MEAN_TPOT_MS, {NULL, "tpot_ms"}},
    {AS_MEAN_ITL_MS, {NULL, "itl_mean_ms"}},
    {AS_MEAN_E2E_MS, {NULL, "e2e_ms"}},
    {AS_MEAN_INPUT, {"mean_input_tokens", "input_tokens"}},
    {AS_MEAN_OUTPUT, {"mean_output_tokens", "output_tokens"}},
    {AS_MEAN_INTVTY, {"mean_intvty", "intvty"}},
    {AS_MEDIAN_INTVTY, {"median_intvty"}},
    {AS_PREFILL_SPEED, {PREFILL_SPEED, PREFILL_SPEED}},
    {AS_PREFILL_TIME, {"prefill_ms", "prefill_ms"}},
    {AS_DECODE_TIME, {"decode_ms", "decode_ms"}},
    {AS_START, {NULL, "start_s"}},
    {AS_STATUS, {"status", "status"}},
    {AS_ERROR, {"error", "error"}},
    {AS_SENT, {"sent"}},
    {AS_OUT_OF, {"completed_of_sent"}},
    {AS_FAILED_SHARE, {"failed_share"}},
    {AS_COMPLETED_SHARE, {"completed_share"}},
};

static const char *const time_units[] = {"ns", "us", "ms", "s", "minutes"};

const char *mapping_key(enum sense sense, bool of_request) {
    for (const struct own_key *own = own_keys; own < own_keys + COUNT(own_keys); own++) {
        if (own->sense == sense && own->keys[of_request]) {
            return own->keys[of_request];
        }
    }
    return sense < AS_SENT && !of_request ? columns[sense].name : NULL;
}

static bool take_key(struct binding *binding, bool of_request) {
    for (enum sense sense = 0; sense < AS_WARM_UP; sense++) {
        if (text_equal(mapping_key(sense, of_request), binding->key) &&
            (sense > AS_OSL || sense == AS_MEASURED_AT)) {
            binding->meaning.sense = sense;
            return true;
        }
    }
    return false;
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
    for (size_t i = 0; i < COUNT(own_keys); i++) {
        if (own_keys[i].keys[1]) {
            text_join(&known, ", ", own_keys[i].keys[1]);
        }
    }
    bool ok = take_key(binding, true) ||
              FAIL(error, "a request has no %s; it has %s", binding->key, known.data);
    text_free(&known);
    return ok;
}

static bool parse_measure_key(struct binding *binding, struct error *error) {
    static struct pattern plain = {.source = "\\A[A-Za-z]\\w{0,62}\\z"};
    binding->meaning.sense = AS_MEASURE;
    return (pattern_find(&plain, binding->key, NULL) && !column_named(binding->key)) ||
           FAIL(error,
                "a measure needs a name of letters, digits and _ that is no column, unlike %s",
                binding->key);
}

/* Any other key is the user's own, so a figure's name that is nearly right must not pass. */
static bool parse_column_key(struct binding *binding, struct error *error) {
    if (take_key(binding, false)) {
        return true;
    }
    enum column column = column_find(binding->key);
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
            binding->key,
            meaning_is_result(&meant) ? mapping_key(meant.sense, false) : suggestion.best,
            binding->key);
    }
    /* Under a name such as "accuracy", numbers are a measure and words a setting. */
    bool may_measure = column == COLUMN_COUNT && !strchr(binding->key, '.');
    binding->key = evidence_user_key(binding->key, error);
    binding->meaning.sense = column != COLUMN_COUNT                     ? (enum sense)column
                             : may_measure && meant.sense == AS_MEASURE ? AS_UNKNOWN
                                                                        : AS_SETTING;
    return binding->key != NULL;
}

static bool parse_unit(struct binding *binding, const char *unit, struct error *error) {
    struct meaning *meaning = &binding->meaning;
    meaning->scale = meaning->sense == AS_DURATION_S || meaning->sense == AS_START ? 1000 : 1;
    bool is_time = sense_is_time(meaning->sense);
    if (meaning->sense == AS_FAILED_SHARE || meaning->sense == AS_COMPLETED_SHARE) {
        meaning->wording = wording_of(unit ? unit : binding->from);
        return !unit || meaning->wording.words & W_PERCENT ||
               FAIL(error, "unknown unit \"%s\" for %s; use percent, or none", unit, binding->key);
    }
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
    if (!meaning_is_result(meaning) && meaning->sense != AS_REQUEST_RATE &&
        meaning->sense != AS_PREFILL_SPEED) {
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

typedef bool key_parser(struct binding *binding, struct error *error);

static bool parse_binding(struct mapping *mapping, const cJSON *item, key_parser *parse_key,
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
        parse_key(binding, error) &&
        parse_unit(binding, json_string(json_get(item, "unit")), error);
    error->line = ok || error->line ? error->line : binding->line;
    return ok;
}

static bool parse_bindings(struct mapping *mapping, const cJSON *entry, const char *key,
                           key_parser *parse_key, struct error *error) {
    const cJSON *map = json_get(entry, key);
    bool ok = !map || cJSON_IsObject(map) ||
              FAIL_AT(error, yaml_line(map), "%s takes lines of \"column: name\"", key);
    for (const cJSON *item = ok && map ? map->child : NULL; ok && item; item = item->next) {
        ok = parse_binding(mapping, item, parse_key, error);
    }
    return ok;
}

bool mapping_parse(const cJSON *entry, struct mapping *mapping, struct error *error) {
    const cJSON *files = json_get(entry, "files");
    const cJSON *each = json_get(entry, "each");
    *mapping = (struct mapping){.each = json_string(each),
                                .line = yaml_line(entry),
                                .each_line = each ? yaml_line(each) : 0,
                                .lists_requests = json_get(entry, "requests") != NULL,
                                .is_one_user = json_flag(json_get(entry, "one_user")) == 1};
    if (cJSON_IsObject(entry) &&
        !has_only(entry, "files each one_user columns requests measures", error)) {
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
    return ok && parse_bindings(mapping, entry, "columns", parse_column_key, error) &&
           parse_bindings(mapping, entry, "requests", parse_request_key, error) &&
           parse_bindings(mapping, entry, "measures", parse_measure_key, error);
}

void mapping_free(struct mapping *mapping) {
    path_patterns_free(&mapping->files);
    free(mapping->bindings.items);
}

bool binding_names(const struct binding *binding, const char *name) {
    return strcasecmp(binding->from, name) == 0;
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
        if (at < count) { /* one name may fill two columns */
            struct field *field = sheet->fields.items[at].key ? sheet_copy_field(sheet, at)
                                                              : &sheet->fields.items[at];
            field->meaning = binding->meaning;
            field->key = binding->key;
            if (field_is(field, AS_UNKNOWN)) {
                field_settle(field, field_has_numbers(field) ? AS_MEASURE : AS_SETTING);
            }
        }
    }
    EACH_FIELD (field, sheet) {
        enum sense sense = field->meaning.sense;
        bool is_taken = false;
        for (size_t j = 0; j < mapping->bindings.count; j++) {
            is_taken |= mapping->bindings.items[j].meaning.sense == sense;
        }
        if (field->key ||
            (!is_taken && (sense == AS_FAILED_SHARE || sense == AS_COMPLETED_SHARE))) {
            continue;
        }
        if (sense == AS_SETTING || (is_taken && sense_is_label(sense))) {
            field_settle(field, AS_UNKNOWN);
        } else if (sense_is_figure(sense) || field->meaning.is_open) {
            field_settle(field, AS_REMARK);
        }
    }
}
