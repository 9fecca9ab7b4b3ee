/* A suite is a list of named tests that was run in each of several folders. Most of its tests have
 * a workload of their own. Two that share one, at other loads, are still tests and no set-ups, so
 * their names tell two workloads apart. */
#include "runs/design/steps.h"

enum { LEAST_TESTS = 4, LEAST_FOLDERS = 2 };

/* A curve as a test. */
struct test {
    struct curve *curve;       /* first, so that tests sort as curves do */
    const struct field *field; /* its config */
    uint64_t name;             /* of the words there that nothing explains; 0 without any */
    uint64_t folder;
    uint64_t loads;
    bool shares; /* its workload with another test of its folder */
};

struct suite {
    size_t names;
    size_t tests;
    size_t sharing;
};

static struct test test_of(struct curve *curve) {
    const struct form *form = curve->form;
    struct test test = {.curve = curve};
    if (!form->path_parts || form->in_layout || !curve->workload) {
        return test;
    }
    test.field = &form->fields[form->path_parts - 1];
    test.folder = mix(mix(form->study->hash, hash_text(curve->model)), hash_text(form->sweep));
    for (size_t i = 0; i < test.field->phrase->count; i++) {
        const struct use *use = &test.field->uses[i];
        test.name += use->cause == UNEXPLAINED ? mix(use->term->hash, form->study->hash) : 0;
    }
    return test;
}

/* "long" and "long_tuned" are one test, on two set-ups. */
static bool share_a_word(const struct field *a, const struct field *b) {
    for (const struct use *own = a->uses; own < a->uses + a->phrase->count; own++) {
        for (const struct use *other = b->uses; other < b->uses + b->phrase->count; other++) {
            if (own->cause == UNEXPLAINED && own->term == other->term) {
                return true;
            }
        }
    }
    return false;
}

/* Leaves a name only to the tests that several folders have. Returns their suites, by study. */
static struct pool count_suites(struct test *tests, size_t count) {
    struct pool suites = {0};
    struct map folders = {0};
    for (struct test *test = tests; test < tests + count; test++) {
        if (test->name && !(*map_at(&folders, mix(test->name, test->folder)))++ &&
            ++*map_at(&folders, test->name) == LEAST_FOLDERS) {
            struct suite *suite = pool_get(&suites, test->curve->form->study->hash, sizeof *suite);
            suite->names++;
        }
    }
    for (struct test *test = tests; test < tests + count; test++) {
        test->name = map_get(&folders, test->name) >= LEAST_FOLDERS ? test->name : 0;
    }
    map_free(&folders);
    return suites;
}

/* By a name and a workload. */
static uint64_t case_of(const struct test *test) {
    return mix(test->name, hash_text(test->curve->workload));
}

/* Marks the tests that share a workload. Returns those that don't look like rivals there. */
static struct map find_sharing(struct test *tests, size_t count) {
    struct map firsts = {0};
    struct map apart = {0};
    for (struct test *test = tests; test < tests + count; test++) {
        uint64_t place = mix(test->folder, test->curve->contest);
        struct test *first =
            test->name ? &tests[map_default(&firsts, place, test - tests + 1) - 1] : test;
        if (first->name != test->name) {
            first->shares = test->shares = true;
            if (first->loads != test->loads && !share_a_word(first->field, test->field)) {
                *map_at(&apart, case_of(first)) = 1;
                *map_at(&apart, case_of(test)) = 1;
            }
        }
    }
    map_free(&firsts);
    return apart;
}

static void name_workload(const struct test *test) {
    for (size_t i = 0; i < test->field->phrase->count; i++) {
        if (test->field->uses[i].cause == UNEXPLAINED) {
            use_explain(&test->field->uses[i], NAMES_TEST);
        }
    }
}

static void add_loads(const struct work *work, struct test *tests) {
    struct map seen = {0};
    for (const struct member *member = work->members; member < work->members + work->count;
         member++) {
        uint64_t load = mix(member->load.hash, member->load.kind);
        if (!(*map_at(&seen, mix(load, member->curve->index)))++) {
            tests[member->curve->index].loads += load;
        }
    }
    map_free(&seen);
}

bool design_find_suites(struct work *work) {
    size_t count = work->curves.count;
    struct test *tests = mem_zeroed(count, sizeof *tests);
    for (size_t i = 0; i < count; i++) {
        struct curve *curve = work->curves.items[i];
        tests[curve->index] = test_of(curve);
    }
    struct pool suites = count_suites(tests, count);
    if (suites.count) {
        add_loads(work, tests);
        qsort(tests, count, sizeof *tests, curve_by_key);
    }
    struct map apart = find_sharing(tests, count);
    bool any = false;
    for (size_t pass = 0; apart.count && pass < 2; pass++) {
        for (const struct test *test = tests; test < tests + count; test++) {
            struct suite *suite =
                test->name ? pool_find(&suites, test->curve->form->study->hash) : NULL;
            if (suite && !pass) {
                suite->tests++;
                suite->sharing += test->shares;
            } else if (suite && suite->names >= LEAST_TESTS && 2 * suite->sharing < suite->tests &&
                       map_get(&apart, case_of(test))) {
                name_workload(test);
                any = true;
            }
        }
    }
    map_free(&apart);
    pool_free(&suites);
    free(tests);
    return any;
}
