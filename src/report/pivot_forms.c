#include "report/pivot_forms.h"

#include "base/mem.h"

struct display *pivot_displays(const struct pivot *pivot) {
    const struct strings *names = &pivot->rows.names;
    struct display *displays = mem_zeroed(names->count, sizeof *displays);
    struct display figure = display_of(pivot->only_figure ? pivot->only_figure : "");
    for (size_t i = 0; i < names->count; i++) {
        displays[i] = (struct display){
            .role = DISPLAY_FIGURE, .heading = names->items[i], .unit = "x", .rounding = AS_RATIO};
        if (i < pivot->label_count) {
            const char *kind =
                pivot->x_name && text_equal(names->items[i], "x") ? pivot->x_name : names->items[i];
            displays[i] =
                (struct display){.role = DISPLAY_LABEL,
                                 .heading = kind,
                                 .unit = "",
                                 .rounding = text_equal(names->items[i], "x") &&
                                                     (text_equal(pivot->x_name, "request_rate") ||
                                                      strings_contain(names, "x_name"))
                                                 ? OR_UNLIMITED
                                                 : EXACT};
        } else if (i < pivot->label_count + pivot->value_count) {
            displays[i].unit =
                figure.rounding == AS_RANGE ? display_of("output_throughput").unit : figure.unit;
            displays[i].rounding = figure.rounding == IN_PERCENT ? IN_PERCENT : TO_DIGITS;
        }
    }
    return displays;
}

bool pivot_write(struct text *out, struct pivot *pivot, const char *title, struct presentation how,
                 struct error *error) {
    bool for_people = format_is_for_people(how.format);
    if (for_people) {
        char *figure = pivot->only_figure ? display_axis(pivot->only_figure) : NULL;
        char *heading = text_format("%s%s%s", title ? title : "", title && figure ? ": " : "",
                                    figure ? figure : "");
        format_paragraph(out, heading, &how);
        text_add(out, *heading ? "\n" : "");
        free(heading);
        free(figure);
        pivot_add_means(pivot);
    }
    size_t count = rows_count(&pivot->rows);
    struct display *displays = pivot_displays(pivot);
    bool *winners = mem_zeroed(count * pivot->value_count + 1, sizeof *winners);
    for (size_t i = 0; for_people && i < pivot->value_count; i++) {
        displays[pivot->label_count + i].starred = winners + i * count;
        for (size_t row = 0; row < count; row++) {
            winners[i * count + row] = pivot_is_winner(pivot, row, i);
        }
    }
    how.displays = displays;
    bool ok = format_rows(out, &pivot->rows, &how, 0, true, error);
    free(winners);
    free(displays);
    return ok;
}
