#include "store/write/design_rows.h"

void design_rows_write(struct store *store, const struct design *design) {
    db_exec(store,
            "DELETE FROM benchdb_names; DELETE FROM benchdb_factors; DELETE FROM benchdb_designs");
    for (size_t i = 0; i < design->curves.count; i++) {
        const struct named_curve *curve = &design->curves.items[i];
        DB_RUN(store,
               "INSERT OR IGNORE INTO benchdb_names"
               " SELECT series_id, ?, ?, ?, ?, ?, ? FROM benchdb_series_keys WHERE series_key = ?",
               {TEXT(curve->model), TEXT(curve->workload), TEXT(curve->setup),
                REAL(curve->input_length), REAL(curve->output_length), REAL(curve->depth),
                TEXT(curve->key)});
    }
    for (size_t i = 0; i < design->factors.count; i++) {
        const struct factor *factor = &design->factors.items[i];
        DB_RUN(store, "INSERT INTO benchdb_factors VALUES (?, ?, ?, ?, ?, ?, ?)",
               {TEXT(factor->study), TEXT(factor->name), TEXT(factor->role), INT(factor->levels),
                TEXT(factor->examples), TEXT(factor->reason), TEXT(factor->other_role)});
    }
    for (size_t i = 0; i < design->summaries.count; i++) {
        const struct study_summary *summary = &design->summaries.items[i];
        DB_RUN(store, "INSERT INTO benchdb_designs VALUES (?, ?)",
               {TEXT(summary->study), TEXT(summary->line)});
    }
}
