/* The parser and the record reader. cJSON must accept whatever they have read, once written again.
 */
#include "fuzz.h"
#include "importers/kit/catalog.h"
#include "model/key.h"
#include "read/json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct input input;
    input_from_memory(&input, (const char *)data, size);
    struct records records = {.input = &input, .keys = catalog_special_keys()};
    struct error error = {0};
    while (records_next(&records, &error)) {
        struct key key = {0};
        struct text written = {0};
        key_add_json(&key, records.value);
        json_write(&written, records.value, 0);
        cJSON *again = cJSON_Parse(written.data);
        require(again != NULL);
        cJSON_Delete(again);
        text_free(&written);
    }
    require(!error_is_set(&error) || error.line > 0);
    records_free(&records);
    input_close(&input);
    return 0;
}
