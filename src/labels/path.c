/* The runs/ layout, and the key. */
#include "labels/path.h"

#include "base/files.h"
#include "importers/kit/importer.h"
#include "ingest/names.h"

#include <string.h>

static const char *x_name_of(char letter) {
    static const struct {
        char letter;
        const char *name;
    } names[] = {{'c', "concurrency"}, {'r', "request_rate"},  {'m', "request_rate"},
                 {'w', "range_ratio"}, {'p', "prefix_length"}, {'g', "prefix_groups"}};
    for (size_t i = 0; i < COUNT(names); i++) {
        if (names[i].letter == letter) {
            return names[i].name;
        }
    }
    return NULL;
}

static void add_run_name(struct run *run, const struct run_name *name) {
    const char *x_name = x_name_of(name->letter);
    evidence_text(&run->evidence, RANK_PATH_LABEL, RUN_X_NAME,
                  x_name ? x_name : (char[]){name->letter, '\0'});
    evidence_number(&run->evidence, RANK_PATH_LABEL, RUN_X_VALUE, name->x);
    evidence_number(&run->evidence, RANK_PATH_COUNT, RUN_SEED, name->seed);
    if (name->letter == 'c' || name->letter == 'r') {
        evidence_number(&run->evidence, RANK_PATH_LABEL,
                        name->letter == 'c' ? RUN_CONCURRENCY : RUN_REQUEST_RATE, name->x);
    }
}

/* True if the file lies directly under runs/<profile>/<sweep>/<config>/. */
static bool add_layout(struct run *run, const char *path, const struct run_name *name) {
    static const enum column labels[] = {RUN_PROFILE, RUN_SWEEP, RUN_CONFIG};
    struct strings parts = strings_split(path, '/');
    bool in_layout = parts.count >= 5 && name_is_layout_root(parts.items[parts.count - 5],
                                                             parts.items[parts.count - 4]);
    for (size_t i = 0; in_layout && i < COUNT(labels); i++) {
        evidence_text(&run->evidence, RANK_PATH_LABEL, labels[i], parts.items[parts.count - 4 + i]);
        key_add_text(&run->hash, parts.items[parts.count - 4 + i]);
    }
    if (in_layout) {
        key_add_text(&run->hash, (char[]){name->letter, '\0'});
        key_add_number(&run->hash, name->x);
        key_add_number(&run->hash, name->seed);
    }
    strings_free(&parts);
    return in_layout;
}

/* Two failures with nothing measured can be equal in every value, and still be two runs. */
static bool has_measurements(const struct run *run) {
    static const enum column measured[] = {RUN_DURATION_S,       RUN_OUTPUT_THROUGHPUT,
                                           RUN_TOTAL_THROUGHPUT, RUN_MEAN_E2E_MS,
                                           RUN_MEDIAN_TTFT_MS,   RUN_WINDOW_START_S};
    bool any = run_text(run, RUN_MEASURED_AT) != NULL;
    for (size_t i = 0; i < COUNT(measured); i++) {
        any = any || run_number(run, measured[i]) > 0;
    }
    return any;
}

void labels_from_path(struct run *run, const char *path, const char *shown) {
    struct strings parts = strings_split(shown + (*shown == '/'), '/');
    char *stem = file_stem(path);
    free(parts.items[parts.count - 1]);
    parts.items[parts.count - 1] = stem;
    struct run_name name;
    bool named = name_has_suffix(path_name(path), ".jsonl .json") && name_parse_run(stem, &name);
    if (!has_measurements(run)) {
        key_add_text(&run->hash, stem);
    }
    if (named) {
        add_run_name(run, &name);
        stem[0] = '\0';
    }
    if (named && add_layout(run, path, &name)) {
        /* The layout's folders say the same from wherever the import was run. */
        if (parts.count < 4) {
            strings_free(&parts);
            parts = strings_split(path, '/');
            parts.items[parts.count - 1][0] = '\0';
            for (size_t i = 0; i + 4 < parts.count; i++) {
                parts.items[i][0] = '\0';
            }
        }
    } else {
        labels_add_names(run, &parts);
    }
    labels_add_counts(run, &parts);
    key_to_text(&run->hash, run->identity.key);
    strings_free(&parts);
}
