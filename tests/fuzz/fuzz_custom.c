/* Home-made files: by their names, through a mapping, as a suggestion, and as a mapping itself. */
#include "fuzz.h"
#include "importers/custom/custom.h"
#include "read/yaml.h"

static void read_with(const char *path, const struct mapping *mapping) {
    struct reading reading = {.path = path, .limit = 16 << 20, .mapping = mapping};
    struct input input = {0};
    if (reading_restart(&reading, &input)) {
        custom_read(&reading, &input);
    }
    input_close(&input);
    require_sound_runs(&reading);
    reading_free(&reading);
}

static void read_mapped(const char *path, cJSON *entry) {
    struct mapping mapping;
    if (entry) {
        if (mapping_parse(entry, &mapping, &(struct error){0})) {
            read_with(path, &mapping);
        }
        mapping_free(&mapping);
    }
    cJSON_Delete(entry);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const entries[] = {
        "{\"files\": \"*\", \"each\": \"steps\", \"columns\": {\"concurrency\": \"concurrency\", \"model\": \"model\","
        " \"completed\": \"concurrency\", \"p99_ttft_ms\": \"latency.ttft.p99\", \"own\": \"engine\"}}",
        "{\"files\": \"*\", \"requests\": {\"ttft_ms\": \"ttft_s\", \"output_tokens\": \"output_tokens\", \"status\": \"ok\"}}"};
    const char *path = as_file(data, size);
    read_with(path, NULL);
    read_mapped(path, cJSON_Parse(entries[size % COUNT(entries)]));
    read_mapped(path, yaml_load(path, &(struct error){0}));
    struct text yaml = {0};
    custom_suggest(path, "a", &yaml, &(struct error){0});
    text_free(&yaml);
    return 0;
}
