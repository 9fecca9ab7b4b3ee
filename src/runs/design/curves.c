/* Gives each run its final labels, its curve and its point. */
#include "model/variant.h"
#include "runs/design/steps.h"

/* Unknown columns add nothing, so a column added later leaves existing keys as they are. */
static void add_column(struct key *key, const struct run *run, enum column column) {
    if (column != COLUMN_COUNT && !value_is_null(&run->values[column])) {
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
    for (enum column column = 0; column <= RUN_OSL; column++) {
        if (columns[column].role & role && column != first[0] && column != first[1] &&
            column != first[2]) {
            add_column(key, run, column);
        }
    }
}

static const char *variant_of(struct work *work, const struct member *member) {
    static const char *const keys[LENGTH_COUNT] = {"input", "output"};
    if (member->piece[LENGTH_IN] <= 0 && member->piece[LENGTH_OUT] <= 0) {
        return member->form->variant;
    }
    struct strings pairs = variant_pairs(member->form->variant);
    for (enum length i = 0; i < LENGTH_COUNT; i++) {
        if (member->piece[i] > 0) {
            strings_adopt(&pairs, text_format("%s=~%.0f", keys[i], member->piece[i]));
        }
    }
    struct text text = {0};
    spell_variant(&text, &pairs);
    const char *variant = arena_copy(&work->memory, text.data);
    text_free(&text);
    return variant;
}

static void add_run(struct curve *curve, const struct member *member) {
    const char *time = run_text(member->run, RUN_MEASURED_AT);
    if (!curve->form || member->form->hash < curve->form->hash) {
        curve->form = member->form;
    }
    curve->any_undated |= !time;
    if (time && (!curve->first_time || strcmp(time, curve->first_time) < 0)) {
        curve->first_time = time;
    }
    if (time && (!curve->last_time || strcmp(time, curve->last_time) > 0)) {
        curve->last_time = time;
    }
    for (enum length i = 0; i < LENGTH_COUNT && !member->mostly_failed; i++) {
        if (!isnan(member->measured[i])) {
            curve->sums[i] += round(1024 * member->measured[i]); /* exact in any order */
            curve->counts[i]++;
        }
    }
    curve->any_worked |= !member->mostly_failed;
}

int curve_by_key(const void *left, const void *right) {
    return memcmp(&(*(struct curve *const *)left)->key, &(*(struct curve *const *)right)->key,
                  sizeof(struct key));
}

void design_find_curves(struct work *work, struct design *design) {
    struct map points = {0}; /* the first run of each */
    for (size_t i = 0; i < work->count; i++) {
        struct member *member = &work->members[i];
        struct run *run = member->run;
        member->piece[LENGTH_IN] = fmax(member->piece[LENGTH_IN], 0);
        member->piece[LENGTH_OUT] = fmax(member->piece[LENGTH_OUT], 0);
        uint64_t hash = hash_curve(member);
        struct curve *curve = member->curve = pool_get(&work->curves, hash, sizeof *curve);
        curve->variant = curve->run ? curve->variant : variant_of(work, member);
        put_text(run, RUN_SWEEP, member->form->sweep);
        put_text(run, RUN_CONFIG, member->form->config);
        put_text(run, RUN_VARIANT, curve->variant);
        if (!curve->run) {
            curve->run = run;
            memcpy(curve->piece, member->piece, sizeof curve->piece);
            curve->fixed_load = member->load.fixed;
            curve->index = design->curves.count;
            add_columns(&curve->key, run, IN_SERIES);
            add_column(&curve->key, run, curve->fixed_load);
            key_to_text(&curve->key, LIST_PUSH(&design->curves)->key);
        }
        add_run(curve, member);
        double x = member->load.name ? fmax(member->load.x, 0) : NAN;
        double *only = &member->form->only_load;
        *only = member->form->run == run || hash_number(*only) == hash_number(x) ? x : INFINITY;
        size_t first =
            (size_t)map_default(&points, mix(hash, member->load.hash), (int64_t)i + 1) - 1;
        if (first < i) {
            run->grouping = work->members[first].run->grouping;
        } else {
            struct key key = curve->key;
            add_columns(&key, run, IN_POINT);
            key_to_text(&key, run->grouping.point);
            memcpy(run->grouping.curve, design->curves.items[curve->index].key, KEY_TEXT_SIZE);
        }
    }
    map_free(&points);
}
