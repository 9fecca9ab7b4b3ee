/* The columns of `runs` that importers and labels fill. A new one is a line here and a migration.
 */
#ifndef BENCHDB_MODEL_COLUMNS_H
#define BENCHDB_MODEL_COLUMNS_H

#include <stdbool.h>

enum column_type {
    TYPE_TEXT,
    TYPE_COUNT, /* a whole number from 0 up */
    TYPE_SIZE,  /* a whole number from 1 up; a tool's 0 means unknown */
    TYPE_REAL,  /* a number from 0 up */
    TYPE_FLAG,
};

enum column_role {
    MEASURED = 0,      /* comes from the record alone */
    LABELLED = 1 << 0, /* resolved from ranked evidence, and the user may set it */
    DERIVED = 1 << 1,  /* written by the resolver */
    IN_SERIES = 1 << 2,
    IN_POINT = 1 << 3,
    SETUP = LABELLED | IN_SERIES,
    LOAD = LABELLED | IN_POINT,
};

/* clang-format off */
#define LATENCY_COLUMNS(X, ID, name)                                                               \
    X(MEAN_##ID##_MS, "mean_" name "_ms", TYPE_REAL, MEASURED)                                     \
    X(MEDIAN_##ID##_MS, "median_" name "_ms", TYPE_REAL, MEASURED)                                 \
    X(STD_##ID##_MS, "std_" name "_ms", TYPE_REAL, MEASURED)                                       \
    X(P90_##ID##_MS, "p90_" name "_ms", TYPE_REAL, MEASURED)                                       \
    X(P95_##ID##_MS, "p95_" name "_ms", TYPE_REAL, MEASURED)                                       \
    X(P99_##ID##_MS, "p99_" name "_ms", TYPE_REAL, MEASURED)

#define ROLE_COLUMNS(X, ID, name)                                                                  \
    X(ID##_GPUS, name "_gpus", TYPE_SIZE, SETUP)                                                   \
    X(ID##_WORKERS, name "_workers", TYPE_SIZE, SETUP)                                             \
    X(ID##_TP, name "_tp", TYPE_SIZE, SETUP)                                                       \
    X(ID##_EP, name "_ep", TYPE_SIZE, SETUP)                                                       \
    X(ID##_DP, name "_dp", TYPE_SIZE, SETUP)

#define RUN_COLUMNS(X)                                                                             \
    X(TOOL, "tool", TYPE_TEXT, IN_SERIES)                                                          \
    X(TOOL_VERSION, "tool_version", TYPE_TEXT, MEASURED)                                           \
    X(KIND, "kind", TYPE_TEXT, IN_SERIES)                                                          \
    X(MEASURED_AT, "measured_at", TYPE_TEXT, MEASURED)                                             \
    X(COMMIT_ID, "commit_id", TYPE_TEXT, SETUP)                                                    \
    X(PROFILE, "profile", TYPE_TEXT, SETUP)                                                        \
    X(SWEEP, "sweep", TYPE_TEXT, SETUP)                                                            \
    X(CONFIG, "config", TYPE_TEXT, SETUP)                                                          \
    X(VARIANT, "variant", TYPE_TEXT, SETUP)                                                        \
    X(X_NAME, "x_name", TYPE_TEXT, SETUP)                                                          \
    X(X_VALUE, "x", TYPE_REAL, LOAD)                                                               \
    X(SEED, "seed", TYPE_COUNT, LABELLED)                                                          \
    X(MODEL, "model", TYPE_TEXT, SETUP)                                                            \
    X(FRAMEWORK, "framework", TYPE_TEXT, SETUP)                                                    \
    X(FRAMEWORK_VERSION, "framework_version", TYPE_TEXT, SETUP)                                    \
    X(PRECISION, "precision", TYPE_TEXT, SETUP)                                                    \
    X(HARDWARE, "hardware", TYPE_TEXT, SETUP)                                                      \
    X(GPUS, "gpus", TYPE_SIZE, SETUP)                                                              \
    X(GPUS_FROM, "gpus_from", TYPE_TEXT, DERIVED)                                                  \
    X(TP, "tp", TYPE_SIZE, SETUP)                                                                  \
    X(PP, "pp", TYPE_SIZE, SETUP)                                                                  \
    X(EP, "ep", TYPE_SIZE, SETUP)                                                                  \
    X(DP, "dp", TYPE_SIZE, SETUP)                                                                  \
    X(DP_ATTENTION, "dp_attention", TYPE_FLAG, SETUP)                                              \
    X(KV_POOL_TOKENS, "kv_pool_tokens", TYPE_SIZE, LABELLED)                                       \
    ROLE_COLUMNS(X, PREFILL, "prefill")                                                            \
    ROLE_COLUMNS(X, DECODE, "decode")                                                              \
    X(DATASET, "dataset", TYPE_TEXT, SETUP)                                                        \
    X(CONCURRENCY, "concurrency", TYPE_SIZE, LOAD)                                                 \
    X(REQUEST_RATE, "request_rate", TYPE_REAL, LOAD)                                               \
    X(BATCH_SIZE, "batch_size", TYPE_SIZE, LOAD)                                                   \
    X(ISL, "isl", TYPE_COUNT, SETUP)                                                               \
    X(OSL, "osl", TYPE_COUNT, SETUP)                                                               \
    X(DURATION_S, "duration_s", TYPE_REAL, MEASURED)                                               \
    X(COMPLETED, "completed", TYPE_COUNT, MEASURED)                                                \
    X(FAILED, "failed", TYPE_COUNT, MEASURED)                                                      \
    X(TOTAL_INPUT_TOKENS, "total_input_tokens", TYPE_COUNT, MEASURED)                              \
    X(TOTAL_OUTPUT_TOKENS, "total_output_tokens", TYPE_COUNT, MEASURED)                            \
    X(TOTAL_CACHED_TOKENS, "total_cached_tokens", TYPE_COUNT, MEASURED)                            \
    X(REQUEST_THROUGHPUT, "request_throughput", TYPE_REAL, MEASURED)                               \
    X(OUTPUT_THROUGHPUT, "output_throughput", TYPE_REAL, MEASURED)                                 \
    X(TOTAL_THROUGHPUT, "total_throughput", TYPE_REAL, MEASURED)                                   \
    X(ACCEPT_LENGTH, "accept_length", TYPE_REAL, MEASURED)                                         \
    X(AUDIO_S, "audio_s", TYPE_REAL, MEASURED)                                                     \
    X(ERROR, "error", TYPE_TEXT, MEASURED)                                                         \
    X(WINDOW_START_S, "window_start_s", TYPE_REAL, MEASURED)                                       \
    X(WINDOW_END_S, "window_end_s", TYPE_REAL, MEASURED)                                           \
    LATENCY_COLUMNS(X, TTFT, "ttft")                                                               \
    LATENCY_COLUMNS(X, TPOT, "tpot")                                                               \
    LATENCY_COLUMNS(X, ITL, "itl")                                                                 \
    LATENCY_COLUMNS(X, E2E, "e2e")
/* clang-format on */

#define COLUMN_ID(id, name, type, role) RUN_##id,
enum column { RUN_COLUMNS(COLUMN_ID) COLUMN_COUNT };
#undef COLUMN_ID

/* Offsets from RUN_PREFILL_GPUS or RUN_DECODE_GPUS. */
enum role_part { ROLE_GPUS, ROLE_WORKERS, ROLE_TP, ROLE_EP, ROLE_DP };

struct column_info {
    const char *name;
    enum column_type type;
    unsigned role;
};

extern const struct column_info columns[COLUMN_COUNT];

/* COLUMN_COUNT if there is none of that name. */
enum column column_find(const char *name);

/* Whether evidence decides the column, and not the record alone. */
bool column_is_resolved(enum column column);

/* NULL if the number suits the column; else what it should be, such as "a whole number". */
const char *column_objection(enum column column, double number);

#endif
