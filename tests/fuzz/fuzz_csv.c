/* Tables: the splitter, numbers and dates in cells, and every importer that reads rows. */
#include "fuzz.h"
#include "importers/kit/importer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (const struct importer *const *at = importers; *at; at++) {
        struct input input;
        struct csv csv;
        struct reading reading = {.path = "/nonexistent/gpu.csv", .limit = INPUT_DEFAULT_LIMIT};
        input_from_memory(&input, (const char *)data, size);
        csv_start(&csv, &input);
        while ((*at)->recognize_row && csv_next(&csv)) {
            if ((*at)->recognize_row(&reading, &csv)) {
                (*at)->read_rows(&reading, &csv);
                break;
            }
        }
        gpu_log_mark(&reading.log, 1772366400, 1772366405);
        for (size_t i = 0; i < reading.runs.count; i++) {
            run_finish(reading.runs.items[i]);
        }
        reading_free(&reading);
        csv_free(&csv);
        input_close(&input);
    }
    return 0;
}
