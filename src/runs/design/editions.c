/* "H100 SXM" and "H100 PCIe" are both the hardware h100. Where one curve has both, the edition
 * becomes a claim of all the study's runs on that hardware. */
#include "model/hardware.h"
#include "read/json.h"
#include "runs/design/steps.h"

/* "" for a plain name, and NULL if the record names no accelerator. Each name is read once. */
static const char *edition_of(struct work *work, struct pool *editions, const struct run *run) {
    static const char key[] = "\"gpu_name\":\"";
    const char *member =
        run->extra_text && run_text(run, RUN_HARDWARE) ? strstr(run->extra_text, key) : NULL;
    if (!member) {
        return NULL;
    }
    const char *name = member + strlen(key);
    const char **edition = pool_get(editions, hash_span(name, strcspn(name, "\"")), sizeof(char *));
    if (editions->made) {
        cJSON *node = cJSON_Parse(name - 1);
        char *words = json_string(node) ? hardware_edition(json_string(node)) : NULL;
        *edition = words ? arena_copy(&work->memory, words) : "";
        free(words);
        cJSON_Delete(node);
    }
    return *edition;
}

static uint64_t hardware_in_study(const struct member *member) {
    return mix(member->form->study->hash, hash_column(member->run, RUN_HARDWARE));
}

bool design_claim_editions(struct work *work) {
    struct pool editions = {0};
    struct map firsts = {0};
    struct map mixed = {0};
    for (size_t i = 0; i < work->count; i++) {
        const struct member *member = member_at(work, i);
        const char *edition = edition_of(work, &editions, member->run);
        if (edition && map_differs(&firsts, mix(member->curve->index, 0), hash_text(edition))) {
            *map_at(&mixed, hardware_in_study(member)) = 1;
        }
    }
    bool any = mixed.count;
    for (size_t i = 0; any && i < work->count; i++) {
        struct run *run = work->members[i].run;
        if (map_get(&mixed, hardware_in_study(&work->members[i]))) {
            evidence_setting(&run->evidence, RANK_SERVER, "edition",
                             edition_of(work, &editions, run));
        }
    }
    map_free(&firsts);
    map_free(&mixed);
    pool_free(&editions);
    return any;
}
