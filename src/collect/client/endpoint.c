#include "collect/client/endpoint.h"

#include "base/mem.h"
#include "base/redact.h"
#include "collect/interrupt.h"
#include "collect/programs/process.h"

#include <ctype.h>
#include <math.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

enum {
    CONNECT_TIMEOUT_S = 30,
    ANSWER_TIMEOUT_S = 15,
    MOST_BODY_BYTES = 16 << 20,
    SHORTEST_SECRET = 4,
    SHORTEST_QUOTE = 16
};

/* "" if the URL lacks the part. The caller frees it. */
static char *url_part(CURLU *url, CURLUPart which) {
    char *part = NULL;
    bool found = curl.url_get(url, which, &part, CURLU_DEFAULT_PORT) == CURLUE_OK;
    char *copy = mem_strdup(found ? part : "");
    curl.free(part);
    return copy;
}

static bool cut_ending(char *path, const char *ending) {
    bool found = text_ends_with(path, ending);
    if (found) {
        path[strlen(path) - strlen(ending)] = '\0';
    }
    return found;
}

/* As in /v1beta/openai and /api/paas/v4. */
static bool names_a_version(const char *path) {
    for (const char *at = path; (at = strstr(at, "/v")); at++) {
        if (isdigit((unsigned char)at[2])) {
            return true;
        }
    }
    return false;
}

static bool parse_url(struct endpoint *endpoint, const char *url, struct error *error) {
    *endpoint = (struct endpoint){0};
    if (!libcurl_load(error)) {
        return false;
    }
    endpoint->url = mem_check(curl.url());
    char *full = text_format("%s%s", strstr(url, "://") ? "" : "http://", url);
    bool ok = curl.url_set(endpoint->url, CURLUPART_URL, full, 0) == CURLUE_OK;
    free(full);
    char *scheme = url_part(endpoint->url, CURLUPART_SCHEME);
    endpoint->host = url_part(endpoint->url, CURLUPART_HOST);
    endpoint->port = url_part(endpoint->url, CURLUPART_PORT);
    endpoint->root = url_part(endpoint->url, CURLUPART_PATH);
    cut_ending(endpoint->root, "/");
    bool names_endpoint = cut_ending(endpoint->root, "/completions");
    cut_ending(endpoint->root, "/chat");
    endpoint->api_found = cut_ending(endpoint->root, "/v1");
    endpoint->under_v1 = endpoint->api_found || !*endpoint->root ||
                         !(names_endpoint || names_a_version(endpoint->root));
    endpoint->shown =
        text_format("%s://%s:%s%s", scheme, endpoint->host, endpoint->port, endpoint->root);
    ok = ok && text_in(scheme, "http https");
    free(scheme);
    if (!ok) {
        char *safe = redact_secrets(url);
        error_set(error, 0, "\"%s\" is no URL like http://localhost:8000", safe);
        free(safe);
    }
    return ok;
}

/* Of two headers with one name, the first is sent. */
static void add_header(struct endpoint *endpoint, const char *header) {
    size_t length = strcspn(header, ":");
    for (const struct curl_slist *sent = endpoint->headers; sent; sent = sent->next) {
        if (strcspn(sent->data, ":;") == length && strncasecmp(sent->data, header, length) == 0) {
            return;
        }
    }
    endpoint->headers = mem_check(curl.slist_append(endpoint->headers, header));
}

static void add_users_header(struct endpoint *endpoint, const char *header) {
    char *line = mem_check(mem_strdup(header));
    char *colon = line + strcspn(line, ":");
    const char *value = text_trim(colon + (*colon != '\0'));
    strings_add(&endpoint->secrets, value);
    if (strchr(value, ' ')) { /* what follows a scheme, such as Bearer */
        strings_add(&endpoint->secrets, strrchr(value, ' ') + 1);
    }
    if (*colon && !*value) {
        memcpy(colon, ";", 2); /* libcurl's way to write an empty value */
    }
    endpoint->headers = mem_check(curl.slist_append(endpoint->headers, line));
    free(line);
}

bool endpoint_open(struct endpoint *endpoint, const char *url, struct access access,
                   struct error *error) {
    if (!parse_url(endpoint, url, error)) {
        return false;
    }
    endpoint->env = access.env;
    for (size_t i = 0; access.headers && !access.anonymous && i < access.headers->count; i++) {
        add_users_header(endpoint, access.headers->items[i]);
    }
    add_header(endpoint, "Content-Type: application/json");
    add_header(endpoint, "Expect:"); /* else a long prompt waits a round trip for 100 Continue */
    char *variable = mem_strdup(process_getenv(access.env, "OPENAI_API_KEY"));
    const char *key = variable && !access.anonymous ? text_trim(variable) : "";
    bool ok = !strpbrk(key, "\r\n") || FAIL(error, "$OPENAI_API_KEY has more than one line");
    if (ok && *key) {
        strings_add(&endpoint->secrets, key);
        char *header = text_format("Authorization: Bearer %s", key);
        add_header(endpoint, header);
        free(header);
    }
    free(variable);
    return ok;
}

