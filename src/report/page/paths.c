#include "report/page/paths.h"

#include "base/mem.h"

void html_paths_add(struct html_paths *paths, const struct rows *rows) {
    for (size_t column = 0; column < rows->names.count; column++) {
        bool is_path = text_in(rows->names.items[column], "path log_path");
        for (size_t row = 0; is_path && row < rows_count(rows); row++) {
            if (rows_at(rows, row, column)->type == CELL_TEXT) {
                *LIST_PUSH(paths) = rows_at(rows, row, column)->text;
            }
        }
    }
}

void html_paths_shorten(struct html_paths *paths) {
    size_t shared = paths->count ? strlen(paths->items[0]) : 0;
    for (size_t i = 1; i < paths->count; i++) {
        while (strncmp(paths->items[0], paths->items[i], shared) != 0) {
            shared--;
        }
    }
    for (int slashes = 0; shared; shared--) {
        if (paths->items[0][shared - 1] == '/' && ++slashes == 2) {
            break;
        }
    }
    for (size_t i = 0; i < paths->count; i++) {
        memmove(paths->items[i], paths->items[i] + shared, strlen(paths->items[i] + shared) + 1);
    }
    free(paths->items);
}
