#include "store/write/server_rows.h"

#include "read/timestamp.h"

#include <stdio.h>

void db_put_server_rows(struct store *store, int64_t run_id, const struct run *run) {
    if (run->settings_text) {
        DB_RUN(store, "REPLACE INTO benchdb_settings (run_id, document) VALUES (?, ?)",
               {INT(run_id), TEXT(run->settings_text)});
    }
    if (run->server_samples.count) {
        DB_RUN(store, "DELETE FROM benchdb_server_samples WHERE run_id = ?", {INT(run_id)});
    }
    for (size_t i = 0; i < run->server_samples.count; i++) {
        const struct server_sample *sample = &run->server_samples.items[i];
        char time[TIMESTAMP_TEXT_SIZE];
        DB_RUN(store,
               "INSERT OR FAIL INTO benchdb_server_samples (run_id, name, seq, sampled_at, value)"
               " VALUES (?, ?, ?, ?, ?)",
               {INT(run_id), TEXT(sample->name), INT(i + 1),
                TEXT(timestamp_format((struct timestamp){sample->time_s, true}, time)),
                REAL(sample->value)});
    }
}

void db_load_server_rows(struct store *store, int64_t run_id, struct run *run) {
    run->settings_text =
        DB_TEXT(store, "SELECT document FROM benchdb_settings WHERE run_id = ?", {INT(run_id)});
    sqlite3_stmt *row = DB_QUERY(
        store,
        "SELECT coalesce(sampled_at, ''), name, value FROM benchdb_server_samples WHERE run_id = ? ORDER BY seq",
        {INT(run_id)});
    while (db_step(store, row)) {
        struct timestamp time = {NAN, true};
        timestamp_parse(db_column_text(store, row, 0), &(enum date_order){DATE_ORDER_UNKNOWN},
                        &time);
        struct server_sample *sample = LIST_PUSH(&run->server_samples);
        *sample = (struct server_sample){time.seconds, "", db_column_number(row, 2)};
        snprintf(sample->name, sizeof sample->name, "%s", db_column_text(store, row, 1));
    }
}
