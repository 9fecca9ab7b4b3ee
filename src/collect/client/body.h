/* The JSON of a request, in the form that one server takes. */
#ifndef BENCHDB_COLLECT_CLIENT_BODY_H
#define BENCHDB_COLLECT_CLIENT_BODY_H

#include "base/text.h"
#include "collect/client/api.h"

#include <cjson/cJSON.h>

/* How a request keeps a prefix cache from serving what an earlier run left there. */
enum cache_guard {
    CACHE_UNGUARDED,
    CACHE_SALT,   /* `cache_salt`: only requests with one salt share what is cached */
    CACHE_SWITCH, /* llama-server's `cache_prompt`: off for a prompt that is to share nothing */
};

struct dialect {
    char *model;
    const struct api *api;
    enum cache_guard guard;
    unsigned endings; /* as in struct expectation */
    cJSON *extra;     /* the user's members, which overrule all others; may be NULL */
    unsigned refused; /* a bit for each of our own members that the server doesn't take */
};

/* What differs from one request to the next, besides the prompt. */
struct terms {
    const cJSON *members; /* a prompt file's; may be NULL */
    double output_tokens;
    uint64_t cache_salt;
    bool shares; /* its start is meant to come from the cache */
};

/* Replaces `body` with all but the prompt: an object that is still open. */
void body_open(struct text *body, const struct dialect *dialect, struct terms terms);

/* Whether requests carry the dialect's guard, as the client set it. */
bool body_guards_cache(const struct dialect *dialect);

/* The bits of the members that a refusal names. */
unsigned body_members_named(const char *message);

/* Does without the first of those members that is still sent, or else without the guard of the
 * cache. False if there is none. */
bool body_give_up_member(struct dialect *dialect, unsigned named);

/* The members that are left out, joined by `separator`. The caller frees it. */
char *body_left_out(const struct dialect *dialect, const char *separator);

#endif
