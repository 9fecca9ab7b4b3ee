/* Keeps the table benchdb_names, whose rows come from src/labels and not from a view. */
#include "labels/curve.h"
#include "model/variant.h"
#include "store/managed.h"

static double length_of(const struct rows *labels, size_t row, const char *asked,
                        const char *measured) {
    double length = rows_number(labels, row, asked);
    return isnan(length) ? rows_number(labels, row, measured) : length;
}

static double depth_of(const struct rows *labels, size_t row) {
    char *stated = variant_value(rows_text(labels, row, "variant"), "depth");
    char *end = NULL;
    double depth = stated ? strtod(stated, &end) : NAN;
    depth = stated ? (end == stated || *end ? NAN : depth)
            : text_equal(rows_text(labels, row, "tool"), "llama-bench") ? 0
                                                                        : NAN;
    free(stated);
    return depth;
}

void db_store_names(struct store *store) {
    struct rows labels = {0};
    db_read_query(store, "series_labels", &labels);
    size_t count = rows_count(&labels);
    struct curve_name *names = curve_name_all(&labels);
    db_exec(store, "DELETE FROM benchdb_names");
    for (size_t i = 0; i < count; i++) {
        size_t row = names[i].row;
        DB_RUN(store, "INSERT INTO benchdb_names VALUES (?, ?, ?, ?, ?, ?, ?)",
               {INT(rows_number(&labels, row, "series_id")), TEXT(names[i].model),
                TEXT(names[i].workload), TEXT(names[i].setup.data),
                REAL(length_of(&labels, row, "isl", "mean_input_tokens")),
                REAL(length_of(&labels, row, "osl", "mean_output_tokens")),
                REAL(depth_of(&labels, row))});
    }
    /* The curves of one workload share its lengths, so that they line up in a table. */
    db_exec(
        store,
        "UPDATE benchdb_names SET input_length = w.input, output_length = w.output FROM ("
        "SELECT series_id AS id, round(avg(input_length) OVER alike) AS input,"
        " round(avg(output_length) OVER alike) AS output"
        " FROM benchdb_names WINDOW alike AS (PARTITION BY model, workload)) AS w WHERE series_id = w.id");
    curve_free_names(names, count);
    rows_free(&labels);
}

void db_renew_names(struct store *store) {
    if (!db_is_current(store, "names")) {
        db_store_names(store);
        db_exec(store, "INSERT INTO benchdb_current VALUES ('names')");
    }
}
