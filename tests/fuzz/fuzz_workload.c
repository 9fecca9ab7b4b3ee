/* What `collect` reads: a prompt file or a trace, a server's metrics, and its logged arguments. */
#include "collect/dataset/dataset.h"
#include "fuzz.h"
#include "importers/serving/server_arguments.h"
#include "read/prometheus.h"

static bool any_name(const char *name) {
    return *name != '\0';
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct workload workload = workload_defaults;
    bool timed = size % 2;
    *(timed ? &workload.trace : &workload.prompts) = as_file(data, size);
    struct dataset dataset = {0};
    struct error error = {0};
    require(dataset_load(&dataset, &workload, timed, &error) != error_is_set(&error));
    dataset_free(&dataset);

    char *text = mem_strndup((const char *)data, size);
    cJSON_Delete(prometheus_parse(text, any_name));
    cJSON_Delete(server_arguments_in(text));
    free(text);
    return 0;
}
