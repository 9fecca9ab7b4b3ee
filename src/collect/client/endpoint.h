/* An OpenAI-compatible server: its address, its key, and libcurl handles that are set up for it. */
#ifndef BENCHDB_COLLECT_CLIENT_ENDPOINT_H
#define BENCHDB_COLLECT_CLIENT_ENDPOINT_H

#include "base/text.h"
#include "collect/client/libcurl.h"

struct endpoint {
    CURLU *url;
    char *root; /* the URL's path without a closing /v1 or slash */
    char *host;
    char *port;
    char *shown; /* for messages: without a password or a query */
    char *key;   /* $OPENAI_API_KEY, or NULL */
    struct curl_slist *headers;
};

/* Takes host:port, a base URL, or one that ends in /v1 or an endpoint's path. Contacts nothing.
 * Close it whether or not this succeeds. */
bool endpoint_open(struct endpoint *endpoint, const char *url, struct error *error);
void endpoint_close(struct endpoint *endpoint);

bool endpoint_check_url(const char *url, struct error *error);

/* Whether the URL's host is an address of this machine. */
bool endpoint_is_this_machine(const char *url);

/* A handle for `path`, such as "/v1/models"; NULL if this libcurl lacks an option. */
CURL *endpoint_handle(const struct endpoint *endpoint, const char *path, double timeout_s,
                      struct error *error);

/* The HTTP status, or 0 and an error if no answer came. `body` may be NULL. */
long endpoint_get(const struct endpoint *endpoint, const char *path, double timeout_s,
                  struct text *body, struct error *error);

/* One short line of what the server said, without the key. The caller frees it. */
char *endpoint_redact(const struct endpoint *endpoint, const char *message);

#endif
