#include "analysis/pivot.h"

#include "analysis/choices.h"
#include "analysis/pivot_keys.h"
#include "base/mem.h"
#include "store/query/figures.h"

#include <math.h>

enum { MOST_CELLS = 5000000 };

/* Rows or columns. */
struct side {
    struct pivot_key **items;
    size_t count;
    size_t capacity;
    struct partition partition;
};

struct work {
    struct pivot_keys keys;
    size_t count; /* of the points that have the value */
    struct side rows;
    struct side cols;
    bool by_length; /* the last label of the rows is a length */
    struct pivot *pivot;
};

static bool is_label(const char *name) {
    const struct column_info *column = column_named(name);
    return column && column->role & (IN_SERIES | IN_POINT);
}

struct strings pivot_usual_figures(struct store *store) {
    struct rows rows = {0};
    struct strings figures = {0};
    (void)store_read(
        store, &(struct view_request){.name = "usual_figure", .embedded = true, .whole = true},
        &rows, &(struct error){0});
    strings_add(&figures, rows_count(&rows) ? rows_text(&rows, 0, "figure") : "output_throughput");
    rows_free(&rows);
    return figures;
}

bool pivot_check(struct store *store, const struct pivot_request *request, struct error *error) {
    struct strings known = store_figures(store, false);
    bool ok = true;
    for (size_t i = 0; ok && i < request->figures.count; i++) {
        const char *name = request->figures.items[i];
        const struct column_info *column = column_named(name);
        bool is_numeric_label =
            column && column->type != TYPE_TEXT && (is_label(name) || column->role & IS_LENGTH);
        ok = is_numeric_label || choices_check("figure", name, &known, error);
    }
    strings_free(&known);
    return ok;
}

bool pivot_read(struct store *store, const struct pivot_request *request, struct rows *points,
                struct error *error) {
    char *both = text_format("%s,%s", request->rows ? request->rows : "x", request->cols);
    struct strings named = strings_split(both, ',');
    store_widen(store, &request->figures);
    struct view_request view = {.name = "named_points", .embedded = true, .unsorted = true};
    struct strings known = store_columns(store, &view);
    struct text list = {0};
    for (size_t i = 0; i < known.count; i++) {
        const char *name = known.items[i];
        if (text_in(
                name,
                "common_model setup workload series_id point_id input_length output_length depth") ||
            is_label(name) || strings_contain(&named, name) ||
            strings_contain(&request->figures, name)) {
            text_join(&list, ",", name);
        }
    }
    view.columns = list.data;
    bool ok = store_read(store, &view, points, error);
    text_free(&list);
    strings_free(&known);
    strings_free(&named);
    free(both);
    return ok;
}

static bool has_key(const struct side *side, const struct pivot_key *key) {
    for (size_t i = 0; i < side->count; i++) {
        if (side->items[i] == key) {
            return true;
        }
    }
    return false;
}

static bool is_used(const struct work *work, const struct pivot_key *key) {
    return has_key(&work->rows, key) || has_key(&work->cols, key);
}

/* Puts the key at that place among the side's. */
static void add_key(struct work *work, struct side *side, struct pivot_key *key, size_t place) {
    (void)LIST_PUSH(side);
    for (size_t i = side->count - 1; i > place; i--) {
        side->items[i] = side->items[i - 1];
    }
    side->items[place] = key;
    free(side->partition.of);
    side->partition = (struct partition){mem_zeroed(work->count, sizeof(size_t)), 1};
    for (size_t i = 0; i < side->count; i++) {
        struct partition finer =
            partition_refine(side->partition, pivot_key_partition(side->items[i]), work->count);
        free(side->partition.of);
        side->partition = finer;
    }
}

