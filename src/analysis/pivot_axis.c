/* What a table or a chart takes as its axis. */
#include "analysis/pivot.h"
#include "analysis/pivot_keys.h"
#include "base/mem.h"

/* Into how many groups those keys part the points. */
static size_t count_groups(const struct pivot_keys *keys, size_t count, const char *names) {
    struct strings list = strings_split(names, ' ');
    struct partition groups = {mem_zeroed(count, sizeof(size_t)), 1};
    for (size_t i = 0; i < list.count; i++) {
        struct partition finer = partition_refine(
            groups, pivot_key_partition(pivot_keys_find(keys, list.items[i])), count);
        free(groups.of);
        groups = finer;
    }
    free(groups.of);
    strings_free(&list);
    return groups.groups;
}

const char *pivot_axis(const struct rows *points) {
    size_t count = rows_count(points);
    size_t *all = mem_zeroed(count + 1, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        all[i] = i;
    }
    struct pivot_keys keys = pivot_keys_make(points, all, count);
    size_t lines = count_groups(&keys, count, "model setup output_length x");
    size_t by_depth = count_groups(&keys, count, "model setup output_length x depth");
    size_t by_input = count_groups(&keys, count, "model setup output_length x input_length");
    bool loads_vary = 4 * count_groups(&keys, count, "series_id") <= 3 * count;
    pivot_keys_free(&keys);
    free(all);
    return loads_vary || (by_depth == lines && by_input == lines) ? "x"
           : by_depth >= by_input                                 ? "depth"
                                                                  : "input_length";
}

const char *pivot_axis_of(struct store *store) {
    struct rows points = {0};
    struct view_request view = {
        .name = "named_points",
        .embedded = true,
        .whole = true,
        .unsorted = true,
        .columns = "common_model,setup,series_id,x,input_length,output_length,depth"};
    const char *axis =
        store_read(store, &view, &points, &(struct error){0}) ? pivot_axis(&points) : "x";
    rows_free(&points);
    return axis;
}
