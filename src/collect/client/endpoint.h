/* An OpenAI-compatible server: its address, its key, and libcurl handles that are set up for it. */
#ifndef BENCHDB_COLLECT_CLIENT_ENDPOINT_H
#define BENCHDB_COLLECT_CLIENT_ENDPOINT_H

#include "base/text.h"
#include "collect/client/libcurl.h"

#include <cjson/cJSON.h>

/* What a request needs besides the address. The lists may be NULL. */
struct access {
    const struct strings *env;     /* NAME=VALUE, over benchdb's own: the key, and certificates */
    const struct strings *headers; /* NAME: VALUE */
    bool anonymous;                /* neither the key nor those headers are sent */
};

struct endpoint {
    CURLU *url;
    char *root;     /* the URL's path without a closing /v1 or slash */
    bool under_v1;  /* the API lies at root/v1, and not at the root itself */
    bool api_found; /* so it needn't be looked for at the other of the two */
    const struct strings *env;
    char *host;
    char *port;
    char *shown;            /* for messages: without a password or a query */
    struct strings secrets; /* the key, and the headers' values */
    struct curl_slist *headers;
};

/* Takes host:port, a base URL, or one that ends in /v1 or an endpoint's path. Contacts nothing.
 * Close it whether or not this succeeds. */
bool endpoint_open(struct endpoint *endpoint, const char *url, struct access access,
                   struct error *error);
void endpoint_close(struct endpoint *endpoint);

bool endpoint_check_url(const char *url, struct error *error);

/* The URL's port if its host is an address of this machine; else 0. */
unsigned endpoint_local_port(const char *url);

/* Whether two URLs name one host and port. */
bool endpoint_same_server(const char *url, const char *other);

/* The host, port and root, in one spelling; "" for no URL. The caller frees it. */
char *endpoint_address(const char *url);

bool endpoint_is_loopback(const struct endpoint *endpoint);

/* After a 404: takes the other place where the API may lie. False if that is known to be wrong. */
bool endpoint_move_api(struct endpoint *endpoint);

/* A `path` that starts with a slash, such as "/health", lies below the root, and another, such as
 * "models", below the API. NULL is the URL as it was given. The caller frees the result. */
char *endpoint_url(const struct endpoint *endpoint, const char *path);

/* A handle for `path`; NULL if this libcurl lacks an option. */
CURL *endpoint_handle(const struct endpoint *endpoint, const char *path, double timeout_s,
                      struct error *error);

/* The HTTP status, or 0 and an error if no answer came. `body` may be NULL. */
long endpoint_get(const struct endpoint *endpoint, const char *path, double timeout_s,
                  struct text *body, struct error *error);

/* The same for a short question. NULL unless the answer is JSON with status 200. The caller deletes
 * it. */
cJSON *endpoint_get_json(const struct endpoint *endpoint, const char *path, long *status,
                         struct error *error);

/* One short line of what the server said, without the key or a header, and cut where it starts to
 * quote `prompt`. The caller frees it. */
char *endpoint_redact(const struct endpoint *endpoint, const char *message, const char *prompt);

#endif
