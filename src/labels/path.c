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
        enum column load = name->letter == 'c' ? RUN_CONCURRENCY : RUN_REQUEST_RATE;
        double own = run_number(run, load);
        bool refuted = fabs(own - name->x) > 0.01 * own; /* a name may round a rate */
        evidence_number(&run->evidence, refuted ? RANK_REFUTED : RANK_PATH_LABEL, load, name->x);
        evidence_number(&run->evidence, RANK_PATH_LABEL, RUN_X_VALUE, refuted ? own : NAN);
    }
}

static struct strings split_path(const char *path, bool with_stem) {
    struct strings parts = strings_split(path + (*path == '/'), '/');
    char **last = &parts.items[parts.count - 1];
    /* A pattern may have left only the suffix. */
    char *stem = with_stem && **last != '.' ? file_stem(*last) : mem_strdup("");
    free(*last);
    *last = stem;
    return parts;
}

static bool agree(enum column column, const struct value *own, const struct value *named) {
    if (own->text && named->text) {
        /* rtx6000 may be short for rtxpro6000. */
        size_t letters = strcspn(named->text, "0123456789");
        return strstr(own->text, named->text) || strstr(named->text, own->text) ||
               (letters > 1 && named->text[letters] && !strncmp(own->text, named->text, letters) &&
                strstr(own->text, named->text + letters));
    }
    /* 1k may be 1000, and a chat template adds tokens. */
    double slack = column == RUN_ISL || column == RUN_OSL ? 0.1 * named->number : 0;
    return !(fabs(own->number - named->number) > slack);
}

/* Notes what the path says against the record, for the finding name_mismatch. */
static void add_refuted(struct run *run) {
    static const enum column checked[] = {RUN_ISL, RUN_OSL, RUN_TP, RUN_HARDWARE};
    for (size_t i = 0, count = run->evidence.count; i < count; i++) {
        const struct claim *claim = &run->evidence.items[i];
        for (size_t j = 0; rank_is_paths(claim->rank) && j < COUNT(checked); j++) {
            const struct claim *own = text_equal(claim->key, columns[checked[j]].name)
                                          ? evidence_best(&run->evidence, claim->key)
                                          : NULL;
            if (own && own->rank == run->rank && !agree(checked[j], &own->value, &claim->value)) {
                evidence_put(&run->evidence, RANK_REFUTED, columns[checked[j]].name,
                             value_copy(&claim->value));
                break; /* the list may have moved */
            }
        }
    }
}

static void add_claims(struct run *run) {
    static const enum column layout_labels[LAYOUT_FOLDERS] = {RUN_PROFILE, RUN_SWEEP, RUN_CONFIG};
    struct run_place *place = &run->place;
    struct layout layout = layout_of(place->path);
    struct path_parts path = {split_path(place->path, !layout.named), place->one_load,
                              evidence_best(&run->evidence, columns[RUN_CONFIG].name) != NULL};
    place->in_layout = layout.folders.count > 0;
    if (layout.named) {
        add_run_name(run, &layout.name);
    }
    for (size_t i = 0; layout.folders.count && i < LAYOUT_FOLDERS; i++) {
        evidence_text(&run->evidence, RANK_PATH_LABEL, layout_labels[i], layout.folders.items[i]);
    }
    labels_clean_tags(run, place->one_load);
    if (!layout.folders.count) {
        labels_add_names(run, &path, RANK_PATH_LABEL);
    }
    labels_add_hints(run, &path.parts);
    add_refuted(run);
    if (place->rest) {
        strings_free(&path.parts);
        path.parts = split_path(place->rest, !layout.named);
        labels_add_names(run, &path, place->rest_rank);
    }
    strings_free(&layout.folders);
    strings_free(&path.parts);
}

/* The path is read against the record alone, so the user's claims stand aside meanwhile. */
void labels_from_path(struct run *run) {
    struct evidence users = {0};
    for (size_t i = run->evidence.count; i--;) {
        const struct claim *claim = &run->evidence.items[i];
        if (rank_is_users(claim->rank)) {
            evidence_put(&users, claim->rank, claim->key, value_copy(&claim->value));
        }
        if (rank_is_users(claim->rank) || claim->of_path) {
            evidence_remove(&run->evidence, i);
        }
    }
    for (enum column column = 0; *run->grouping.curve && column < COLUMN_COUNT; column++) {
        if (column_is_resolved(column)) {
            const struct claim *own =
                evidence_find(&run->evidence, columns[column].name, run->rank);
            run_put(run, column, own ? value_copy(&own->value) : VALUE_NULL);
        }
    }
    size_t first = run->evidence.count;
    add_claims(run);
    for (size_t i = first; i < run->evidence.count; i++) {
        run->evidence.items[i].of_path = true;
    }
    evidence_add_all(&run->evidence, &users);
    evidence_free(&users);
}
