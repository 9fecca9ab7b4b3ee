#include "model/settings.h"

#include "base/mem.h"
#include "base/pattern.h"
#include "base/redact.h"
#include "base/text.h"
#include "read/json.h"

#include <math.h>
#include <string.h>

enum { MOST_SETTINGS = 1000, LONGEST_NAME = 80 };

/* These differ between two starts of one set-up, or say nothing about its speed. */
static struct pattern incidental = {
    .source = "(^|[._])(ports?|seed|pid|rank|id|host|time|timestamp|uptime|status)$|"
              "(^|\\.)(log|logging|uvicorn|last|avg|internal_states|memory_usage)[._]"};

static struct pattern takes_word = {
    .source =
        "(^|[._])(backends?|policy|dtype|mode|algorithm|method|format|parser|impl|strategy|type|"
        "type_[kv]|quantization|version|devices?|runner|algo|numa|tensor_split|flash_attn)$"};

static struct pattern word = {.source = "^[\\w.,+/-]{1,32}$"};

/* NULL if it is not to be kept. */
static cJSON *harmless_copy(const char *name, const cJSON *value) {
    if (cJSON_IsBool(value)) {
        return cJSON_CreateBool(cJSON_IsTrue(value));
    }
    if (cJSON_IsNumber(value) && isfinite(value->valuedouble)) {
        return cJSON_CreateNumber(value->valuedouble);
    }
    const char *text = json_string(value);
    if (!text || !pattern_find(&takes_word, name, NULL) || !pattern_find(&word, text, NULL)) {
        return NULL;
    }
    char *safe = redact_secrets(text);
    cJSON *copy = cJSON_CreateString(safe);
    free(safe);
    return copy;
}

void settings_put(cJSON **settings, const char *name, const cJSON *value) {
    char *key = text_name_of_option(name);
    bool wanted = strlen(key) <= LONGEST_NAME && !redact_is_private(key) &&
                  !pattern_find(&incidental, key, NULL) && !json_has(*settings, key) &&
                  cJSON_GetArraySize(*settings) < MOST_SETTINGS;
    cJSON *copy = wanted ? harmless_copy(key, value) : NULL;
    if (copy) {
        *settings = *settings ? *settings : cJSON_CreateObject();
        json_put(*settings, key, copy);
    }
    free(key);
}

void settings_put_all(cJSON **settings, const char *prefix, const cJSON *object) {
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item;
         item = item->next) {
        bool nested = cJSON_IsObject(item);
        char *name = text_format("%s%s%s", prefix, item->string + strspn(item->string, "-"),
                                 nested ? "." : "");
        if (!nested) {
            settings_put(settings, name, item);
        } else if (!redact_is_private(item->string)) {
            settings_put_all(settings, name, item);
        }
        free(name);
    }
}
