/* A long table has a row for each run and metric: one field names the metric, and another holds its
 * value. It is turned into a sheet with a row for each run. */
#include "base/map.h"
#include "importers/custom/steps.h"

/* What a field is to a long table. */
enum part { LABEL, METRIC, STATISTIC, UNIT, VALUE, OF_ONE_VALUE, OF_METRIC };

static enum part part_named(const char *name) {
    static const char *const spellings[] = {
        [METRIC] = "metric metric_name metrics measure measurement variable",
        [STATISTIC] = "stat statistic percentile aggregation agg",
        [UNIT] = "unit units",
        [VALUE] = "value val metric_value"};
    for (enum part part = METRIC; part <= VALUE; part++) {
        if (text_in(name, spellings[part])) {
            return part;
        }
    }
    struct wording wording = wording_of(name);
    return wording.statistic != NO_STATISTIC && !(wording.words & ~W_PERCENTILE) ? VALUE : LABEL;
}

bool names_long_table(char *const *names, size_t count) {
    size_t parts[VALUE + 1] = {0};
    bool has_label = false;
    for (size_t i = 0; i < count; i++) {
        enum part part = part_named(names[i]);
        parts[part]++;
        /* After the metric, a word may head the values of one run, as on a table on its side. */
        has_label |= part == LABEL && *names[i] &&
                     (!parts[METRIC] || sense_is_label(meaning_of(names[i]).sense));
    }
    return parts[METRIC] == 1 && parts[VALUE] && has_label;
}

bool json_is_long_row(const cJSON *object) {
    const char *metric = json_string(json_at(object, "metric|metric_name|name"));
    struct meaning meaning = metric ? meaning_of(metric) : (struct meaning){0};
    return metric && meaning_is_result(&meaning) &&
           cJSON_IsNumber(json_at(object, "value|val|metric_value"));
}

static const struct field *field_of(const struct sheet *sheet, const enum part *parts,
                                    enum part part) {
    for (size_t i = 0; i < sheet->fields.count; i++) {
        if (parts[i] == part) {
            return &sheet->fields.items[i];
        }
    }
    return NULL;
}

/* The caller frees them. A field "name" holds the metric only if no other does. */
static enum part *find_parts(struct sheet *sheet) {
    enum part *parts = mem_zeroed(sheet->fields.count, sizeof *parts);
    for (size_t i = 0; i < sheet->fields.count; i++) {
        parts[i] = part_named(sheet->fields.items[i].name);
    }
    const struct field *name = field_of(sheet, parts, METRIC) ? NULL : sheet_find(sheet, "name");
    if (name) {
        parts[name - sheet->fields.items] = METRIC;
    }
    return parts;
}

/* A field that goes with the metric, or with each single value, says nothing of which run a row
 * belongs to. */
static void find_non_labels(const struct sheet *sheet, enum part *parts) {
    uint64_t *by_metric = groups_start(sheet);
    groups_split(sheet, by_metric, field_of(sheet, parts, METRIC));
    groups_split(sheet, by_metric, field_of(sheet, parts, STATISTIC));
    size_t metrics = groups_count(sheet, by_metric, NULL);
    for (size_t i = 0; i < sheet->fields.count && metrics > 1; i++) {
        const struct field *field = &sheet->fields.items[i];
        size_t values = parts[i] == LABEL ? field_distinct(sheet, field) : 0;
        if (values > 1 && !field_tells_apart(field)) {
            parts[i] = groups_count(sheet, by_metric, field) == metrics ? OF_METRIC
                       : values == sheet->rows.count                    ? OF_ONE_VALUE
                                                                        : LABEL;
        }
    }
    free(by_metric);
}

/* For each row, the next one of its run, or 0; `*is_first` gets whether it starts one. A metric
 * that comes again under the same labels belongs to the next repeat. The caller frees both. */
