#include "importers/kit/sidecar.h"

#include <stdlib.h>

void sidecar_free(struct sidecar *sidecar) {
    evidence_free(&sidecar->evidence);
    free(sidecar->environment);
    free(sidecar->gpu_name);
    cJSON_Delete(sidecar->settings);
    strings_free(&sidecar->notes);
    *sidecar = (struct sidecar){0};
}
