/* Writes flat objects without holding them all. Rows need their header first, so they take two
 * passes over the runs. */
#include "read/json.h"
#include "report/export/exports.h"

enum { RUNS_PER_PART = 500 };

struct writing {
    const struct presentation *how;
    FILE *stream;
    struct error *error;
    struct rows rows;
    struct text text;
    size_t flushed; /* rows */
    struct export_counts counts;
};

static void note_keys(struct writing *writing, const cJSON *object) {
    for (const cJSON *item = object->child; item; item = item->next) {
        if (rows_find(&writing->rows, item->string) == writing->rows.names.count) {
            strings_add(&writing->rows.names, item->string);
        }
    }
}

static void flush(struct writing *writing, bool last) {
    if (writing->how->format == FORMAT_JSON) {
        text_add(&writing->text, !last ? "" : writing->counts.written ? "\n]\n" : "[]\n");
    } else if (last || !format_needs_all_rows(writing->how->format)) {
        format_rows(&writing->text, &writing->rows, writing->how, writing->flushed, last,
                    writing->error);
        writing->flushed += rows_count(&writing->rows);
        rows_clear(&writing->rows);
    }
    (void)fwrite(text_string(&writing->text), 1, writing->text.length, writing->stream);
    text_truncate(&writing->text, 0);
}

static void add_cells(struct rows *rows, const cJSON *object) {
    for (size_t column = 0; column < rows->names.count; column++) {
        const cJSON *item = json_get(object, rows->names.items[column]);
        if (cJSON_IsNumber(item)) {
            rows_add_real(rows, item->valuedouble);
        } else {
            rows_add_text(rows, cJSON_IsBool(item) ? (cJSON_IsTrue(item) ? "true" : "false")
                                                   : cJSON_GetStringValue(item));
        }
    }
}

static void write_object(struct writing *writing, const cJSON *object) {
    if (writing->how->format == FORMAT_JSON) {
        text_add(&writing->text, writing->counts.written ? ",\n  " : "[\n  ");
        json_write_nested(&writing->text, object, 2, 1);
    } else {
        add_cells(&writing->rows, object);
    }
    if (++writing->counts.written % RUNS_PER_PART == 0) {
        flush(writing, false);
    }
}

static bool each_object(struct store *store, const struct flat_export *export,
                        struct writing *writing, void (*take)(struct writing *, const cJSON *),
                        struct error *error) {
    struct cursor *cursor = store_open_view(store, &export->request, error);
    struct rows runs = {0};
    writing->counts.left_out = 0;
    for (bool more = cursor; more && !ferror(writing->stream); rows_clear(&runs)) {
        more = cursor_fetch(cursor, &runs, RUNS_PER_PART);
        for (size_t row = 0; row < rows_count(&runs); row++) {
            cJSON *object = export->make(&runs, row);
            if (object) {
                take(writing, object);
            }
            writing->counts.left_out += !object;
            cJSON_Delete(object);
        }
    }
    rows_free(&runs);
    cursor_close(cursor);
    return store_ok(store, error);
}

bool export_flat(struct store *store, const struct flat_export *export,
                 const struct presentation *how, FILE *stream, struct export_counts *counts,
                 struct error *error) {
    struct writing writing = {.how = how, .stream = stream, .error = error};
    bool ok =
        (how->format == FORMAT_JSON || each_object(store, export, &writing, note_keys, error)) &&
        each_object(store, export, &writing, write_object, error);
    if (ok) {
        flush(&writing, true);
    }
    *counts = writing.counts;
    rows_free(&writing.rows);
    text_free(&writing.text);
    return ok && !error_is_set(error);
}