static bool take_side(struct work *work, struct side *side, const char *list, struct error *error) {
    struct strings names = strings_split(list, ',');
    struct strings known = {0};
    for (size_t i = 0; i < work->keys.count; i++) {
        strings_add(&known, work->keys.items[i].name);
    }
    for (size_t i = 0; i < names.count &&
                       choices_check("column or key of variant", names.items[i], &known, error);
         i++) {
        struct pivot_key *key = pivot_keys_find(&work->keys, names.items[i]);
        if (is_used(work, key)) {
            error_set(error, 0, "%s stands twice in --rows and --cols", key->name);
        }
        add_key(work, side, key, side->count);
    }
    strings_free(&known);
    strings_free(&names);
    return !error_is_set(error);
}

/* How many groups there would be, if the key parted these. */
static size_t groups_with(const struct work *work, struct partition groups, struct pivot_key *key) {
    if (pivot_key_partition(key).groups < 2) {
        return groups.groups;
    }
    struct partition finer = partition_refine(groups, key->partition, work->count);
    free(finer.of);
    return finer.groups;
}

/* The key that does most to give each point a cell, and of those the one that leaves the fewest
 * rows, so that what belongs side by side stays so. What was measured and the load come first. */
static struct pivot_key *best_addition(struct work *work, struct partition cells) {
    static const char *const first[] = {"model", "output_length", "input_length",
                                        "depth", "workload",      "x"};
    /* A workload's name holds its lengths, so it would part what a length as the axis should join.
     */
    for (size_t i = 0; i < COUNT(first); i++) {
        struct pivot_key *key = pivot_keys_find(&work->keys, first[i]);
        if (text_in(first[i], work->by_length ? "workload" : "output_length input_length depth")) {
            continue;
        }
        if (groups_with(work, cells, key) > cells.groups) {
            return key;
        }
    }
    struct pivot_key *best = pivot_keys_find(&work->keys, "point_id");
    double best_score = 0;
    for (size_t i = 0; i < work->keys.count; i++) {
        struct pivot_key *key = &work->keys.items[i];
        bool is_setup = text_equal(key->name, "setup");
        size_t gained =
            is_setup || key->of_variant || is_label(key->name) || text_equal(key->name, "workload")
                ? groups_with(work, cells, key) - cells.groups
                : 0;
        /* Among equals, the short name reads best. */
        double score =
            gained ? (double)gained /
                         ((double)groups_with(work, work->rows.partition, key) - 0.01 * is_setup)
                   : 0;
        if (score > best_score) {
            best = key;
            best_score = score;
        }
    }
    return best;
}

/* A rate of 8 is not a concurrency of 8, so they share no row. */
static void part_kinds_of_load(struct work *work) {
    struct pivot_key *x = pivot_keys_find(&work->keys, "x");
    struct pivot_key *x_name = pivot_keys_find(&work->keys, "x_name");
    struct side *side = has_key(&work->rows, x) ? &work->rows : &work->cols;
    for (size_t i = 0; i < side->count; i++) {
        if (side->items[i] == x && !is_used(work, x_name) &&
            pivot_key_partition(x_name).groups > 1) {
            add_key(work, side, x_name, i);
        }
    }
}

static void give_each_point_a_cell(struct work *work) {
    struct text added = {0};
    for (size_t place = !work->pivot->only_figure;; place++) {
        part_kinds_of_load(work);
        struct partition cells =
            partition_refine(work->rows.partition, work->cols.partition, work->count);
        struct pivot_key *key = cells.groups < work->count ? best_addition(work, cells) : NULL;
        free(cells.of);
        if (!key) {
            break;
        }
        bool is_load = text_equal(key->name, "x") && !work->by_length;
        add_key(work, &work->rows, key, is_load ? work->rows.count : place);
        place -= is_load;
        text_join(&added, ", ", key->name);
    }
    if (added.length) {
        strings_adopt(
            &work->pivot->notes,
            text_format("added %s to the rows, since a cell is one point and nothing is averaged",
                        added.data));
    }
    text_free(&added);
}