void endpoint_close(struct endpoint *endpoint) {
    if (!endpoint->url) {
        return;
    }
    curl.url_cleanup(endpoint->url);
    curl.slist_free_all(endpoint->headers);
    free(endpoint->root);
    free(endpoint->host);
    free(endpoint->port);
    free(endpoint->shown);
    strings_free(&endpoint->secrets);
    *endpoint = (struct endpoint){0};
}

bool endpoint_is_loopback(const struct endpoint *endpoint) {
    return text_in(endpoint->host, "localhost [::1]") || text_starts_with(endpoint->host, "127.");
}

bool endpoint_check_url(const char *url, struct error *error) {
    struct endpoint endpoint;
    bool ok = parse_url(&endpoint, url, error);
    endpoint_close(&endpoint);
    return ok;
}

bool endpoint_same_server(const char *url, const char *other) {
    struct endpoint one = {0};
    struct endpoint two = {0};
    struct error ignored = {0};
    bool same = parse_url(&one, url, &ignored) && parse_url(&two, other, &ignored) &&
                text_equal(one.port, two.port) &&
                (text_equal(one.host, two.host) ||
                 (endpoint_is_loopback(&one) && endpoint_is_loopback(&two)));
    endpoint_close(&one);
    endpoint_close(&two);
    return same;
}

char *endpoint_address(const char *url) {
    struct endpoint endpoint;
    char *address =
        parse_url(&endpoint, url, &(struct error){0})
            ? text_format("%s:%s%s", endpoint_is_loopback(&endpoint) ? "localhost" : endpoint.host,
                          endpoint.port, endpoint.root)
            : mem_strndup("", 0);
    endpoint_close(&endpoint);
    return address;
}

bool endpoint_move_api(struct endpoint *endpoint) {
    endpoint->under_v1 ^= !endpoint->api_found;
    return !endpoint->api_found;
}

/* Only an address of this machine can be bound. */
static bool can_bind(const struct addrinfo *address) {
    int probe = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool bound = probe >= 0 && bind(probe, address->ai_addr, address->ai_addrlen) == 0;
    if (probe >= 0) {
        close(probe);
    }
    return bound;
}

unsigned endpoint_local_port(const char *url) {
    struct endpoint endpoint;
    struct error ignored = {0};
    struct addrinfo *addresses = NULL;
    bool local = false;
    if (parse_url(&endpoint, url, &ignored)) {
        char *host = endpoint.host + (endpoint.host[0] == '[');
        host[strcspn(host, "]")] = '\0';
        if (getaddrinfo(host, NULL, NULL, &addresses) == 0) {
            for (const struct addrinfo *at = addresses; at && !local; at = at->ai_next) {
                local = can_bind(at);
            }
            freeaddrinfo(addresses);
        }
    }
    unsigned port = local ? (unsigned)strtoul(endpoint.port, NULL, 10) : 0;
    endpoint_close(&endpoint);
    return port;
}

char *endpoint_url(const struct endpoint *endpoint, const char *path) {
    if (!path) {
        return url_part(endpoint->url, CURLUPART_URL);
    }
    CURLU *url = mem_check(curl.url_dup(endpoint->url));
    char *whole_path = text_format("%s%s%s", endpoint->root,
                                   *path == '/'         ? ""
                                   : endpoint->under_v1 ? "/v1/"
                                                        : "/",
                                   path);
    bool ok = curl.url_set(url, CURLUPART_PATH, whole_path, 0) == CURLUE_OK;
    char *text = ok ? url_part(url, CURLUPART_URL) : NULL;
    free(whole_path);
    curl.url_cleanup(url);
    return text;
}

