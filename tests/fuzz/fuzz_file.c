/* A whole file: decoding, recognising, every importer, and the recipe reader. */
#include "fuzz.h"
#include "importers/srt/recipe.h"
#include "ingest/recognize.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct reading reading = {.path = as_file(data, size), .limit = 16 << 20};
    const struct importer *importer = recognize_and_read(&reading, true);
    require_sound_runs(&reading);
    /* `extends` would send it to other files of this machine. */
    if (!importer && !memmem(data, size, "extends", strlen("extends"))) {
        struct evidence evidence = {0};
        cJSON *recipe = srt_recipe_load(reading.path, NULL, &(struct error){0});
        srt_recipe_evidence(recipe, &evidence);
        evidence_free(&evidence);
        cJSON_Delete(recipe);
    }
    reading_free(&reading);
    return 0;
}
