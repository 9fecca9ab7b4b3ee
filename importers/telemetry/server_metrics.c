#include "importers/telemetry/server_metrics.h"

void server_metrics_read_beside(struct reading *reading, struct run *run) {
    (void)reading, (void)run;
}

const struct importer server_metrics_importer = {
    .set_endings = ".server",
    .by_products =
        (const struct by_product[]){{"endpoint_url", "metrics", "aiperf's server metrics"}, {0}},
};
