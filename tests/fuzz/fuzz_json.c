/* The pre-pass and the record reader. cJSON must accept every skeleton, or records_next() aborts.
 */
#include "fuzz.h"
#include "model/key.h"
#include "read/json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct input input;
    input_from_memory(&input, (const char *)data, size);
    struct records records = {.input = &input};
    struct error error = {0};
    while (records_next(&records, &error)) {
        struct key key = {0};
        struct text written = {0};
        key_add_json(&key, records.value, &records);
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
