#include "labels/resolve.h"

#include "base/mem.h"
#include "labels/doubts.h"
#include "model/kinds.h"

#include <string.h>

static const struct claim *best(const struct run *run, enum column column) {
    return evidence_best(&run->evidence, columns[column].name);
}

static enum rank worse(enum rank a, enum rank b) {
    return a > b ? a : b;
}

/* A rollup's row looks the same for an aggregated job that uses part of its node. So its roles are
 * dropped where the job's other files count GPUs, and name no roles. */
static bool roles_are_refuted(const struct run *run) {
    bool counted = false;
    for (size_t i = 0; i < run->evidence.count; i++) {
        const struct claim *claim = &run->evidence.items[i];
        if (claim->rank != RANK_ROLLUP && text_equal(claim->key, columns[RUN_DECODE_GPUS].name)) {
            return false;
        }
        counted = counted ||
                  (text_equal(claim->key, columns[RUN_GPUS].name) && !rank_is_users(claim->rank) &&
                   claim->rank != RANK_ROLLUP && claim->rank != RANK_PATH_HINT);
    }
    return counted;
}

/* A count may also follow from the two roles, or from a parallel size that the user gave. */
static void resolve_gpus(struct run *run) {
    const struct claim *stated = best(run, RUN_GPUS);
    const struct claim *prefill = best(run, RUN_PREFILL_GPUS);
    const struct claim *decode = best(run, RUN_DECODE_GPUS);
    if (decode && roles_are_refuted(run)) {
        run->values[RUN_PREFILL_GPUS] = run->values[RUN_DECODE_GPUS] = VALUE_NULL;
        prefill = decode = NULL;
    }
    const struct claim *tp = best(run, RUN_TP);
    const enum rank none = RANK_PATH_LABEL;
    enum rank rank = stated ? stated->rank : none;
    if (prefill && decode && worse(prefill->rank, decode->rank) < rank) {
        rank = worse(prefill->rank, decode->rank);
        run_set(run, RUN_GPUS, prefill->value.number + decode->value.number);
    } else if (!prefill && !decode && tp && rank_is_users(tp->rank) && rank >= RANK_PATH_HINT) {
        rank = tp->rank;
        run_set(run, RUN_GPUS,
                formula_gpus(tp->value.number, run_number(run, RUN_PP), run_number(run, RUN_DP),
                             run_number(run, RUN_DP_ATTENTION) == 1));
    }
    run_set_text(run, RUN_GPUS_FROM, rank == none ? NULL : rank_name(rank));
}

static void resolve_x(struct run *run) {
    static const enum column loads[] = {RUN_REQUEST_RATE, RUN_CONCURRENCY, RUN_BATCH_SIZE};
    const struct claim *name = best(run, RUN_X_NAME);
    const struct claim *x = best(run, RUN_X_VALUE);
    for (size_t i = 0; i < COUNT(loads) && !run_text(run, RUN_X_NAME); i++) {
        if (!isnan(run_number(run, loads[i]))) {
            run_set_text(run, RUN_X_NAME, columns[loads[i]].name);
        }
    }
    if (!run_text(run, RUN_X_NAME) && kind_has(run_text(run, RUN_KIND), KIND_SERVED)) {
        run_set_text(run, RUN_X_NAME, columns[RUN_REQUEST_RATE].name);
    }
    const char *x_name = run_text(run, RUN_X_NAME);
    const struct claim *named = x_name ? evidence_best(&run->evidence, x_name) : NULL;
    bool overruled = x && ((name && name->rank < x->rank) ||
                           (named && rank_is_users(named->rank) && named->rank < x->rank));
    if (!x || overruled) {
        const char *digits = named ? named->value.text : NULL;
        char *end = NULL;
        double number = digits ? strtod(digits, &end) : named ? named->value.number : NAN;
        run->values[RUN_X_VALUE].number = (end && *end) || !isfinite(number) ? NAN : number;
    }
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void resolve_variant(struct run *run) {
    const char *varied = isnan(run_number(run, RUN_X_VALUE)) ? NULL : run_text(run, RUN_X_NAME);
    struct strings pairs = {0};
    for (size_t i = 0; i < run->evidence.count; i++) {
        const struct claim *claim = &run->evidence.items[i];
        if (claim->value.text && *claim->value.text && !doubts_own_key(claim->key) &&
            column_find(claim->key) == COLUMN_COUNT &&
            evidence_best(&run->evidence, claim->key) == claim && !text_equal(claim->key, varied) &&
            (claim->rank <= RANK_YAML || claim->rank == RANK_RECORD ||
             !text_in(claim->value.text, "none off"))) {
            strings_adopt(&pairs, text_format("%s=%s", claim->key, claim->value.text));
        }
    }
    if (run_text(run, RUN_VARIANT)) {
        strings_add(&pairs, run_text(run, RUN_VARIANT));
    }
    if (pairs.count) {
        qsort(pairs.items, pairs.count, sizeof(char *), compare_strings);
    }
    struct text variant = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        text_join(&variant, " ", pairs.items[i]);
    }
    run_set_text(run, RUN_VARIANT, variant.data);
    text_free(&variant);
    strings_free(&pairs);
}

/* Unknown columns add nothing, so a column added later leaves existing keys as they are. */
static void add_column(struct key *key, const struct run *run, enum column column) {
    if (!value_is_null(&run->values[column])) {
        key_add_text(key, columns[column].name);
        key_add_text(key, run_text(run, column));
        key_add_number(key, run_number(run, column));
    }
}

/* Warehouses store the keys, so the order is fixed: these three, then that of the table. */
static void add_columns(struct key *key, const struct run *run, enum column_role role) {
    static const enum column first[] = {RUN_TOOL, RUN_KIND, RUN_COMMIT_ID};
    for (size_t i = 0; i < COUNT(first) && role == IN_SERIES; i++) {
        add_column(key, run, first[i]);
    }
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        if (columns[column].role & role && column != first[0] && column != first[1] &&
            column != first[2]) {
            add_column(key, run, column);
        }
    }
}

void resolve_labels(struct run *run) {
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        if (column_is_resolved(column)) {
            const struct claim *claim = best(run, column);
            value_clear(&run->values[column]);
            if (claim && !text_equal(claim->value.text, "")) {
                run->values[column] = value_copy(&claim->value);
            }
        }
    }
    if (!run_text(run, RUN_PROFILE)) {
        const char *hardware = run_text(run, RUN_HARDWARE);
        run_set_text(run, RUN_PROFILE, hardware ? hardware : "default");
    }
    resolve_gpus(run);
    resolve_x(run);
    resolve_variant(run);

    struct key key = {0};
    add_columns(&key, run, IN_SERIES);
    if (text_equal(run_text(run, RUN_X_NAME), columns[RUN_REQUEST_RATE].name)) {
        add_column(&key, run, RUN_CONCURRENCY);
    }
    key_to_text(&key, run->grouping.curve);
    add_columns(&key, run, IN_POINT);
    key_to_text(&key, run->grouping.point);
}
