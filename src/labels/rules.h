/* The owner's word on the design, from `roles:` and `names:` in benchdb.yaml. It reaches a run as
 * claims whose keys start with a bracket, and so are no labels. */
#ifndef BENCHDB_LABELS_RULES_H
#define BENCHDB_LABELS_RULES_H

#include "base/text.h"
#include "model/evidence.h"

#include <cjson/cJSON.h>

enum role { ROLE_SETUP, ROLE_WORKLOAD, ROLE_LOAD, ROLE_REPEAT, ROLE_COUNT };

extern const char *const role_names[ROLE_COUNT];

/* ROLE_COUNT if the word is no role. */
enum role role_named(const char *word);

#define CLAIM_ROLE "(role)"               /* a factor's name follows, and the value is its role */
#define CLAIM_TEMPLATE "(template)"       /* for the names of set-ups */
#define CLAIM_TEMPLATE_AT "(template at)" /* its file and line */

/* The words that a path has lost as marks of a repeat, and as dates. */
#define CLAIM_REPEAT "(repeat)"
#define CLAIM_DATE "(date)"

/* A number of the path follows, and the value is what a file beside the result calls it. */
#define CLAIM_NUMBER "(number)"

/* Each checks the value of its key in benchdb.yaml, and adds the claims. */
bool rules_read_roles(const cJSON *map, struct evidence *claims, struct error *error);
bool rules_read_names(const cJSON *map, const char *file, struct evidence *claims,
                      struct error *error);

/* Adds the text of a template up to its next {key}, and moves past that. Returns the key, which the
 * caller frees; or NULL at the end, and at a brace without a partner. */
char *template_next_key(const char **at, struct text *out);

#endif
