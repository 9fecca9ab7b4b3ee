/* libcurl, loaded when a sweep first needs it. Linked in the usual way, it and its thirty libraries
 * would add 6 ms to the start of every command, which is half of an import that finds nothing new.
 */
#ifndef BENCHDB_COLLECT_CLIENT_LIBCURL_H
#define BENCHDB_COLLECT_CLIENT_LIBCURL_H

#include "base/error.h"

#include <curl/curl.h>

/* clang-format off */
#define LIBCURL_FUNCTIONS(X)                                                                       \
    X(easy_cleanup) X(easy_getinfo) X(easy_init) X(easy_perform) X(easy_setopt) X(easy_strerror)   \
    X(multi_add_handle) X(multi_cleanup) X(multi_info_read) X(multi_init) X(multi_remove_handle)   \
    X(multi_setopt) X(multi_socket_action) X(multi_strerror) X(slist_append) X(slist_free_all)     \
    X(url) X(url_cleanup) X(url_dup) X(url_get) X(url_set) X(free)
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a declarator */
#define LIBCURL_POINTER(name) __typeof__(curl_##name) *name;

/* curl.easy_init is curl_easy_init, and so on, once libcurl_load() has succeeded. */
extern struct libcurl { LIBCURL_FUNCTIONS(LIBCURL_POINTER) } curl;

bool libcurl_load(struct error *error);

#endif
