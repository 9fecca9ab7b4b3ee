/* Keeps keys, passwords and prompts out of what is stored. Every path into a warehouse or a saved
 * result goes through these. */
#ifndef BENCHDB_BASE_REDACT_H
#define BENCHDB_BASE_REDACT_H

#include <stdbool.h>

/* Whether a setting of this name may hold a credential, a command line or a prompt, whatever its
 * value is. */
bool redact_is_private(const char *key);

/* A named text as it may be stored: NULL for a credential or a reply, and for a prompt a digest,
 * which still keeps runs apart. The caller frees it. */
char *redact_text(const char *key, const char *text);

/* The same for a setting, where prose counts as a prompt whatever its name. */
char *redact_setting(const char *key, const char *text);

/* A heading as it is, or a digest if it holds a credential, as a pasted command may. The caller
 * frees it. */
char *redact_title(const char *text);

/* "#" and eight hex digits that stand for the text. The caller frees it. */
char *redact_digest(const char *text);

/* `text` with anything that looks like a credential replaced by "[redacted]". The caller frees it.
 */
char *redact_secrets(const char *text);

/* One short line from an error: a traceback's last, a page's title, a JSON body's message, else
 * the first. It ends before any data that it quotes. The caller frees it. */
char *redact_error(const char *text);

#endif
