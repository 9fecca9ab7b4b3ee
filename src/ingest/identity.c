#include "ingest/identity.h"

#include "base/mem.h"
#include "labels/layout.h"
#include "read/file_names.h"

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

/* In a sweep's layout each place is one run, even where two hold the same record. */
void identity_complete(struct run *run, const char *path) {
    if (!has_measurements(run)) {
        char *stem = file_stem(path);
        key_add_text(&run->hash, stem);
        free(stem);
    }
    struct layout layout = layout_of(path);
    for (size_t i = 0; i < layout.folders.count; i++) {
        key_add_text(&run->hash, layout.folders.items[i]);
    }
    if (layout.folders.count) {
        key_add_text(&run->hash, (char[]){layout.name.letter, '\0'});
        key_add_number(&run->hash, layout.name.x);
        key_add_number(&run->hash, layout.name.seed);
    }
    key_to_text(&run->hash, run->identity.key);
    strings_free(&layout.folders);
}
