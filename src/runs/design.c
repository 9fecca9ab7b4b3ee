#include "runs/design/steps.h"

const struct cause_info causes[CAUSE_COUNT] = {
    [UNEXPLAINED] = {ROLE_SETUP, MAY_FOLLOW, "nothing shows it to be anything else"},
    [IS_STOCK_WORD] = {ROLE_SETUP, 0, NULL},
    [RESTATES_LABEL] = {ROLE_SETUP, 0, NULL},
    [IS_SETUP_WORD] = {ROLE_SETUP, ALWAYS_NAMES, "it describes what was under test"},
    [SET_BY_USER] = {ROLE_SETUP, ALWAYS_NAMES, "you set it"},
    [IS_REQUEST_FIELD] = {ROLE_WORKLOAD, NAMES_WORKLOAD, "it describes the requests"},
    [EQUALS_LENGTH] = {ROLE_WORKLOAD, 0, "it equals a length of its runs"},
    [FOLLOWS_LENGTHS] = {ROLE_WORKLOAD, 0, "runs that differ only in it differ in their requests"},
    [IS_SWEPT_COUNT] = {ROLE_WORKLOAD, NAMES_WORKLOAD,
                        "most loads ran with several request counts"},
    [NAMES_TEST] = {ROLE_WORKLOAD, NAMES_WORKLOAD, "it names a test that each folder has"},
    [IS_REPEAT_FIELD] = {ROLE_REPEAT, LEAVES, "it numbers or dates the runs"},
    [IS_LOAD] = {ROLE_LOAD, LEAVES | GUARDED, "it equals or follows the load"},
    [IS_COUNT] = {ROLE_LOAD, LEAVES | GUARDED, "it is the number of requests"},
    [IS_COUNTER] = {ROLE_REPEAT, LEAVES | GUARDED, "it counts the runs"},
    [IS_ID] = {ROLE_REPEAT, LEAVES | GUARDED, "it is an id that never recurs across loads"},
    [TELLS_RUNS_APART] = {ROLE_SETUP, MAY_FOLLOW, "it alone tells runs of one load apart"},
    [BY_OWNER + ROLE_SETUP] = {ROLE_SETUP, ALWAYS_NAMES, "benchdb.yaml says so"},
    [BY_OWNER + ROLE_WORKLOAD] = {ROLE_WORKLOAD, NAMES_WORKLOAD, "benchdb.yaml says so"},
    [BY_OWNER + ROLE_LOAD] = {ROLE_LOAD, LEAVES | GUARDED, "benchdb.yaml says so"},
    [BY_OWNER + ROLE_REPEAT] = {ROLE_REPEAT, LEAVES, "benchdb.yaml says so"},
};

static void hand_over_names(const struct work *work, struct design *design) {
    for (size_t i = 0; i < work->curves.count; i++) {
        const struct curve *curve = work->curves.items[i];
        struct named_curve *named = &design->curves.items[curve->index];
        named->model = mem_strdup(curve->model);
        named->workload = mem_strdup(curve->workload);
        named->setup = mem_strdup(curve->setup);
        named->input_length = rint(curve->lengths[LENGTH_IN]);
        named->output_length = rint(curve->lengths[LENGTH_OUT]);
        named->depth = rint(curve->depth);
    }
}

static void work_free(struct work *work) {
    struct pool *pools[] = {&work->keys, &work->studies, &work->terms, &work->forms, &work->curves};
    for (size_t i = 0; i < COUNT(pools); i++) {
        pool_free(pools[i]);
    }
    vocabulary_free(&work->vocabulary);
    arena_free(&work->memory);
    free(work->members);
}

static void group(struct work *work, struct run *const *runs, size_t count, struct design *design) {
    *work = (struct work){.members = mem_zeroed(count, sizeof *work->members), .count = count};
    for (size_t i = 0; i < count; i++) {
        work->members[i].run = runs[i];
    }
    design_free(design);
    design_resolve(work);
    design_read_words(work);
    design_read_numbers(work);
    design_draft_curves(work);
    design_guard(work);
    design_find_curves(work, design);
}

static bool is_servers(enum rank rank) {
    return rank == RANK_SERVER;
}

bool design_runs(struct run *const *runs, size_t count, struct design *design,
                 struct error *error) {
    struct work work;
    group(&work, runs, count, design);
    bool has_claimed = design_claim_server_settings(&work);
    has_claimed |= design_claim_editions(&work);
    if (has_claimed) {
        work_free(&work);
        group(&work, runs, count, design);
    }
    design_name_models(&work);
    design_name_workloads(&work);
    if (design_find_suites(&work)) {
        design_name_workloads(&work);
    }
    design_find_following(&work);
    design_find_setups(&work);
    design_name_setups(&work);
    bool ok = design_apply_templates(&work, error);
    hand_over_names(&work, design);
    design_list_factors(&work, design);
    design_summarize(&work, design);
    work_free(&work);
    for (size_t i = 0; has_claimed && i < count; i++) {
        evidence_drop(&runs[i]->evidence, is_servers);
    }
    return ok;
}

void design_free(struct design *design) {
    for (size_t i = 0; i < design->curves.count; i++) {
        free(design->curves.items[i].model);
        free(design->curves.items[i].workload);
        free(design->curves.items[i].setup);
    }
    for (size_t i = 0; i < design->factors.count; i++) {
        free(design->factors.items[i].study);
        free(design->factors.items[i].name);
        free(design->factors.items[i].examples);
    }
    for (size_t i = 0; i < design->summaries.count; i++) {
        free(design->summaries.items[i].study);
        free(design->summaries.items[i].line);
    }
    free(design->summaries.items);
    free(design->curves.items);
    free(design->factors.items);
    *design = (struct design){0};
}
