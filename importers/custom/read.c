/* Which of a file's sheets give runs, which are their requests, and which only restate others. */
#include "base/map.h"
#include "importers/custom/steps.h"

bool sheet_has_results(const struct sheet *sheet) {
    bool found =
        (sheet_field(sheet, AS_TOTAL_OUTPUT_TOKENS) && sheet_field(sheet, AS_DURATION_S)) ||
        (sheet_field(sheet, AS_MEAN_OUTPUT) && sheet_field(sheet, AS_DECODE_TIME));
    bool is_mapped = false;
    EACH_FIELD (field, sheet) {
        found |= !field->meaning.is_open && (meaning_is_result(&field->meaning) ||
                                             (field->key && sense_is_figure(field->meaning.sense)));
        is_mapped |= field->key != NULL;
    }
    return found && sheet->rows.count && !sheet->is_time_series &&
           (is_mapped || sheet_has_word(sheet, W_TTFT | W_TPOT | W_ITL | W_TOKENS | W_PER_TOKEN) ||
            sheet_field(sheet, AS_OUTPUT_THROUGHPUT) || sheet_field(sheet, AS_MEAN_OUTPUT) ||
            sheet_field(sheet, AS_ISL) || sheet_field(sheet, AS_CONCURRENCY) ||
            sheet_field(sheet, AS_REQUEST_RATE) || sheet_field(sheet, AS_MEAN_INTVTY) ||
            (sheet_field(sheet, AS_MODEL) && sheet_has_word(sheet, W_REQUESTS)));
}

static size_t count_results(const struct sheet *sheet) {
    size_t count = 0;
    EACH_FIELD (field, sheet) {
        count += meaning_is_result(&field->meaning);
    }
    return count;
}

/* Whether rows of one group differ in a label, and so are more than its parts. Unless they ran side
 * by side, a setting counts too. Frees the groups. */
static bool labels_split(const struct sheet *sheet, uint64_t *groups) {
    size_t count = groups_count(sheet, groups, NULL);
    bool by_settings = sheet->lists_requests && !sheet_has_crowd(sheet);
    EACH_FIELD (field, sheet) {
        if (field_tells_apart(field) && (by_settings || !field_is(field, AS_SETTING))) {
            groups_split(sheet, groups, field);
        }
    }
    bool differ = groups_count(sheet, groups, NULL) > count;
    free(groups);
    return differ;
}

static bool has_own_labels(const struct sheet *sheet) {
    uint64_t *groups = groups_start(sheet);
    for (size_t row = 0; row < sheet->rows.count; row++) {
        groups[row] = sheet->rows.items[row].parent;
    }
    return labels_split(sheet, groups);
}

/* Requests, slices and lesser repeats belong to the summary around them. */
static bool is_part_of_parent(const struct sheet *sheet) {
    return sheet->parent && sheet_has_results(sheet->parent) && !has_own_labels(sheet) &&
           (sheet->lists_requests ||
            count_results(sheet) < count_results(sheet->parent) + !!sheet_field(sheet, AS_REPEAT));
}

struct sheet *sheets_main(const struct sheets *sheets) {
    struct sheet *best = NULL;
    double most = -1;
    for (size_t i = 0; i < sheets->count; i++) {
        struct sheet *sheet = sheets->items[i];
        /* A summary goes before the same runs' requests, however many they are. */
        double rows =
            sheet->lists_requests ? (double)(1 + has_own_labels(sheet)) : (double)sheet->rows.count;
        double score = rows * ((double)count_results(sheet) + 0.01) *
                       (sheet_has_results(sheet) ? 1e6 : 1) *
                       (sheet->parent && has_own_labels(sheet) && !sheet->lists_requests ? 100 : 1);
        if (score > most && !is_part_of_parent(sheet)) {
            best = sheet;
            most = score;
        }
    }
    return best;
}

/* By its place, such as "summary" or "averages". */
static bool is_named_as_summary(const struct sheet *sheet) {
    static struct pattern summary = {
        .source =
            "(?i)(summar|aggregat|average|avg|mean|median|overall|total|stat)[^.]*(\\.\\*)?$"};
    return pattern_find(&summary, sheet->place, NULL);
}

/* The one row that has a label which is the heading above the requests; else the count of rows. */
static size_t row_named(const struct sheet *summary, const char *heading) {
    size_t found = summary->rows.count;
    size_t times = 0;
    EACH_FIELD (field, summary) {
        for (size_t row = 0; *heading && field_tells_apart(field) && row < field->cells.count;
             row++) {
            const char *text = field->cells.items[row].text;
            char *name = csv_name(text ? text : "", NULL);
            found = text_equal(name, heading) && !times++ ? row : found;
            free(name);
        }
    }
    return times == 1 ? found : summary->rows.count;
}

/* For each request, the row of the summary that is its run: the one around it, the only one with
 * the same labels, or the one that its heading names. NULL unless each has one. The caller frees
 * it.
 */
