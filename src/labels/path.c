#include "labels/path.h"

#include "base/files.h"
#include "importers/kit/catalog.h"
#include "importers/kit/importer.h"
#include "labels/layout.h"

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

void labels_from_path(struct run *run, const char *path, const char *shown) {
    static const enum column layout_labels[LAYOUT_FOLDERS] = {RUN_PROFILE, RUN_SWEEP, RUN_CONFIG};
    struct layout layout = layout_of(path);
    struct strings parts = strings_split(shown + (*shown == '/'), '/');
    free(parts.items[--parts.count]);
    if (layout.folders.count && parts.count < LAYOUT_FOLDERS) {
        /* The layout's folders say the same from wherever the import was run. */
        strings_free(&parts);
        for (size_t i = 0; i < LAYOUT_FOLDERS; i++) {
            strings_add(&parts, layout.folders.items[i]);
        }
    }
    strings_adopt(&parts, layout.named ? mem_strdup("") : file_stem(path));
    if (layout.named) {
        add_run_name(run, &layout.name);
    }
    for (size_t i = 0; i < layout.folders.count; i++) {
        evidence_text(&run->evidence, RANK_PATH_LABEL, layout_labels[i], layout.folders.items[i]);
    }
    if (!layout.folders.count) {
        labels_add_names(run, &parts);
    }
    labels_add_counts(run, &parts);
    strings_free(&layout.folders);
    strings_free(&parts);
}
