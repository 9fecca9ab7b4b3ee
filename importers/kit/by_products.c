/* Recognises the by-products that the other importers declare. */
#include "importers/kit/importer.h"

static const char *reason_for(const cJSON *record) {
    for (const struct importer *const *importer = importers; *importer; importer++) {
        for (const struct by_product *kind = (*importer)->by_products; kind && kind->first;
             kind++) {
            if (json_at(record, kind->first) && json_at(record, kind->second)) {
                return kind->reason;
            }
        }
    }
    return NULL;
}

static bool recognize(const cJSON *record) {
    return reason_for(record) &&
           !json_at(record, "output_throughput|conc|request_latency|benchmarks");
}

static void read_record(struct reading *reading, const cJSON *record) {
    reading->skipped = reason_for(record);
}

const struct importer by_products_importer = {
    .name = "by-products",
    .version = 1,
    .recognize = recognize,
    .read = read_record,
};
