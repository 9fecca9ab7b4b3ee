/* Paths and logs: labels from a path, accelerator names, dates, redaction and the server log. */
#include "base/redact.h"
#include "fuzz.h"
#include "importers/kit/catalog.h"
#include "labels/doubts.h"
#include "labels/path.h"
#include "labels/resolve.h"
#include "model/hardware.h"
#include "read/timestamp.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = mem_strndup((const char *)data, size);
    char *path = text_format("/%s", text);
    struct run *run = run_new("sglang", "serving");
    run->load_in_path = size % 2;
    run_set(run, RUN_CONCURRENCY, 8);
    run_finish(run);
    run->place = (struct run_place){mem_strdup(path), mem_strdup(size % 3 ? NULL : text),
                                    RANK_YAML_REST, true, false};
    labels_from_path(run);
    free(doubts_summary(&run->evidence));
    doubts_drop(&run->evidence, size % (EVERY_DOUBT + 1));
    resolve_labels(run);
    require(run_text(run, RUN_PROFILE) && !(run_number(run, RUN_GPUS) < 1));
    run_free(run);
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
    free(path);
    free(text);
    return 0;
}