CURL *endpoint_handle(const struct endpoint *endpoint, const char *path, double timeout_s,
                      struct error *error) {
    const struct {
        CURLoption option;
        long value;
    } numbers[] = {
        {CURLOPT_NOSIGNAL, 1},
        {CURLOPT_HTTP_VERSION, CURL_HTTP_VERSION_1_1}, /* a connection for each user, as in life */
        {CURLOPT_TIMEOUT_MS, (long)ceil(timeout_s * 1000)},
        {CURLOPT_CONNECTTIMEOUT_MS, (long)ceil(fmin(timeout_s, CONNECT_TIMEOUT_S) * 1000)},
        {CURLOPT_UPLOAD_BUFFERSIZE, 16 << 10},
    };
    const char *bundle = process_getenv(endpoint->env, "CURL_CA_BUNDLE");
    char *url = endpoint_url(endpoint, path);
    const struct {
        CURLoption option;
        const void *value; /* NULL keeps libcurl's default */
    } pointers[] = {
        {CURLOPT_URL, url},
        {CURLOPT_HTTPHEADER, endpoint->headers},
        {CURLOPT_USERAGENT, "benchdb/" BENCHDB_VERSION},
        {CURLOPT_CAINFO,
         bundle && *bundle ? bundle : process_getenv(endpoint->env, "SSL_CERT_FILE")},
        {CURLOPT_NOPROXY, endpoint_is_loopback(endpoint) ? "*" : NULL},
    };
    CURL *handle = mem_check(curl.easy_init());
    CURLcode code = url ? CURLE_OK : CURLE_URL_MALFORMAT;
    for (size_t i = 0; i < COUNT(numbers) && !code; i++) {
        code = curl.easy_setopt(handle, numbers[i].option, numbers[i].value);
    }
    for (size_t i = 0; i < COUNT(pointers) && !code; i++) {
        if (pointers[i].value) {
            code = curl.easy_setopt(handle, pointers[i].option, pointers[i].value);
        }
    }
    free(url);
    if (code) {
        error_set(error, 0, "can't set up libcurl: %s", curl.easy_strerror(code));
        curl.easy_cleanup(handle);
    }
    return code ? NULL : handle;
}

static size_t keep_body(char *bytes, size_t size, size_t count, void *context) {
    struct text *body = context;
    if (body && body->length < MOST_BODY_BYTES) {
        text_append(body, bytes, size * count);
    }
    return size * count;
}

static int stop_if_interrupted(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                               curl_off_t sent) {
    (void)context, (void)to_get, (void)got, (void)to_send, (void)sent;
    return interrupt_count();
}

long endpoint_get(const struct endpoint *endpoint, const char *path, double timeout_s,
                  struct text *body, struct error *error) {
    CURL *handle = endpoint_handle(endpoint, path, timeout_s, error);
    if (!handle) {
        return 0;
    }
    curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, keep_body);
    curl.easy_setopt(handle, CURLOPT_WRITEDATA, body);
    curl.easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, stop_if_interrupted);
    curl.easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    long status = 0;
    CURLcode code = curl.easy_perform(handle);
    code = code ? code : curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    if (code) {
        const char *advice =
            code == CURLE_COULDNT_CONNECT ? "; is the server running?"
            : code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE
                ? "; $CURL_CA_BUNDLE names a certificate to trust"
                : "";
        error_set(error, 0, "can't reach %s: %s%s", endpoint->shown, curl.easy_strerror(code),
                  advice);
    }
    curl.easy_cleanup(handle);
    return status;
}

cJSON *endpoint_get_json(const struct endpoint *endpoint, const char *path, long *status,
                         struct error *error) {
    struct text body = {0};
    *status = endpoint_get(endpoint, path, ANSWER_TIMEOUT_S, &body, error);
    cJSON *answer = *status == 200 ? cJSON_Parse(text_string(&body)) : NULL;
    text_free(&body);
    return answer;
}

/* Whether the text at `at` is from the prompt: a long stretch, or the whole of a quotation. */
static bool quotes(const char *message, const char *at, const char *prompt) {
    bool in_quotes = at > message && strchr("\"'`", at[-1]);
    if (at > message && isalnum((unsigned char)at[-1])) {
        return false;
    }
    size_t length = in_quotes ? strcspn(at, (char[]){at[-1], '\0'}) : strlen(at);
    length = length < SHORTEST_QUOTE ? length : SHORTEST_QUOTE;
    return length >= (in_quotes ? SHORTEST_SECRET : SHORTEST_QUOTE) &&
           memmem(prompt, strlen(prompt), at, length);
}

static size_t secret_at(const struct endpoint *endpoint, const char *at) {
    for (size_t i = 0; i < endpoint->secrets.count; i++) {
        const char *secret = endpoint->secrets.items[i];
        if (strlen(secret) >= SHORTEST_SECRET && text_starts_with(at, secret)) {
            return strlen(secret);
        }
    }
    return 0;
}

char *endpoint_redact(const struct endpoint *endpoint, const char *message, const char *prompt) {
    struct text plain = {0};
    for (const char *at = message; *at;) {
        size_t secret = secret_at(endpoint, at);
        text_append(&plain, secret ? "[redacted]" : at, secret ? strlen("[redacted]") : 1);
        at += secret ? secret : 1;
    }
    char *line = redact_error(text_string(&plain));
    for (char *at = line; *at; at++) {
        if (quotes(line, at, prompt)) {
            memcpy(at, "...", sizeof "..."); /* a quotation is longer than that */
            break;
        }
    }
    text_free(&plain);
    return line;
}
