#include "base/pattern.h"

#include "base/mem.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdatomic.h>

/* Every source is the program's own, so only memory can be lacking. */
static pcre2_code *compiled(struct pattern *pattern) {
    void *code = atomic_load(&pattern->code);
    if (code) {
        return code;
    }
    int fault;
    PCRE2_SIZE offset;
    pcre2_code *made = mem_check(pcre2_compile((PCRE2_SPTR)pattern->source, PCRE2_ZERO_TERMINATED,
                                               PCRE2_MULTILINE, &fault, &offset, NULL));
    (void)pcre2_jit_compile(made, PCRE2_JIT_COMPLETE); /* without it, matching is only slower */
    if (atomic_compare_exchange_strong(&pattern->code, &code, made)) {
        return made;
    }
    pcre2_code_free(made);
    return code;
}

bool pattern_search(struct pattern *pattern, const char *bytes, size_t length,
                    struct match *match) {
    pcre2_code *code = compiled(pattern);
    pcre2_match_data *data = mem_check(pcre2_match_data_create(MOST_GROUPS, NULL));
    int groups = pcre2_match(code, (PCRE2_SPTR)bytes, length, 0, 0, data, NULL);
    mem_check(groups == PCRE2_ERROR_NOMEMORY ? NULL : data);
    const PCRE2_SIZE *places = pcre2_get_ovector_pointer(data);
    for (int i = 0; match && i < MOST_GROUPS; i++) {
        const PCRE2_SIZE *place = places + 2 * i;
        match->groups[i] = i < groups && place[0] != PCRE2_UNSET
                               ? (struct span){bytes + place[0], place[1] - place[0]}
                               : (struct span){0};
    }
    pcre2_match_data_free(data);
    return groups >= 0;
}

bool pattern_find(struct pattern *pattern, const char *string, struct match *match) {
    return pattern_search(pattern, string, strlen(string), match);
}

char *match_text(const struct match *match, size_t group) {
    const struct span *span = &match->groups[group];
    return mem_strndup(span->start ? span->start : "", span->length);
}

void pattern_free(struct pattern *pattern) {
    pcre2_code_free(atomic_exchange(&pattern->code, NULL));
}