static size_t *link_rows(const struct sheet *sheet, const enum part *parts, bool **is_first) {
    uint64_t *labels = groups_start(sheet);
    uint64_t *metrics = groups_start(sheet);
    for (size_t i = 0; i < sheet->fields.count; i++) {
        if (parts[i] <= STATISTIC) {
            groups_split(sheet, parts[i] == LABEL ? labels : metrics, &sheet->fields.items[i]);
        }
    }
    size_t *next = mem_zeroed(sheet->rows.count, sizeof *next);
    *is_first = mem_zeroed(sheet->rows.count, sizeof **is_first);
    struct map repeats = {0};
    struct map lasts = {0};
    for (size_t row = 0; row < sheet->rows.count; row++) {
        struct key run = {.low = labels[row]};
        key_add_number(&run, (double)sheet->rows.items[row].parent);
        key_add_number(&run, (double)++*map_at(&repeats, run.low + metrics[row]));
        int64_t *last = map_at(&lasts, run.low);
        (*is_first)[row] = !*last;
        if (*last) {
            next[*last - 1] = row;
        }
        *last = (int64_t)row + 1;
    }
    map_free(&lasts);
    map_free(&repeats);
    free(metrics);
    free(labels);
    return next;
}

/* "ttft p50 ms". The caller frees it. */
static char *name_of_value(const struct sheet *old, const enum part *parts, size_t row,
                           const struct field *value) {
    struct text name = {0};
    for (enum part part = METRIC; part <= UNIT; part++) {
        const char *word = field_cell(field_of(old, parts, part), row).text;
        if (part == STATISTIC && wording_of(value->name).statistic != NO_STATISTIC) {
            word = value->name;
        }
        if (word && !(part == UNIT && text_ends_with(text_string(&name), word))) {
            text_join(&name, " ", word);
        }
    }
    return text_take(&name);
}

static void put_row(struct sheets *sheets, struct sheet *sheet, const struct sheet *old,
                    const enum part *parts, size_t row) {
    key_add_members(&sheet->rows.items[sheet->rows.count - 1].key, old->rows.items[row].key);
    for (size_t i = 0; i < old->fields.count; i++) {
        const struct field *field = &old->fields.items[i];
        if (parts[i] == LABEL || parts[i] == OF_ONE_VALUE) {
            struct datum cell = field_cell(field, row);
            struct field *label = sheet_named(sheet, field->name);
            label->meaning = field->meaning;
            label->is_inherited = field->is_inherited;
            sheet_put(sheets, sheet, label, cell);
        } else if (parts[i] == VALUE && sheet->fields.count < MOST_FIELDS) {
            char *name = name_of_value(old, parts, row, field);
            sheet_put(sheets, sheet, sheet_named(sheet, name), field_cell(field, row));
            free(name);
        }
    }
}

static bool names_result(const struct field *metric) {
    enum { FIRST_ROWS = 300 };
    for (size_t row = 0; metric && row < metric->cells.count && row < FIRST_ROWS; row++) {
        const char *name = metric->cells.items[row].text;
        struct meaning meaning = meaning_of(name ? name : "");
        if (meaning_is_result(&meaning)) {
            return true;
        }
    }
    return false;
}

static bool has_inner_rows(const struct sheet *sheet) {
    bool found = false;
    for (size_t row = 0; row < sheet->rows.count; row++) {
        found |= sheet->rows.items[row].has_inner;
    }
    return found;
}

/* Its owner then reads it row by row. */
static bool maps_value(const struct mapping *mapping, const struct sheet *sheet,
                       const enum part *parts) {
    bool found = false;
    for (size_t i = 0; mapping && i < sheet->fields.count; i++) {
        for (size_t j = 0; parts[i] == VALUE && j < mapping->bindings.count; j++) {
            found |= binding_names(&mapping->bindings.items[j], sheet->fields.items[i].name);
        }
    }
    return found;
}

void sheet_widen(struct sheets *sheets, struct sheet *sheet, const struct mapping *mapping) {
    enum part *parts = find_parts(sheet);
    if (field_of(sheet, parts, VALUE) && names_result(field_of(sheet, parts, METRIC)) &&
        !has_inner_rows(sheet) && !maps_value(mapping, sheet, parts)) {
        find_non_labels(sheet, parts);
        bool *is_first;
        size_t *next = link_rows(sheet, parts, &is_first);
        struct sheet old = *sheet;
        *sheet = (struct sheet){.place = old.place, .parent = old.parent, .texts = old.texts};
        for (size_t first = 0; first < old.rows.count && !sheets->is_full; first++) {
            if (is_first[first]) {
                *LIST_PUSH(&sheet->rows) = old.rows.items[first];
                put_row(sheets, sheet, &old, parts, first);
            }
            for (size_t row = is_first[first] ? next[first] : 0; row; row = next[row]) {
                put_row(sheets, sheet, &old, parts, row);
            }
        }
        sheet_free_rows(&old);
        free(is_first);
        free(next);
    }
    free(parts);
}
