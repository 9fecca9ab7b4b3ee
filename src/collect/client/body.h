/* The JSON of a request, in the form that one server takes. */
#ifndef BENCHDB_COLLECT_CLIENT_BODY_H
#define BENCHDB_COLLECT_CLIENT_BODY_H

#include "base/text.h"

#include <cjson/cJSON.h>

struct dialect {
    char *model;
    bool is_chat;
    cJSON *extra;     /* the user's members, which overrule all others; may be NULL */
    unsigned refused; /* a bit for each of our own members that the server doesn't take */
};

/* Replaces `body` with all but the prompt: an object that is still open. `members` are a prompt
 * file's, and may be NULL. */
void body_open(struct text *body, const struct dialect *dialect, const cJSON *members,
               double output_tokens);

/* The bits of the members that a refusal names. */
unsigned body_members_named(const char *message);

/* Does without the first of those members that is still sent. False if there is none. */
bool body_give_up_member(struct dialect *dialect, unsigned named);

/* The members that are left out, joined by `separator`. The caller frees it. */
char *body_left_out(const struct dialect *dialect, const char *separator);

#endif
