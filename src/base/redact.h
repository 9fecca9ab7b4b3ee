/* Keeps keys, passwords and prompts out of what is stored. */
#ifndef BENCHDB_BASE_REDACT_H
#define BENCHDB_BASE_REDACT_H

#include <stdbool.h>

/* Whether a setting of this name may hold a credential, a command line or a prompt. */
bool redact_is_private(const char *key);

/* `text` with anything that looks like a credential replaced by "[redacted]". The caller frees it.
 */
char *redact_secrets(const char *text);

/* One short, redacted line from an error: a traceback's last, a page's title, else the first.
 * The caller frees it. */
char *redact_error(const char *text);

#endif
