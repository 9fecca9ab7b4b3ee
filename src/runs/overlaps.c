/* Records with the same columns have one shape. For each pair of shapes, the figures that they
 * share make each record a box, and a k-d tree finds the boxes that meet. */
#include "runs/overlaps.h"

#include "base/map.h"
#include "base/mem.h"
#include "base/order.h"
#include "model/figures.h"

enum { MOST_AXES = 4, LEAF = 8 };

struct shape {
    bool has[FIGURE_AXES];
    double digits[FIGURE_AXES]; /* summed over its records */
    struct record_list records;
};

struct shapes {
    struct shape *items;
    size_t count;
    size_t capacity;
};

struct box {
    double low[MOST_AXES];
    double high[MOST_AXES];
};

/* The node of a range of nodes is the middle one. */
struct node {
    struct record *record;
    struct box own;
    struct box range;
};

struct axes {
    size_t items[MOST_AXES];
    size_t count;
};

static struct shapes shapes_of(struct record_list records) {
    struct shapes shapes = {0};
    struct map places = {0};
    for (size_t i = 0; i < records.count; i++) {
        struct shape own = {0};
        for (size_t axis = 0; axis < FIGURE_AXES; axis++) {
            struct figure figure;
            own.has[axis] = figure_on_axis(records.items[i]->run, axis, &figure);
            own.digits[axis] = own.has[axis] ? figure_digits(&figure) : 0;
        }
        struct key key = {0};
        key_add_bytes(&key, own.has, sizeof own.has);
        size_t place = (size_t)map_default(&places, key.low, (int64_t)shapes.count + 1) - 1;
        struct shape *shape = place < shapes.count ? &shapes.items[place] : LIST_PUSH(&shapes);
        for (size_t axis = 0; axis < FIGURE_AXES; axis++) {
            shape->has[axis] = own.has[axis];
            shape->digits[axis] += own.digits[axis];
        }
        *LIST_PUSH(&shape->records) = records.items[i];
    }
    map_free(&places);
    return shapes;
}

static void shapes_free(struct shapes *shapes) {
    for (size_t i = 0; i < shapes->count; i++) {
        free(shapes->items[i].records.items);
    }
    free(shapes->items);
}

/* The shared figures with the most digits. Many runs have one throughput, so latencies go first. */
static struct axes choose_axes(const struct shape *a, const struct shape *b) {
    struct axes axes = {0};
    double worth[FIGURE_AXES];
    for (size_t axis = 0; axis < FIGURE_AXES; axis++) {
        double digits = fmin(a->digits[axis] / (double)a->records.count,
                             b->digits[axis] / (double)b->records.count);
        bool is_latency = axis < COLUMN_COUNT && column_has((enum column)axis, IS_LATENCY);
        worth[axis] = a->has[axis] && b->has[axis] ? digits + 2 * is_latency : -1;
    }
    while (axes.count < MOST_AXES) {
        size_t best = 0;
        for (size_t axis = 0; axis < FIGURE_AXES; axis++) {
            best = worth[axis] > worth[best] ? axis : best;
        }
        if (worth[best] < 0) {
            break;
        }
        worth[best] = -1;
        axes.items[axes.count++] = best;
    }
    return axes;
}

static struct box box_of(const struct record *record, const struct axes *axes) {
    struct box box = {0};
    struct figure figure;
    for (size_t i = 0; i < axes->count && figure_on_axis(record->run, axes->items[i], &figure);
         i++) {
        box.low[i] = figure.low;
        box.high[i] = figure.high;
    }
    return box;
}

static bool boxes_meet(const struct box *a, const struct box *b) {
    bool meet = true;
    for (size_t i = 0; i < MOST_AXES; i++) {
        meet &= a->low[i] <= b->high[i] && b->low[i] <= a->high[i];
    }
    return meet;
}

static int along_axis(const void *a, const void *b, void *axis) {
    return ORDER(((const struct node *)a)->own.low[*(size_t *)axis],
                 ((const struct node *)b)->own.low[*(size_t *)axis]);
}

static void build(struct node *nodes, size_t count, size_t axis, size_t axis_count) {
    size_t middle = count / 2;
    if (count <= LEAF) {
        return;
    }
    qsort_r(nodes, count, sizeof *nodes, along_axis, &axis);
    struct box *range = &nodes[middle].range;
    *range = nodes[middle].own;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < MOST_AXES; j++) {
            range->low[j] =
                nodes[i].own.low[j] < range->low[j] ? nodes[i].own.low[j] : range->low[j];
            range->high[j] =
                nodes[i].own.high[j] > range->high[j] ? nodes[i].own.high[j] : range->high[j];
        }
    }
    build(nodes, middle, (axis + 1) % axis_count, axis_count);
    build(nodes + middle + 1, count - middle - 1, (axis + 1) % axis_count, axis_count);
}

struct search {
    struct box box;
    struct record *hits[MOST_OVERLAPS + 1];
    size_t count;
};

static void try_node(const struct node *node, struct search *search) {
    if (search->count < COUNT(search->hits) && boxes_meet(&node->own, &search->box)) {
        search->hits[search->count++] = node->record;
    }
}

static void search_range(const struct node *nodes, size_t count, struct search *search) {
    size_t middle = count / 2;
    for (size_t i = 0; count <= LEAF && i < count; i++) {
        try_node(&nodes[i], search);
    }
    if (count > LEAF && search->count < COUNT(search->hits) &&
        boxes_meet(&nodes[middle].range, &search->box)) {
        try_node(&nodes[middle], search);
        search_range(nodes, middle, search);
        search_range(nodes + middle + 1, count - middle - 1, search);
    }
}

static void find_between(const struct shape *sought, const struct shape *among,
                         overlap_found *found, void *context) {
    struct axes axes = choose_axes(sought, among);
    if (!axes.count) {
        return;
    }
    size_t count = among->records.count;
    struct node *nodes = mem_resize(NULL, count, sizeof *nodes);
    for (size_t i = 0; i < count; i++) {
        nodes[i].record = among->records.items[i];
        nodes[i].own = box_of(nodes[i].record, &axes);
    }
    /* A few searches take less time than the sorting would. */
    bool is_tree = sought->records.count > 8 * LEAF;
    build(nodes, is_tree ? count : 0, 0, axes.count);
    for (size_t i = 0; i < sought->records.count; i++) {
        struct record *record = sought->records.items[i];
        struct search search = {.box = box_of(record, &axes)};
        search_range(nodes, is_tree ? count : 0, &search);
        for (size_t j = 0; !is_tree && j < count; j++) {
            try_node(&nodes[j], &search);
        }
        for (size_t j = 0; search.count <= MOST_OVERLAPS && j < search.count; j++) {
            if (search.hits[j] != record) {
                found(context, record, search.hits[j]);
            }
        }
    }
    free(nodes);
}

void overlaps_find(struct record_list sought, struct record_list among, overlap_found *found,
                   void *context) {
    if (!sought.count || !among.count) {
        return;
    }
    struct shapes first = shapes_of(sought);
    struct shapes second = shapes_of(among);
    for (size_t i = 0; i < first.count; i++) {
        for (size_t j = 0; j < second.count; j++) {
            find_between(&first.items[i], &second.items[j], found, context);
        }
    }
    shapes_free(&first);
    shapes_free(&second);
}