static size_t *link_requests(const struct sheet *requests, const struct sheet *summary) {
    size_t *links = mem_zeroed(requests->rows.count, sizeof *links);
    uint64_t *wanted = groups_start(requests);
    uint64_t *offered = groups_start(summary);
    bool is_inside = requests->parent == summary;
    EACH_FIELD (field, summary) {
        const struct field *twin = field_tells_apart(field) && !is_inside
                                       ? sheet_find((struct sheet *)requests, field->name)
                                       : NULL;
        groups_split(requests, wanted, twin);
        groups_split(summary, offered, twin ? field : NULL);
    }
    size_t count = summary->rows.count;
    struct map rows = {0}; /* from 1; -1 where several have the same labels */
    for (size_t row = 0; row < count; row++) {
        int64_t *at =
            map_at(&rows, is_inside ? row : offered[row] + summary->rows.items[row].parent);
        *at = *at ? -1 : (int64_t)row + 1;
    }
    size_t named = row_named(summary, requests->parent ? "" : requests->place);
    bool is_whole = true;
    for (size_t row = 0; row < requests->rows.count && is_whole; row++) {
        int64_t found = map_get(&rows, wanted[row] + requests->rows.items[row].parent);
        wanted[row] = links[row] = found > 0 ? (size_t)found - 1 : named;
        is_whole = links[row] < count;
    }
    map_free(&rows);
    free(offered);
    if (labels_split(requests, wanted) || !is_whole) {
        free(links);
        return NULL;
    }
    return links;
}

struct part {
    const struct sheet *sheet;
    bool is_read;
    bool is_around; /* its rows that hold others only sum those up */
    size_t *links;  /* of requests, to the rows of `summary` */
    struct part *summary;
    struct run **runs; /* for each row */
};

static void find_summary(struct part *parts, size_t count, struct part *part) {
    const struct sheet *sheet = part->sheet;
    for (struct part *other = parts; other < parts + count && !part->links; other++) {
        if (other->is_read && !other->sheet->lists_requests &&
            (other->sheet == sheet->parent ||
             (other->sheet->parent == sheet->parent &&
              (is_named_as_summary(other->sheet) || other->sheet->rows.count > 1)))) {
            part->links = link_requests(sheet, other->sheet);
            part->summary = part->links ? other : NULL;
        }
    }
}

static void plan_parts(struct part *parts, const struct sheets *sheets) {
    const struct sheet *main = sheets_main(sheets);
    for (size_t i = 0; i < sheets->count; i++) {
        const struct sheet *sheet = sheets->items[i];
        bool restates = sheet != main && !sheet->lists_requests &&
                        (is_part_of_parent(sheet) ||
                         (sheets->is_json && !main->lists_requests && is_named_as_summary(sheet)));
        parts[i] = (struct part){sheet, .is_read = sheet_has_results(sheet) && !restates};
    }
    for (struct part *part = parts; part < parts + sheets->count; part++) {
        if (part->is_read && part->sheet->lists_requests) {
            find_summary(parts, sheets->count, part);
        }
        for (struct part *outer = parts; outer < parts + sheets->count; outer++) {
            outer->is_around |=
                part->is_read && !part->links && outer->sheet == part->sheet->parent;
        }
    }
}

static void read_part(struct reading *reading, struct part *part) {
    const struct sheet *sheet = part->sheet;
    part->runs = mem_zeroed(sheet->rows.count, sizeof(struct run *));
    for (size_t row = 0; row < sheet->rows.count; row++) {
        if (sheet->lists_requests) {
            part->runs[row] = part->links ? part->summary->runs[part->links[row]] : NULL;
        } else if (!(part->is_around && sheet->rows.items[row].has_inner)) {
            part->runs[row] = sheet_add_run(reading, sheet, row);
        }
    }
    if (sheet->lists_requests) {
        sheet_add_requests(reading, sheet, part->runs);
    }
}

void sheets_read(struct reading *reading, const struct sheets *sheets) {
    struct part *parts = mem_zeroed(sheets->count, sizeof *parts);
    plan_parts(parts, sheets);
    for (int requests = 0; requests < 2; requests++) {
        for (struct part *part = parts; part < parts + sheets->count; part++) {
            size_t first = reading->runs.count;
            if (part->is_read && part->sheet->lists_requests == requests) {
                read_part(reading, part);
            }
            /* The runs of two tables are apart, even where their labels are the same. */
            for (size_t i = first; i < reading->runs.count; i++) {
                struct strings *around = &reading->runs.items[i]->surroundings;
                strings_add(around, part->sheet->place);
                strings_adopt(around, text_format("table%td", part - parts + 1));
            }
        }
    }
    reading_keep_apart(reading, 0, false);
    for (struct part *part = parts; part < parts + sheets->count; part++) {
        const struct sheet *sheet = part->sheet;
        for (size_t row = 0; !part->is_read && count_results(sheet) && row < sheet->rows.count;
             row++) {
            reading->rows[sheet_has_results(sheet) ? ROW_RESTATES : ROW_OPEN] +=
                !sheet->rows.items[row].has_inner;
        }
        free(part->links);
        free(part->runs);
    }
    free(parts);
}
