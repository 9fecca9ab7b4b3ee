#include "collect/client/usage.h"

#include "read/json.h"

#include <math.h>

const struct usage usage_unknown = {NAN, NAN, NAN, NAN};

static double count_at(const cJSON *object, const char *paths) {
    double count = json_number(json_at(object, paths));
    return count >= 0 ? count : NAN;
}

static void replace(double *count, double newer) {
    *count = isnan(newer) ? *count : newer;
}

/* In OpenAI's API the cached tokens are part of the prompt's, and the reasoning is part of the
 * completion's. Some servers count either beside those, which their total then shows. */
void usage_read(struct usage *usage, const cJSON *object, double events) {
    double input = count_at(object, "prompt_tokens");
    double output = count_at(object, "completion_tokens");
    double cached = count_at(object, "prompt_tokens_details/cached_tokens|prompt_cache_hit_tokens");
    double reasoning =
        count_at(object, "completion_tokens_details/reasoning_tokens|reasoning_tokens");
    double beside = count_at(object, "total_tokens") - input - output;
    if (cached > input || (beside > 0 && beside == cached && beside != reasoning)) {
        input += cached;
        beside -= cached;
    }
    if (beside > 0 && input > 0) {
        output += beside;
        reasoning = fmax(reasoning, beside);
    } else if (reasoning > output || events == output + reasoning) {
        output += reasoning;
    }
    replace(&usage->input, input > 0 ? input : NAN); /* a gateway's zeros are no count */
    replace(&usage->output, output);
    replace(&usage->cached, input == 0 ? NAN : cached);
    replace(&usage->reasoning, reasoning);
}
