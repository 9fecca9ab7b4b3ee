/* The design of experiments, on runs in memory. */
#include "labels/path.h"
#include "runs/design.h"
#include "unit.h"

enum { MOST_RUNS = 600 };

struct lab {
    struct run *runs[MOST_RUNS];
    size_t count;
    struct design design;
};

/* A closed loop of `users`, which the record states unless that is negative. */
static struct run *measure(struct lab *lab, double users, double input, double requests) {
    struct run *run = lab->runs[lab->count++] = run_new("custom", "serving");
    run_set_text(run, RUN_MODEL, "example/model-8b");
    run_set(run, RUN_CONCURRENCY, users > 0 ? users : NAN);
    run_set(run, RUN_COMPLETED, requests);
    run_set(run, RUN_TOTAL_INPUT_TOKENS, round(requests * input));
    run_set(run, RUN_TOTAL_OUTPUT_TOKENS, requests * 100);
    run_set(run, RUN_MEAN_E2E_MS, 2000);
    run_set(run, RUN_REQUEST_THROUGHPUT, 0.49 * fabs(users));
    return run;
}

/* Takes over the path. */
static void place(struct run *run, char *path) {
    run_finish(run);
    run->study = "/lab";
    run->place = (struct run_place){.path = path, .one_load = true};
    labels_from_path(run);
}

static struct run *add(struct lab *lab, const char *name, double users, double input) {
    struct run *run = measure(lab, users, input, 400);
    place(run, text_format("lab/%s.json", name));
    return run;
}

static void work_out(struct lab *lab) {
    assert_true(design_runs(lab->runs, lab->count, &lab->design, &(struct error){0}));
}

static const struct named_curve *curve_of(const struct lab *lab, const struct run *run) {
    const struct named_curve *curve = lab->design.curves.items;
    while (!text_equal(curve->key, run->grouping.curve)) {
        curve++;
    }
    return curve;
}

static void clear(struct lab *lab) {
    while (lab->count) {
        run_free(lab->runs[--lab->count]);
    }
    design_free(&lab->design);
}

/* Works the runs out, and expects these set-ups of them, in their order. */
static void expect_setups(struct lab *lab, const char *wanted) {
    work_out(lab);
    struct text names = {0};
    for (size_t i = 0; i < lab->count; i++) {
        text_join(&names, "|", curve_of(lab, lab->runs[i])->setup);
    }
    assert_string_equal(names.data, wanted);
    text_free(&names);
    clear(lab);
}

static size_t curves_of(struct lab *lab) {
    work_out(lab);
    size_t curves = lab->design.curves.count;
    clear(lab);
    return curves;
}

static void setups_that_never_meet_at_one_load_stay_apart(void **state) {
    struct lab *lab = *state;
    add(lab, "cold_c1", 1, 500);
    add(lab, "cold_c2", 2, 500);
    add(lab, "tuned_c8", 8, 500);
    expect_setups(lab, "cold|cold|tuned");
}

static void a_word_that_one_setup_adds_on_another_workload_is_setup(void **state) {
    struct lab *lab = *state;
    add(lab, "base", 8, 500);
    add(lab, "base-eagle", 8, 4000);
    expect_setups(lab, "base|base-eagle");
}

static void a_word_in_the_place_of_a_setups_is_setup(void **state) {
    struct lab *lab = *state;
    add(lab, "base/chat", 8, 500);
    add(lab, "base/rag", 8, 4000);
    add(lab, "eagle/chat", 8, 500);
    add(lab, "medusa/rag", 8, 4000);
    add(lab, "ngram/rag", 8, 32000);
    expect_setups(lab, "base|base|eagle|medusa|ngram");
}

static void lengths_that_differ_a_little_make_no_word_a_workload(void **state) {
    struct lab *lab = *state;
    add(lab, "alpha", 8, 200);
    add(lab, "beta", 8, 250);
    expect_setups(lab, "alpha|beta");
}

static void wobble_of_a_few_requests_splits_no_curve(void **state) {
    struct lab *lab = *state;
    place(measure(lab, 1, 130, 8), mem_strdup("lab/c1.json"));
    place(measure(lab, 8, 230, 80), mem_strdup("lab/c8.json"));
    assert_int_equal(curves_of(lab), 1);
    place(measure(lab, 1, 130, 8), mem_strdup("lab/c1.json"));
    place(measure(lab, 8, 2300, 80), mem_strdup("lab/c8.json"));
    assert_int_equal(curves_of(lab), 2);
}

static void lengths_without_a_gap_fall_into_a_few_workloads_of_one_setup(void **state) {
    struct lab *lab = *state;
    for (size_t i = 0; i < 500; i++) {
        add(lab, "fp8", 8, 1000 + 10 * (double)i);
    }
    work_out(lab);
    assert_in_range(lab->design.curves.count, 5, 16); /* 6 times apart, in steps of under 1.5 */
    for (size_t i = 0; i < lab->count; i++) {
        assert_string_equal(curve_of(lab, lab->runs[i])->setup, "fp8");
    }
    clear(lab);
}