static void note_unlike(struct work *work, const char *name) {
    struct pivot_key *key = pivot_keys_find(&work->keys, name);
    bool asked = is_used(work, key) ||
                 (text_equal(name, "workload") &&
                  (work->by_length || is_used(work, pivot_keys_find(&work->keys, "isl")) ||
                   is_used(work, pivot_keys_find(&work->keys, "osl"))));
    if (!asked && groups_with(work, work->rows.partition, key) > work->rows.partition.groups) {
        strings_adopt(
            &work->pivot->notes,
            text_format(
                "warning: the cells of a row differ in their %s; add it to --rows to keep them apart",
                name));
    }
}

/* A point of each group. */
static size_t *examples_of(const struct work *work, const struct side *side) {
    size_t *examples = mem_zeroed(side->partition.groups, sizeof *examples);
    for (size_t point = 0; point < work->count; point++) {
        examples[side->partition.of[point]] = point;
    }
    return examples;
}

static struct strings name_columns(const struct work *work) {
    struct strings headings = {0};
    size_t *examples = examples_of(work, &work->cols);
    for (size_t group = 0; group < work->cols.partition.groups; group++) {
        struct text heading = {0};
        for (size_t i = 0; i < work->cols.count; i++) {
            const struct cell *cell = rows_at(&work->cols.items[i]->values, examples[group], 0);
            text_add(&heading, i ? " " : "");
            text_add(&heading, cell->type == CELL_NULL ? "none" : "");
            cell_write(&heading, cell);
        }
        /* No heading may repeat that of a label. */
        struct pivot_key *namesake = pivot_keys_find(&work->keys, heading.data);
        text_add(&heading, namesake && has_key(&work->rows, namesake) ? "_" : "");
        strings_adopt(&headings, text_take(&heading));
    }
    free(examples);
    return headings;
}

static void fill_rows(struct work *work, const struct rows *values, size_t baseline) {
    struct rows *out = &work->pivot->rows;
    size_t width = work->cols.partition.groups;
    size_t *examples = examples_of(work, &work->rows);
    size_t *grid = mem_zeroed(work->rows.partition.groups * width, sizeof *grid); /* point + 1 */
    for (size_t point = 0; point < work->count; point++) {
        grid[work->rows.partition.of[point] * width + work->cols.partition.of[point]] = point + 1;
    }
    for (size_t row = 0; row < work->rows.partition.groups; row++) {
        const size_t *line = grid + row * width;
        for (size_t i = 0; i < work->rows.count; i++) {
            rows_add_copy(out, rows_at(&work->rows.items[i]->values, examples[row], 0));
        }
        for (size_t i = 0; i < width; i++) {
            rows_add_copy(out, rows_at(values, line[i] ? line[i] - 1 : work->count, 0));
        }
        for (size_t i = 0; baseline < width && i < width; i++) {
            if (i != baseline) {
                rows_add_real(out, line[i] && line[baseline]
                                       ? cell_number(rows_at(values, line[i] - 1, 0)) /
                                             cell_number(rows_at(values, line[baseline] - 1, 0))
                                       : NAN);
            }
        }
    }
    free(grid);
    free(examples);
}

/* The heading that `typed` is, or else the only one that has it as a word: "default" finds
 * "default l4". Else `typed` itself. */
static const char *find_baseline(const struct strings *headings, const char *typed) {
    const char *found = typed;
    size_t count = 0;
    for (size_t i = 0; typed && i < headings->count; i++) {
        if (text_in(typed, headings->items[i])) {
            found = headings->items[i];
            count++;
        }
    }
    return count == 1 && !strings_contain(headings, typed) ? found : typed;
}

