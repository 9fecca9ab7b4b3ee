/* Gives each run its final labels, its curve and its point. */
#include "base/parallel.h"
#include "model/variant.h"
#include "runs/design/steps.h"

/* Unknown columns add nothing, so a column added later leaves existing keys as they are. */
static void add_column(struct key *key, const struct run *run, enum column column) {
    if (column != COLUMN_COUNT && run_knows(run, column)) {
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
    if (!curve->form || member->form->hash < curve->form->hash) {
        curve->form = member->form;
    }
    curve->first_time = member->time < curve->first_time ? member->time : curve->first_time;
    curve->last_time = member->time > curve->last_time ? member->time : curve->last_time;
    for (enum length i = 0; i < LENGTH_COUNT && !member->mostly_failed; i++) {
        if (!isnan(member->measured[i])) {
            curve->sums[i] += round(1024 * member->measured[i]); /* exact in any order */
            curve->counts[i]++;
        }
    }
    curve->has_originals |= !member->is_row;
    curve->row = member->row > curve->row ? member->row : curve->row;
    curve->any_worked |= !member->mostly_failed;
}

int curve_by_key(const void *left, const void *right) {
    return memcmp(&(*(struct curve *const *)left)->key, &(*(struct curve *const *)right)->key,
                  sizeof(struct key));
}

static void put_labels(const struct member *member) {
    put_text(member->run, RUN_SWEEP, member->form->sweep);
    put_text(member->run, RUN_CONFIG, member->form->config);
    put_text(member->run, RUN_VARIANT, member->curve->variant);
}

static void start_curve(struct work *work, const struct member *member, struct design *design) {
    struct curve *curve = member->curve;
    *curve = (struct curve){.run = member->run,
                            .variant = variant_of(work, member),
                            .index = design->curves.count,
                            .fixed_load = member->load.fixed,
                            .piece = {member->piece[LENGTH_IN], member->piece[LENGTH_OUT]},
                            .first_time = member->time};
    put_labels(member);
    add_columns(&curve->key, member->run, IN_SERIES);
    add_column(&curve->key, member->run, curve->fixed_load);
    key_to_text(&curve->key, curve->key_text);
    memcpy(LIST_PUSH(&design->curves)->key, curve->key_text, KEY_TEXT_SIZE);
}

/* Safe on any thread. */
static void finish_run(void *work, size_t index) {
    const struct member *member = member_at(work, index);
    struct key key = member->curve->key;
    put_labels(member);
    add_columns(&key, member->run, IN_POINT);
    key_to_text(&key, member->run->grouping.point);
    memcpy(member->run->grouping.curve, member->curve->key_text, KEY_TEXT_SIZE);
}

void design_find_curves(struct work *work, struct design *design) {
    for (struct member *member = work->members; member < work->members + work->count; member++) {
        for (enum length i = 0; i < LENGTH_COUNT; i++) {
            member->piece[i] = member->piece[i] > 0 ? member->piece[i] : 0;
        }
        member->curve = pool_get(&work->curves, hash_curve(member), sizeof(struct curve));
        if (!member->curve->run) {
            start_curve(work, member, design);
        }
        add_run(member->curve, member);
        double x = member->load.name ? fmax(member->load.x, 0) : NAN;
        double *only = &member->form->only_load;
        *only =
            member->form->run == member->run || hash_number(*only) == hash_number(x) ? x : INFINITY;
    }
    parallel_for(work->count, RUNS_AT_ONCE, finish_run, work);
}
