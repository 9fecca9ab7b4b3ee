#include "store/write/assumptions.h"

#include "store/db.h"

#include <math.h>

void store_set_slo(struct store *store, const char *column, double value) {
    DB_RUN(store, "INSERT INTO slo (ttft_ms) SELECT NULL WHERE NOT EXISTS (SELECT 1 FROM slo)");
    DB_RUN(
        store,
        "UPDATE slo SET ttft_ms = iif(?1 = 'ttft_ms', ?2, ttft_ms), tpot_ms = iif(?1 = 'tpot_ms', ?2, tpot_ms),"
        " e2e_ms = iif(?1 = 'e2e_ms', ?2, e2e_ms), attainment = iif(?1 = 'attainment', ?2, attainment)",
        {TEXT(column), REAL(value)});
}

void store_set_price(struct store *store, const char *hardware, double usd_per_gpu_hour) {
    DB_RUN(store, "DELETE FROM prices WHERE hardware = ?", {TEXT(hardware)});
    if (!isnan(usd_per_gpu_hour)) {
        DB_RUN(store, "INSERT INTO prices (hardware, usd_per_gpu_hour) VALUES (?, ?)",
               {TEXT(hardware), REAL(usd_per_gpu_hour)});
    }
}