static void a_failed_run_has_the_workload_of_its_names_siblings(void **state) {
    struct lab *lab = *state;
    add(lab, "alpha/brief", 8, 100);
    struct run *sibling = add(lab, "alpha/tome", 8, 8000);
    add(lab, "beta/brief", 8, 100);
    struct run *failed = measure(lab, 8, 0, 0);
    run_set(failed, RUN_FAILED, 400);
    place(failed, mem_strdup("lab/beta/tome.json"));
    work_out(lab);
    assert_string_equal(curve_of(lab, failed)->workload, curve_of(lab, sibling)->workload);
    expect_setups(lab, "alpha|alpha|beta|beta");
}

static void measured_lengths_are_the_workload_that_another_asked_for(void **state) {
    struct lab *lab = *state;
    struct run *measured = add(lab, "alpha", 8, 1030);
    add(lab, "beta_isl1024_osl100", 8, 1024);
    work_out(lab);
    assert_string_equal(curve_of(lab, measured)->workload, "1024/100");
    expect_setups(lab, "alpha|beta");
}

static void the_load_is_what_varies_or_else_what_governs(void **state) {
    static const struct {
        double rates[2];
        double caps[2];
        const char *load;
    } cases[] = {{{50, 50}, {1, 8}, "concurrency"},   {{1e9, 1e9}, {1, 8}, "concurrency"},
                 {{1, 50}, {8, 8}, "request_rate"},   {{50, 50}, {8, 8}, "concurrency"},
                 {{4, 4}, {8, 8}, "request_rate"},    {{10, 80}, {1, 8}, "concurrency"},
                 {{1, 2}, {1e6, 1e6}, "request_rate"}};
    struct lab *lab = *state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (size_t j = 0; j < 2; j++) {
            struct run *run = measure(lab, cases[i].caps[j], 500, 400);
            run_set(run, RUN_REQUEST_RATE, cases[i].rates[j]);
            place(run, text_format("lab/rep%zu.json", j));
        }
        work_out(lab);
        assert_string_equal(run_text(lab->runs[0], RUN_X_NAME), cases[i].load);
        assert_int_equal(curves_of(lab), 1);
    }
}

static void an_unknown_load_is_not_unlimited(void **state) {
    struct lab *lab = *state;
    struct run *paced = add(lab, "paced", -8, 500);
    struct run *at_once = add(lab, "burst", -300, 500);
    work_out(lab);
    assert_null(run_text(paced, RUN_X_NAME));
    assert_string_equal(run_text(at_once, RUN_X_NAME), "request_rate");
    clear(lab);
}

static void ids_of_marked_repeats_keep_nothing_apart(void **state) {
    struct lab *lab = *state;
    add(lab, "m_rep1_38769a", 8, 500);
    add(lab, "m_rep2_f1ba91", 8, 500);
    assert_int_equal(curves_of(lab), 1);
    add(lab, "m_38769a", 8, 500);
    add(lab, "m_f1ba91", 8, 500);
    assert_int_equal(curves_of(lab), 2);
}

static void add_commit(struct lab *lab, const char *commit, const char *time) {
    struct run *run = measure(lab, 8, 500, 400);
    run_set_text(run, RUN_COMMIT_ID, commit);
    run_set_text(run, RUN_MEASURED_AT, time);
    place(run, text_format("lab/nightly/%s.json", commit));
}

static void commits_are_one_setup_only_if_they_follow_one_another(void **state) {
    struct lab *lab = *state;
    add_commit(lab, "a1b2c3d", "2026-03-01T12:00:00Z");
    add_commit(lab, "9e8f7a6", "2026-03-02T12:00:00Z");
    expect_setups(lab, "nightly|nightly");
    add_commit(lab, "a1b2c3d", "2026-03-01T12:00:00Z");
    add_commit(lab, "9e8f7a6", "2026-03-02T12:00:00Z");
    add_commit(lab, "a1b2c3d", "2026-03-03T12:00:00Z");
    expect_setups(lab, "@a1b2c3d|@9e8f7a6|@a1b2c3d");
}

static void a_name_starts_with_the_hardware_and_has_no_stock_word(void **state) {
    struct lab *lab = *state;
    add(lab, "fp8_h100/results", 8, 500);
    add(lab, "fp16_h100/results", 8, 500);
    add(lab, "fp8_l4/results", 8, 500);
    expect_setups(lab, "h100 fp8|h100 fp16|l4");
}

