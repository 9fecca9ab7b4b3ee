/* Paths and logs: labels and a design from a path on each line, accelerator names, dates, redaction
 * and the server log. */
#include "base/redact.h"
#include "fuzz.h"
#include "importers/kit/catalog.h"
#include "labels/path.h"
#include "model/hardware.h"
#include "read/timestamp.h"
#include "runs/design.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = mem_strndup((const char *)data, size);
    struct strings paths = strings_split(text, '\n');
    struct run *runs[8];
    size_t count = paths.count < COUNT(runs) ? paths.count : COUNT(runs);
    for (size_t i = 0; i < count; i++) {
        struct run *run = runs[i] = run_new("sglang", "serving");
        run->load_in_path = size % 2;
        run_set(run, RUN_CONCURRENCY, i % 3 ? 8 : 16);
        run_set(run, RUN_ISL, i % 2 ? 128 : 1024);
        run_finish(run);
        run->study = "/";
        run->place = (struct run_place){.path = text_format("/%s", paths.items[i]),
                                        .rest = mem_strdup(size % 3 ? NULL : paths.items[i]),
                                        .rest_rank = RANK_YAML_REST,
                                        .one_load = true};
        labels_from_path(run);
    }
    struct design design = {0};
    require(design_runs(runs, count, &design, &(struct error){0}));
    for (size_t i = 0; i < design.curves.count; i++) {
        require(*design.curves.items[i].setup && strlen(design.curves.items[i].setup) <= 60);
    }
    design_free(&design);
    for (size_t i = 0; i < count; i++) {
        require(run_text(runs[i], RUN_PROFILE) && !(run_number(runs[i], RUN_GPUS) < 1));
        run_free(runs[i]);
    }
    strings_free(&paths);
    free(hardware_short_name(text));

    struct timestamp time;
    enum date_order order = DATE_ORDER_UNKNOWN;
    char formatted[TIMESTAMP_TEXT_SIZE];
    timestamp_parse(text, &order, &time);
    timestamp_format(time, formatted);

    char *line = redact_error(text);
    require(strlen(line) <= 200 && !strchr(line, '\n'));
    free(line);

    struct sidecar sidecar = {0};
    catalog_sidecar_named("server.log", NULL)
        ->read(as_file(data, size), &sidecar, &(struct error){0});
    sidecar_free(&sidecar);
    free(text);
    return 0;
}
