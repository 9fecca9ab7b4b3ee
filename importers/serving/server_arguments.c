#include "importers/serving/server_arguments.h"

#include "base/mem.h"
#include "base/pattern.h"
#include "base/redact.h"
#include "base/text.h"
#include "model/settings.h"
#include "read/number.h"

#include <string.h>

enum { NAME = 1, QUOTED, BARE, OPENS, CLOSES };

static struct pattern opening = {
    .source = "(?:server_args=|non-default args: | args: )(?:ServerArgs\\(|Namespace\\(|\\{)"};

/* A value, with the name that it may have. */
static struct pattern token = {
    .source = "(?:'?(\\w+)'?(?:=|: ))?(?:(?|'((?:\\\\.|[^'])*+)'|\"((?:\\\\.|[^\"])*+)\")|"
              "([\\w.+-]++)(?!\\()|\\w*([(\\[{])|([)\\]}]))"};

static void put_value(cJSON *arguments, const char *name, const struct match *match) {
    bool quoted = match->groups[QUOTED].start != NULL;
    char *text = match_text(match, quoted ? QUOTED : BARE);
    double number;
    cJSON *value = quoted                        ? cJSON_CreateString(text)
                   : text_in(text, "true false") ? cJSON_CreateBool(text_in(text, "true"))
                   : number_parse(text, &number) ? cJSON_CreateNumber(number)
                                                 : NULL;
    if (value) {
        mem_check(cJSON_AddItemToObject(arguments, name, value) ? value : NULL);
    }
    free(text);
}

cJSON *python_arguments(const char *text) {
    struct match match = {{{text, strcspn(text, "({") + 1}}};
    const char *end = text + strlen(text);
    cJSON *arguments = cJSON_CreateObject();
    char *outer = NULL; /* the name of the object that is open at depth 1 */
    for (int depth = 0; depth >= 0;) {
        const char *at = match.groups[0].start + match.groups[0].length;
        if (!pattern_search(&token, at, (size_t)(end - at), &match)) {
            break;
        }
        char *name = match.groups[NAME].start ? match_text(&match, NAME) : NULL;
        if (match.groups[CLOSES].start) {
            depth--;
        } else if (match.groups[OPENS].start) {
            if (!depth++) {
                free(outer);
                outer = name && !redact_is_private(name) ? mem_strdup(name) : NULL;
            }
        } else if (name && (depth == 0 || (depth == 1 && outer))) {
            char *whole = depth ? text_format("%s.%s", outer, name) : mem_strdup(name);
            put_value(arguments, whole, &match);
            free(whole);
        }
        free(name);
    }
    free(outer);
    return arguments;
}

cJSON *server_arguments_in(const char *line) {
    struct match match;
    if (!strstr(line, "args") || !pattern_find(&opening, line, &match)) {
        return NULL;
    }
    cJSON *arguments = python_arguments(match.groups[0].start);
    cJSON *settings = NULL;
    settings_put_all(&settings, "", arguments);
    cJSON_Delete(arguments);
    return settings;
}