static void a_name_that_is_too_long_loses_its_keys_first(void **state) {
    struct lab *lab = *state;
    for (size_t i = 0; i < 2; i++) {
        struct run *run = measure(lab, 8, 500, 400);
        evidence_setting(&run->evidence, RANK_RECORD,
                         "the_policy_by_which_the_scheduler_takes_waiting_requests",
                         i ? "priority" : "shortest");
        place(run, mem_strdup("lab/results.json"));
    }
    expect_setups(lab, "shortest|priority");
}

/* A random design, and one of many ways to write its paths. */
struct drawn {
    size_t setups;
    size_t workloads;
    size_t loads;
    size_t repeats;
    size_t styles[5]; /* of those four, and of the noise */
    size_t order[5];
    char joints[5];
    bool states_load;
};

enum { OF_SETUP, OF_WORKLOAD, OF_LOAD, OF_REPEAT, OF_NOISE, PIECES };

static const double lengths[] = {200, 1024, 4096, 16000};
static const double loads[] = {2, 5, 16, 48};

static void add_piece(struct text *path, const struct drawn *drawn, size_t piece,
                      const size_t levels[PIECES]) {
    static const char *const setups[][4] = {
        {"alpha", "beta", "gamma", "delta"},
        {"tp1", "tp2", "tp4", "tp8"},
        {"base", "base-eagle", "base-cache-off", "tuned"},
        {"h100", "l40s", "mi300x", "a100"},
        {"seqs-32", "seqs-64", "seqs-128", "seqs-256"},
        {"an-uncommonly-long-name-of-a-deployment-that-goes-on-and-on-and-on-red",
         "an-uncommonly-long-name-of-a-deployment-that-goes-on-and-on-and-on-green",
         "an-uncommonly-long-name-of-a-deployment-that-goes-on-and-on-and-on-blue", "plain"}};
    static const char *const workloads[][4] = {
        {"brief", "essay", "paper", "tome"},
        {"in200_out100", "in1024_out100", "in4096_out100", "in16000_out100"},
        {"200x100", "1024x100", "4096x100", "16000x100"},
        {"suite-A", "suite-B", "suite-X", "suite-Y"},
        {"CTX200", "CTX1024", "CTX4096", "CTX16000"},
        {"chat_i200", "rag_i1024", "summarize_i4096", "book_i16000"}};
    static const char *const load_forms[][2] = {{"c", ""}, {"concurrency_", ""}, {"", ""},
                                                {"", "u"}, {"level", ""},        {"", "users"}};
    static const char *const repeats[] = {"rep", "trial_", "2026030"};
    size_t style = drawn->styles[piece];
    size_t level = levels[piece];
    if (piece <= OF_WORKLOAD) {
        text_add(path, (piece == OF_SETUP ? setups : workloads)[style][level]);
    } else if (piece == OF_LOAD) {
        text_addf(path, "%s%.0f%s", load_forms[style][0], loads[level], load_forms[style][1]);
    } else if (piece == OF_REPEAT) {
        text_addf(path, "%s%zu%s", repeats[style % 3], level + 1, style % 3 == 2 ? "T120000" : "");
    } else if (style == 0 && drawn->repeats == 1) {
        text_addf(path, "a%05zuf", level);
    } else if (style == 1) {
        text_addf(path, "n%.0f", 100 * loads[levels[OF_LOAD]]);
    } else {
        text_add(path, style == 2 ? "results" : "lake");
    }
}

static struct drawn draw(void) {
    struct drawn drawn = {.setups = 1 + random_below(4),
                          .workloads = 1 + random_below(4),
                          .loads = 2 + random_below(3),
                          .repeats = 1 + random_below(2),
                          .states_load = random_below(4) > 0};
    for (size_t i = 0; i < PIECES; i++) {
        size_t other = random_below(i + 1);
        drawn.styles[i] = random_below(6);
        drawn.joints[i] = "/_"[random_below(2)];
        drawn.order[i] = drawn.order[other];
        drawn.order[other] = i;
    }
    return drawn;
}

static void lay_out(struct lab *lab, const struct drawn *drawn, size_t (*truth)[PIECES]) {
    size_t cells = drawn->setups * drawn->workloads * drawn->loads * drawn->repeats;
    size_t missing = drawn->loads > 2 ? random_below(cells) : cells;
    for (size_t cell = 0; cell < cells; cell++) {
        size_t *levels = truth[lab->count];
        levels[OF_SETUP] = cell % drawn->setups;
        levels[OF_WORKLOAD] = cell / drawn->setups % drawn->workloads;
        levels[OF_LOAD] = cell / drawn->setups / drawn->workloads % drawn->loads;
        levels[OF_REPEAT] = cell / drawn->setups / drawn->workloads / drawn->loads;
        levels[OF_NOISE] = cell;
        struct text path = {0};
        text_add(&path, "lab");
        for (size_t i = 0; i < PIECES; i++) {
            text_add_char(&path, (char)(i ? drawn->joints[i] : '/'));
            add_piece(&path, drawn, drawn->order[i], levels);
        }
        text_add(&path, ".json");
        double users = loads[levels[OF_LOAD]];
        double input = lengths[levels[OF_WORKLOAD]] * (0.97 + 0.06 * random_share());
        if (cell != missing) {
            place(measure(lab, drawn->states_load ? users : -users, input, 100 * users),
                  text_take(&path));
        }
        text_free(&path);
    }
}

