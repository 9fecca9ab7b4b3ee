/* A table may restate some runs of a set-up, and alone hold its others. Its own labels for the
 * set-up, such as prefill=1 decode=3 for the files' 1p3d, then make no second set-up. */
#include "model/figures.h"
#include "runs/design/steps.h"

uint64_t design_hash_row(const struct run *row) {
    if (!run_is_graded(row, GRADE_TABULATED)) {
        return 0;
    }
    uint64_t hash = hash_text(row->place.path);
    for (size_t i = 0; i < row->evidence.count; i++) {
        const struct claim *claim = &row->evidence.items[i];
        bool is_setup = claim->column == COLUMN_COUNT ? *claim->key != '('
                                                      : column_makes_setup(NULL, claim->column);
        if (is_setup && (claim->rank == RANK_RECORD || claim->rank == RANK_TAG) &&
            evidence_best(&row->evidence, claim->key) == claim) {
            hash += mix(hash_text(claim->key),
                        hash_text(claim->value.text) + hash_number(claim->value.number));
        }
    }
    return hash | 1;
}

/* Notes the curve under the key, or -1 once curves of two set-ups were. */
static void note_setup(struct map *setups, uint64_t key, struct curve **curves, int64_t place) {
    int64_t *known = map_at(setups, key);
    bool agrees = !*known || (*known > 0 && place > 0 &&
                              curves[*known - 1]->identity == curves[place - 1]->identity);
    *known = agrees ? place : -1;
}

static uint64_t row_key(const struct curve *curve) {
    return mix(curve->row + curve->form->study->hash, hash_text(curve->model));
}

void join_restated_setups(struct work *work) {
    struct curve **curves = (struct curve **)work->curves.items;
    struct map by_row = {0};
    struct map by_identity = {0};
    struct map taken = {0};
    for (size_t i = 0; i < work->curves.count; i++) {
        if (curves[i]->row && curves[i]->has_originals) {
            note_setup(&by_row, row_key(curves[i]), curves, (int64_t)i + 1);
        }
    }
    for (size_t i = 0; by_row.count && i < work->curves.count; i++) {
        int64_t place = curves[i]->has_originals ? -1 : map_get(&by_row, row_key(curves[i]));
        if (place) {
            note_setup(&by_identity, curves[i]->identity, curves, place);
        }
        *map_at(&taken, mix(curves[i]->identity, curves[i]->contest)) = 1;
    }
    /* A set-up has one curve on each workload. */
    for (size_t pass = 0; by_row.count && pass < 3; pass++) {
        for (size_t i = 0; i < work->curves.count; i++) {
            struct curve *curve = curves[i];
            int64_t place = map_get(&by_identity, curve->identity);
            uint64_t joined = place > 0 ? curves[place - 1]->identity : 0;
            if (place > 0 && pass == 0) {
                ++*map_at(&taken, mix(joined, curve->contest));
            } else if (place > 0 && pass == 1 && map_get(&taken, mix(joined, curve->contest)) > 1) {
                *map_at(&by_identity, curve->identity) = -1;
            } else if (place > 0 && pass == 2) {
                curve->identity = joined;
                curve->is_named_by_others = true;
            }
        }
    }
    map_free(&by_row);
    map_free(&by_identity);
    map_free(&taken);
}
