/* What people get beside a pivot's figures: winners and means. */
#include "analysis/choices.h"
#include "analysis/pivot.h"
#include "base/mem.h"

#include <math.h>

bool pivot_is_winner(const struct pivot *pivot, size_t row, size_t value) {
    const struct column_info *column = column_named(pivot_figure(pivot, row));
    if (column && column->better == NEITHER) {
        return false;
    }
    double sign = choices_direction(pivot_figure(pivot, row)) == LOWER ? -1 : 1;
    double own = sign * cell_number(rows_at(&pivot->rows, row, pivot->label_count + value));
    bool beats_one = false;
    for (size_t i = 0; i < pivot->value_count; i++) {
        double other = sign * cell_number(rows_at(&pivot->rows, row, pivot->label_count + i));
        if (other > own) {
            return false;
        }
        beats_one = beats_one || other < own;
    }
    return beats_one;
}

static void add_means_of(struct pivot *pivot, size_t first, size_t end) {
    struct rows *rows = &pivot->rows;
    double *sums = mem_zeroed(rows->names.count, sizeof *sums);
    size_t count = 0;
    for (size_t row = first; row < end; row++) {
        bool whole = true;
        for (size_t i = pivot->label_count; i < rows->names.count; i++) {
            whole = whole && cell_number(rows_at(rows, row, i)) > 0;
        }
        for (size_t i = pivot->label_count; whole && i < rows->names.count; i++) {
            sums[i] += log(cell_number(rows_at(rows, row, i)));
        }
        count += whole;
    }
    char *name = count == end - first ? mem_strdup("geometric mean")
                                      : text_format("geometric mean of %zu", count);
    for (size_t i = 0; count > 1 && i < rows->names.count; i++) {
        if (i >= pivot->label_count) {
            rows_add_real(rows, exp(sums[i] / (double)count));
        } else {
            rows_add_text(rows, i + 1 == pivot->label_count ? name
                                : i || pivot->only_figure   ? ""
                                                            : pivot_figure(pivot, first));
        }
    }
    free(name);
    free(sums);
}

void pivot_add_means(struct pivot *pivot) {
    size_t count = pivot->value_count > 1 ? rows_count(&pivot->rows) : 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && text_equal(pivot_figure(pivot, end), pivot_figure(pivot, first))) {
            end++;
        }
        add_means_of(pivot, first, end);
    }
}
