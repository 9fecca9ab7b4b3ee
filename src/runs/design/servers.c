/* A server has hundreds of settings, so they are no labels. But where the runs of one point differ
 * in one, they are no repeats, and that setting becomes a claim of all runs of their curve. */
#include "base/pattern.h"
#include "read/json.h"
#include "runs/design/steps.h"

/* The server works these out from the memory that is free when it starts. */
static struct pattern derived = {
    .source = "(^|\\.)(max_total_num_tokens|max_req_input_len|num_[cg]pu_blocks)$"};

struct servers {
    struct pool documents; /* of cJSON pointers, by the hash of their text */
    struct pool differing; /* of struct strings, by the curve's index */
};

static const cJSON *settings_of(struct servers *servers, const struct run *run) {
    cJSON **document =
        pool_get(&servers->documents, hash_text(run->settings_text), sizeof(cJSON *));
    *document = *document ? *document : cJSON_Parse(run->settings_text);
    return *document;
}

/* NULL for a flag that is off, which is the same as one that is not given. The caller frees it. */
static char *spell(const cJSON *value) {
    struct text text = {0};
    if (json_flag(value) == 0) {
        return NULL;
    }
    if (cJSON_IsNumber(value)) {
        text_add_number(&text, value->valuedouble);
        return text_take(&text);
    }
    return mem_strdup(json_flag(value) == 1 ? "1" : json_string(value));
}

static void list_differing(struct strings *names, const cJSON *own, const cJSON *other) {
    for (const cJSON *item = own ? own->child : NULL; item; item = item->next) {
        char *values[] = {spell(item), spell(json_get(other, item->string))};
        if (values[0] && !text_equal(values[0], values[1]) &&
            !pattern_find(&derived, item->string, NULL) && !strings_contain(names, item->string)) {
            strings_add(names, item->string);
        }
        free(values[0]);
        free(values[1]);
    }
}

static void find_differing(struct servers *servers, const struct work *work) {
    struct map firsts = {0};
    for (size_t i = 0; i < work->count; i++) {
        const struct run *run = work->members[i].run;
        /* llama-bench's are labels already, and its table leaves out those at their default. */
        if (!run->settings_text || text_equal(run_text(run, RUN_TOOL), "llama-bench")) {
            continue;
        }
        int64_t place = map_default(&firsts, hash_text(run->grouping.point), (int64_t)i + 1);
        const struct run *first = work->members[place - 1].run;
        if (!text_equal(first->settings_text, run->settings_text)) {
            struct strings *names =
                pool_get(&servers->differing, mix(work->members[i].curve->index, 0), sizeof *names);
            list_differing(names, settings_of(servers, run), settings_of(servers, first));
            list_differing(names, settings_of(servers, first), settings_of(servers, run));
        }
    }
    map_free(&firsts);
}

bool design_claim_server_settings(const struct work *work) {
    struct servers servers = {0};
    bool any = false;
    find_differing(&servers, work);
    for (size_t i = 0; servers.differing.count && i < work->count; i++) {
        struct run *run = work->members[i].run;
        const struct strings *names =
            pool_find(&servers.differing, mix(work->members[i].curve->index, 0));
        for (size_t j = 0; names && run->settings_text && j < names->count; j++) {
            char *value = spell(json_get(settings_of(&servers, run), names->items[j]));
            evidence_setting(&run->evidence, RANK_SERVER, names->items[j], value);
            free(value);
            any = true;
        }
    }
    for (size_t i = 0; i < servers.documents.count; i++) {
        cJSON_Delete(*(cJSON **)servers.documents.items[i]);
    }
    for (size_t i = 0; i < servers.differing.count; i++) {
        strings_free(servers.differing.items[i]);
    }
    pool_free(&servers.documents);
    pool_free(&servers.differing);
    return any;
}
