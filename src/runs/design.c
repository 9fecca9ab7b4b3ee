#include "runs/design.h"

#include "base/map.h"
#include "base/mem.h"
#include "labels/resolve.h"
#include "labels/siblings.h"
#include "model/kinds.h"

static const char *path_label(const struct run *run, enum column column) {
    const struct claim *claim =
        evidence_find(&run->evidence, columns[column].name, RANK_PATH_LABEL);
    return claim ? claim->value.text : NULL;
}

static double measured_length(const struct run *run, enum column asked, enum column total) {
    const char *x_name = run_text(run, RUN_X_NAME);
    bool counts = isnan(run_number(run, RUN_BATCH_SIZE)) &&
                  (!x_name || text_in(x_name, "concurrency request_rate requests"));
    double mean = run_number(run, total) / run_number(run, RUN_COMPLETED);
    return counts && isnan(run_number(run, asked)) && isfinite(mean) ? mean : NAN;
}

static bool worked(const struct run *run) {
    return run_number(run, RUN_COMPLETED) != 0 && !run_text(run, RUN_ERROR);
}

static struct sibling sibling_of(struct run *run, size_t place) {
    struct sibling sibling = {.run_id = (int64_t)place, .doubts = doubts_summary(&run->evidence)};
    verdict_apply(&(struct verdict){.dropped = sibling.doubts ? EVERY_DOUBT : 0}, &run->evidence);
    resolve_labels(run);
    memcpy(sibling.kin, run->grouping.curve, sizeof sibling.kin);
    static const enum column loads[LOAD_PARTS] = {RUN_X_VALUE, RUN_CONCURRENCY, RUN_REQUEST_RATE,
                                                  RUN_BATCH_SIZE};
    const char *kind = run_text(run, RUN_KIND);
    bool unpaced =
        kind_has(kind, KIND_SERVED) ||
        (kind_has(kind, KIND_ALL_AT_ONCE) && !isnan(run_number(run, RUN_REQUEST_THROUGHPUT)) &&
         run_text(run, RUN_TOOL) && !text_in(run_text(run, RUN_TOOL), "llama-bench transformers"));
    for (size_t i = 0; i < LOAD_PARTS; i++) {
        sibling.load[i] = run_number(run, loads[i]);
        unpaced = unpaced && isnan(sibling.load[i]);
    }
    sibling.unpaced =
        unpaced ? run_number(run, RUN_COMPLETED) + fmax(run_number(run, RUN_FAILED), 0) : NAN;
    sibling.lengths[MEASURED_INPUT] = measured_length(run, RUN_ISL, RUN_TOTAL_INPUT_TOKENS);
    sibling.lengths[MEASURED_OUTPUT] = measured_length(run, RUN_OSL, RUN_TOTAL_OUTPUT_TOKENS);
    sibling.mostly_failed =
        !worked(run) || run_number(run, RUN_FAILED) > run_number(run, RUN_COMPLETED);
    return sibling;
}

static uint64_t number_of(const char *first, const char *second) {
    struct key key = {0};
    key_add_text(&key, first);
    key_add_text(&key, second);
    return key.low;
}

/* Notes the run's names and settings in which no bare number is the load; or, with `asking`,
 * returns whether another run has shown that of one in which its own number is. */
static bool witness(const struct run *run, const struct sibling *sibling, struct map *shown,
                    bool asking) {
    const char *shape = sibling_words(sibling, DOUBT_KINDS);
    const char *sweep = path_label(run, RUN_SWEEP);
    bool refuted = asking && *shape && map_get(shown, number_of(shape, NULL));
    if (!asking && !*shape && worked(run) && !isnan(run_number(run, RUN_X_VALUE))) {
        char *own = doubts_shape(sweep, path_label(run, RUN_CONFIG));
        *map_at(shown, number_of(own, NULL)) = 1;
        free(own);
    }
    for (size_t i = 0; i < run->evidence.count; i++) {
        const struct claim *claim = &run->evidence.items[i];
        const char *text = claim->value.text;
        if (text && *text && !text[strspn(text, "0123456789.")]) {
            char *mark = text_format("(%s)", claim->key);
            bool marked = evidence_best(&run->evidence, mark) != NULL;
            refuted |= asking && marked && map_get(shown, number_of(sweep, claim->key));
            if (!asking && !marked) {
                *map_at(shown, number_of(sweep, claim->key)) = 1;
            }
            free(mark);
        }
    }
    return refuted;
}

bool design_runs(struct run **runs, size_t count, struct design *design, struct error *error) {
    (void)error;
    struct sibling *siblings = mem_resize(NULL, count, sizeof *siblings);
    struct map shown = {0};
    bool any_doubt = false;
    for (size_t i = 0; i < count; i++) {
        siblings[i] = sibling_of(runs[i], i);
        any_doubt |= siblings[i].doubts != NULL;
    }
    for (int asking = 0; any_doubt && asking < 2; asking++) {
        for (size_t i = 0; i < count; i++) {
            siblings[i].numbers_refuted = witness(runs[i], &siblings[i], &shown, asking);
        }
    }
    siblings_settle(siblings, count);
    for (size_t i = 0; i < count; i++) {
        if (siblings[i].doubts || !verdicts_equal(&siblings[i].verdict, &(struct verdict){0})) {
            verdict_apply(&siblings[i].verdict, &runs[siblings[i].run_id]->evidence);
            resolve_labels(runs[siblings[i].run_id]);
        }
        free(siblings[i].doubts);
    }
    design->runs = count;
    map_free(&shown);
    free(siblings);
    return true;
}

void design_free(struct design *design) {
    *design = (struct design){0};
}