static void check_pair(const struct lab *lab, size_t (*truth)[PIECES], size_t i, size_t j) {
    const struct run *a = lab->runs[i];
    const struct run *b = lab->runs[j];
    bool setup = truth[i][OF_SETUP] == truth[j][OF_SETUP];
    bool workload = truth[i][OF_WORKLOAD] == truth[j][OF_WORKLOAD];
    bool load = truth[i][OF_LOAD] == truth[j][OF_LOAD];
    if (text_equal(curve_of(lab, a)->setup, curve_of(lab, b)->setup) != setup ||
        text_equal(curve_of(lab, a)->workload, curve_of(lab, b)->workload) != workload ||
        text_equal(a->grouping.curve, b->grouping.curve) != (setup && workload) ||
        text_equal(a->grouping.point, b->grouping.point) != (setup && workload && load) ||
        run_number(a, RUN_X_VALUE) != loads[truth[i][OF_LOAD]] ||
        strlen(curve_of(lab, a)->setup) > 60) {
        fail_msg("%s is \"%s\" at %g (%s), and %s is \"%s\" (%s)", a->place.path,
                 curve_of(lab, a)->setup, run_number(a, RUN_X_VALUE), run_text(a, RUN_CONFIG),
                 b->place.path, curve_of(lab, b)->setup, run_text(b, RUN_CONFIG));
    }
}

static char *describe(const struct lab *lab, struct run *const *runs) {
    struct text all = {0};
    for (size_t i = 0; i < lab->count; i++) {
        const struct named_curve *curve = curve_of(lab, runs[i]);
        text_addf(&all, "%s %s %s\n", runs[i]->grouping.point, curve->setup, curve->workload);
    }
    for (size_t i = 0; i < lab->design.factors.count; i++) {
        const struct factor *factor = &lab->design.factors.items[i];
        text_addf(&all, "%s %s %s %s\n", factor->name, factor->role, factor->examples,
                  factor->reason);
    }
    text_add(&all, lab->design.summaries.items->line);
    return text_take(&all);
}

static void random_designs_come_back_in_any_order(void **state) {
    struct lab *lab = *state;
    static size_t truth[MOST_RUNS][PIECES];
    for (int trial = 0; trial < 2000; trial++) {
        struct drawn drawn = draw();
        lay_out(lab, &drawn, truth);
        work_out(lab);
        for (size_t i = 0; i < lab->count; i++) {
            for (size_t j = 0; j <= i; j++) {
                check_pair(lab, truth, i, j);
            }
        }
        struct run *runs[MOST_RUNS];
        memcpy(runs, lab->runs, sizeof runs);
        char *first = describe(lab, runs);
        for (size_t i = 0; i < lab->count; i++) {
            size_t other = random_below(i + 1);
            lab->runs[i] = lab->runs[other];
            lab->runs[other] = runs[i];
        }
        work_out(lab);
        char *second = describe(lab, runs);
        assert_string_equal(first, second);
        free(first);
        free(second);
        clear(lab);
    }
}

static int start(void **state) {
    static struct lab lab;
    clear(&lab);
    *state = &lab;
    return 0;
}

#define TEST(name) cmocka_unit_test_setup(name, start)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(setups_that_never_meet_at_one_load_stay_apart),
        TEST(a_word_that_one_setup_adds_on_another_workload_is_setup),
        TEST(a_word_in_the_place_of_a_setups_is_setup),
        TEST(lengths_that_differ_a_little_make_no_word_a_workload),
        TEST(wobble_of_a_few_requests_splits_no_curve),
        TEST(lengths_without_a_gap_fall_into_a_few_workloads_of_one_setup),
        TEST(a_failed_run_has_the_workload_of_its_names_siblings),
        TEST(measured_lengths_are_the_workload_that_another_asked_for),
        TEST(the_load_is_what_varies_or_else_what_governs),
        TEST(an_unknown_load_is_not_unlimited),
        TEST(ids_of_marked_repeats_keep_nothing_apart),
        TEST(commits_are_one_setup_only_if_they_follow_one_another),
        TEST(a_name_starts_with_the_hardware_and_has_no_stock_word),
        TEST(a_name_that_is_too_long_loses_its_keys_first),
        TEST(random_designs_come_back_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
