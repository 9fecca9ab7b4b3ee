#include "labels/curve.h"

#include "base/mem.h"

struct curve_name *curve_name_all(const struct rows *labels) {
    size_t count = rows_count(labels);
    struct curve_name *names = mem_zeroed(count, sizeof *names);
    for (size_t row = 0; row < count; row++) {
        names[row] = (struct curve_name){
            .row = row,
            .model = rows_text(labels, row, "model"),
            .dataset = rows_text(labels, row, "dataset"),
            .asked = {rows_number(labels, row, "isl"), rows_number(labels, row, "osl")},
            .measured = {rows_number(labels, row, "mean_input_tokens"),
                         rows_number(labels, row, "mean_output_tokens")}};
    }
    curve_name_models(names, count);
    curve_name_workloads(names, count);
    curve_name_setups(names, count, labels);
    return names;
}

void curve_free_names(struct curve_name *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(names[i].workload);
        text_free(&names[i].setup);
    }
    free(names);
}

size_t curve_group_end(const struct curve_name *names, size_t first, size_t count,
                       int (*order)(const void *, const void *)) {
    size_t end = first + 1;
    while (end < count && !order(&names[first], &names[end])) {
        end++;
    }
    return end;
}