static bool lay_out(struct work *work, const struct pivot_request *request,
                    const struct rows *values, struct error *error) {
    if (work->rows.partition.groups * work->cols.partition.groups > MOST_CELLS) {
        return FAIL(error, "that is %zu rows of %zu columns; choose other --cols, or use a filter",
                    work->rows.partition.groups, work->cols.partition.groups);
    }
    struct pivot *pivot = work->pivot;
    struct strings headings = name_columns(work);
    const char *base = find_baseline(&headings, request->baseline);
    bool ok = !base || choices_check("--baseline column", base, &headings, error);
    size_t baseline = SIZE_MAX;
    for (size_t i = 0; i < work->rows.count; i++) {
        strings_add(&pivot->rows.names, work->rows.items[i]->name);
    }
    for (size_t i = 0; i < headings.count; i++) {
        strings_add(&pivot->rows.names, headings.items[i]);
        baseline = text_equal(headings.items[i], base) ? i : baseline;
    }
    for (size_t i = 0; baseline != SIZE_MAX && i < headings.count; i++) {
        if (i != baseline) {
            strings_adopt(&pivot->rows.names, text_format("%s/%s", headings.items[i], base));
        }
    }
    struct pivot_key *x_name = pivot_keys_find(&work->keys, "x_name");
    if (pivot_key_partition(x_name).groups == 1) {
        pivot->x_name = mem_strdup(rows_text(&x_name->values, 0, "x_name"));
    }
    pivot->label_count = work->rows.count;
    pivot->value_count = headings.count;
    fill_rows(work, values, baseline);
    strings_free(&headings);
    return ok;
}

/* Lists a point once for each figure that it has: its row, the figure's place, and the value. */
static void list_values(struct work *work, const struct rows *points, const struct strings *figures,
                        size_t *rows, size_t *places, struct rows *values) {
    for (size_t place = 0; place < figures->count; place++) {
        size_t column = rows_find(points, figures->items[place]);
        size_t before = work->count;
        for (size_t row = 0; row < rows_count(points); row++) {
            if (!isnan(cell_number(rows_at(points, row, column)))) {
                rows[work->count] = row;
                places[work->count++] = place;
                rows_add_copy(values, rows_at(points, row, column));
            }
        }
        if (work->count - before < rows_count(points)) {
            strings_adopt(&work->pivot->notes,
                          text_format("left out %zu of %zu points, which have no %s",
                                      rows_count(points) - (work->count - before),
                                      rows_count(points), figures->items[place]));
        }
    }
}

bool pivot_make(const struct rows *points, const struct pivot_request *request, struct pivot *pivot,
                struct error *error) {
    struct work work = {.pivot = pivot};
    const struct strings *figures = &request->figures;
    pivot->only_figure = figures->count == 1 ? figures->items[0] : NULL;
    size_t *rows = mem_zeroed(rows_count(points) * figures->count + 1, sizeof *rows);
    size_t *places = mem_zeroed(rows_count(points) * figures->count + 1, sizeof *places);
    struct rows values = {.names = strings_split("value", ',')};
    list_values(&work, points, figures, rows, places, &values);
    work.keys = pivot_keys_make(points, rows, work.count);
    pivot_keys_add_figure(&work.keys, figures, places, work.count);
    bool ok =
        (pivot->only_figure || take_side(&work, &work.rows, "figure", error)) &&
        take_side(&work, &work.rows, request->rows ? request->rows : pivot_axis(points), error) &&
        take_side(&work, &work.cols, request->cols, error);
    if (ok) {
        work.by_length =
            text_in(work.rows.items[work.rows.count - 1]->name, "input_length output_length depth");
        give_each_point_a_cell(&work);
        note_unlike(&work, "model");
        note_unlike(&work, "workload");
        ok = lay_out(&work, request, &values, error);
    }
    rows_free(&values);
    free(places);
    for (struct side *side = &work.rows; side; side = side == &work.rows ? &work.cols : NULL) {
        free(side->items);
        free(side->partition.of);
    }
    pivot_keys_free(&work.keys);
    free(rows);
    return ok;
}

const char *pivot_figure(const struct pivot *pivot, size_t row) {
    return pivot->only_figure ? pivot->only_figure : rows_at(&pivot->rows, row, 0)->text;
}

void pivot_free(struct pivot *pivot) {
    free(pivot->x_name);
    rows_free(&pivot->rows);
    strings_free(&pivot->notes);
}
