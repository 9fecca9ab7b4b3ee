#include "report/page/packing.h"

#include "base/mem.h"
#include "read/json.h"

#include <math.h>

struct column_cells {
    const struct cell **items;
    size_t count;
};

struct placed_text {
    const char *text;
    size_t place;
};

static int by_text(const void *left, const void *right) {
    return strcmp(((const struct placed_text *)left)->text,
                  ((const struct placed_text *)right)->text);
}

static void write_texts(struct text *out, struct column_cells cells) {
    struct placed_text *sorted = mem_zeroed(cells.count, sizeof *sorted);
    int64_t *at = mem_zeroed(cells.count, sizeof *at);
    size_t known = 0;
    for (size_t i = 0; i < cells.count; i++) {
        at[i] = -1;
        if (cells.items[i]->type == CELL_TEXT) {
            sorted[known++] = (struct placed_text){cells.items[i]->text, i};
        }
    }
    qsort(sorted, known, sizeof *sorted, by_text);
    text_add(out, "{\"texts\":[");
    int64_t last = -1;
    for (size_t i = 0; i < known; i++) {
        if (!i || by_text(&sorted[i - 1], &sorted[i])) {
            text_add(out, ++last ? "," : "");
            json_write_string(out, sorted[i].text);
        }
        at[sorted[i].place] = last;
    }
    text_add(out, "],\"at\":[");
    for (size_t i = 0; i < cells.count; i++) {
        text_add(out, i ? "," : "");
        text_add_integer(out, at[i]);
    }
    text_add(out, "]}");
    free(at);
    free(sorted);
}

static void write_numbers(struct text *out, struct column_cells cells, int digits) {
    for (size_t i = 0; i < cells.count; i++) {
        double number = cell_number(cells.items[i]);
        text_add_char(out, i ? ',' : '[');
        if (!isfinite(number)) {
            text_add(out, "null");
        } else if (digits && number != trunc(number)) {
            text_addf(out, "%.*g", digits, number);
        } else {
            text_add_number(out, number);
        }
    }
    text_add_char(out, ']');
}

void packing_write(struct text *out, const struct rows *rows, const struct row_list *chosen,
                   int digits) {
    struct column_cells cells = {.count = chosen ? chosen->count : rows_count(rows)};
    cells.items = mem_zeroed(cells.count, sizeof(void *));
    text_addf(out, "{\"count\":%zu,\"columns\":{", cells.count);
    const char *comma = "";
    for (size_t column = 0; column < rows->names.count; column++) {
        const char *name = rows->names.items[column];
        bool any = false;
        bool texts = false;
        for (size_t i = 0; i < cells.count; i++) {
            cells.items[i] = rows_at(rows, chosen ? chosen->items[i] : i, column);
            any = any || cells.items[i]->type != CELL_NULL;
            texts = texts || cells.items[i]->type == CELL_TEXT;
        }
        if (!any || text_ends_with(name, "_min") || text_ends_with(name, "_max")) {
            continue;
        }
        text_addf(out, "%s\n\"%s\":", comma, name);
        comma = ",";
        if (texts) {
            write_texts(out, cells);
        } else {
            write_numbers(out, cells, digits);
        }
    }
    text_add(out, "}}");
    free(cells.items);
}
