#include "collect/client/pool.h"

#include "base/mem.h"
#include "collect/clock.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { EVENTS_AT_ONCE = 64, SPARE_FILES = 32 };

/* Not a round number, so that it doesn't keep step with a server's tokens. */
static const double beat_s = 0.0073;

/* One request in flight, or an idle handle. */
struct stream {
    CURL *handle;
    size_t server;
    struct reply reply;
    struct reply_reader reader;
    void *tag;
    bool sent_again;
    struct stream *next;      /* of all streams */
    struct stream *next_idle; /* of the idle ones for its server */
};

struct pool {
    struct route route;
    CURLM *multi;
    int epoll;
    int beat_timer;
    int alarm_timer;
    double alarm;
    double curl_due; /* when libcurl wants to be called */
    double next_beat;
    size_t in_flight;
    size_t most_streams;
    struct stream *streams;
    struct stream **idle; /* for each server */
    struct watcher watcher;
};

static bool watch(const struct pool *pool, int descriptor, uint32_t events) {
    struct epoll_event event = {.events = events, .data.fd = descriptor};
    return epoll_ctl(pool->epoll, EPOLL_CTL_MOD, descriptor, &event) == 0 ||
           epoll_ctl(pool->epoll, EPOLL_CTL_ADD, descriptor, &event) == 0;
}

static int on_socket(CURL *handle, curl_socket_t socket, int what, void *context, void *unused) {
    (void)handle, (void)unused;
    const struct pool *pool = context;
    if (what == CURL_POLL_REMOVE) {
        (void)epoll_ctl(pool->epoll, EPOLL_CTL_DEL, socket, NULL); /* it may be closed already */
        return 0;
    }
    uint32_t events = (what & CURL_POLL_IN ? EPOLLIN : 0U) | (what & CURL_POLL_OUT ? EPOLLOUT : 0U);
    return watch(pool, socket, events) ? 0 : -1;
}

static int on_timer(CURLM *multi, long milliseconds, void *context) {
    (void)multi;
    struct pool *pool = context;
    pool->curl_due = milliseconds < 0 ? INFINITY : clock_now() + (double)milliseconds / 1000;
    return 0;
}

static size_t on_bytes(char *bytes, size_t size, size_t count, void *context) {
    return reply_feed(context, bytes, size * count, clock_now()) ? size * count : 0;
}

/* The usual soft limit of 1024 files is less than a sweep needs. Returns the limit. */
static size_t allow_most_files(void) {
    struct rlimit files = {0};
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 &&
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max}) == 0) {
        return files.rlim_max;
    }
    return files.rlim_cur;
}

struct pool *pool_open(struct route route, struct error *error) {
    size_t files = allow_most_files();
    struct pool *pool = mem_zeroed(1, sizeof *pool);
    *pool = (struct pool){
        .route = route,
        .multi = mem_check(curl.multi_init()),
        .epoll = epoll_create1(EPOLL_CLOEXEC),
        .beat_timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK),
        .alarm_timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK),
        .curl_due = INFINITY,
        .most_streams = files > SPARE_FILES ? files - SPARE_FILES : 1,
        .idle = mem_zeroed(route.server_count, sizeof(struct stream *)),
    };
    if (!watch(pool, pool->beat_timer, EPOLLIN) || !watch(pool, pool->alarm_timer, EPOLLIN)) {
        error_set(error, 0, "can't set up the client: %s", strerror(errno));
        pool_close(pool);
        return NULL;
    }
    curl.multi_setopt(pool->multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl.multi_setopt(pool->multi, CURLMOPT_SOCKETDATA, pool);
    curl.multi_setopt(pool->multi, CURLMOPT_TIMERFUNCTION, on_timer);
    curl.multi_setopt(pool->multi, CURLMOPT_TIMERDATA, pool);
    curl.multi_setopt(pool->multi, CURLMOPT_MAXCONNECTS, (long)range_of_concurrencies.most);
    return pool;
}

void pool_close(struct pool *pool) {
    if (!pool) {
        return;
    }
    for (struct stream *stream = pool->streams, *next; stream; stream = next) {
        next = stream->next;
        curl.easy_cleanup(stream->handle);
        free(stream);
    }
    curl.multi_cleanup(pool->multi);
    close(pool->epoll);
    close(pool->beat_timer);
    close(pool->alarm_timer);
    free(pool->idle);
    free(pool);
}

static struct stream *take_stream(struct pool *pool, size_t server, struct error *error) {
    struct stream *stream = pool->idle[server];
    if (stream) {
        pool->idle[server] = stream->next_idle;
        return stream;
    }
    const struct route *route = &pool->route;
    CURL *handle = endpoint_handle(&route->servers[server], route->path, route->timeout_s, error);
    if (!handle) {
        return NULL;
    }
    stream = mem_zeroed(1, sizeof *stream);
    *stream = (struct stream){.handle = handle, .server = server, .next = pool->streams};
    pool->streams = stream;
    curl.easy_setopt(handle, CURLOPT_PRIVATE, stream);
    curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_bytes);
    curl.easy_setopt(handle, CURLOPT_WRITEDATA, &stream->reader);
    return stream;
}

static bool check_curl(CURLMcode code, struct error *error) {
    return code == CURLM_OK || FAIL(error, "libcurl failed: %s", curl.multi_strerror(code));
}

/* Lets libcurl work on a socket, or with CURL_SOCKET_TIMEOUT on whatever is due. */
static bool act(struct pool *pool, curl_socket_t socket, int events, struct error *error) {
    int running;
    return check_curl(curl.multi_socket_action(pool->multi, socket, events, &running), error);
}

/* A `first` of 0 stops the timer. */
static bool set_timer(int timer, double first, double interval, struct error *error) {
    struct itimerspec times = {clock_timespec(interval), clock_timespec(first)};
    return timerfd_settime(timer, TFD_TIMER_ABSTIME, &times, NULL) == 0 ||
           FAIL(error, "can't set a timer: %s", strerror(errno));
}

bool pool_begin(struct pool *pool, struct watcher watcher, struct error *error) {
    pool->watcher = watcher;
    pool->next_beat = clock_now() + beat_s;
    return set_timer(pool->beat_timer, pool->next_beat, beat_s, error);
}

static bool release(struct pool *pool, struct stream *stream, struct error *error) {
    pool->in_flight--;
    stream->next_idle = pool->idle[stream->server];
    pool->idle[stream->server] = stream;
    return check_curl(curl.multi_remove_handle(pool->multi, stream->handle), error);
}

static bool abandon(struct pool *pool, struct stream *stream, struct error *error) {
    bool ok = release(pool, stream, error);
    reply_end(&stream->reader, 0, "abandoned", clock_now());
    reply_free(&stream->reply);
    return ok;
}

bool pool_send(struct pool *pool, const struct shipment *shipment, struct error *error) {
    if (pool->in_flight == pool->most_streams) {
        return FAIL(error,
                    "over %zu requests in flight need more open files than the "
                    "hard limit allows; raise `ulimit -Hn`, or lower the load",
                    pool->most_streams);
    }
    struct stream *stream = take_stream(pool, shipment->server, error);
    if (!stream) {
        return false;
    }
    stream->tag = shipment->tag;
    stream->sent_again = false;
    curl.easy_setopt(stream->handle, CURLOPT_FRESH_CONNECT, 0L);
    curl.easy_setopt(stream->handle, CURLOPT_POSTFIELDSIZE, (long)shipment->body->length);
    curl.easy_setopt(stream->handle, CURLOPT_POSTFIELDS, shipment->body->data);
    reply_begin(&stream->reader, &stream->reply,
                isnan(shipment->due) ? clock_now() : shipment->due);
    stream->reader.answer = shipment->answer;
    stream->reader.wanted_tokens = shipment->wanted_tokens;
    pool->in_flight++;
    if (check_curl(curl.multi_add_handle(pool->multi, stream->handle), error) &&
        act(pool, CURL_SOCKET_TIMEOUT, 0, error)) {
        return true;
    }
    abandon(pool, stream, error);
    return false;
}

/* NULL if the transfer ended properly. The caller frees it. */
static char *describe_break(const struct pool *pool, CURLcode code, long status) {
    if (code == CURLE_OPERATION_TIMEDOUT) {
        return status ? text_format("timed out after %g s", pool->route.timeout_s)
                      : mem_strdup("timed out without an answer");
    }
    const char *what = status ? "the stream was cut" : "no answer";
    return code ? text_format("%s: %s", what, curl.easy_strerror(code)) : NULL;
}

/* A server may close a connection just as it is used again; llama.cpp does after every stream.
 * libcurl then tries another, but gives up at the sixth time, counted over a handle's whole life.
 */
static bool met_only_closed_connections(CURL *handle, CURLcode code, long status) {
    long opened = 0;
    return code == CURLE_SEND_ERROR && !status &&
           curl.easy_getinfo(handle, CURLINFO_NUM_CONNECTS, &opened) == CURLE_OK && !opened;
}

static bool send_on_new_connection(struct pool *pool, struct stream *stream, struct error *error) {
    stream->sent_again = true;
    curl.easy_setopt(stream->handle, CURLOPT_FRESH_CONNECT, 1L);
    return check_curl(curl.multi_remove_handle(pool->multi, stream->handle), error) &&
           check_curl(curl.multi_add_handle(pool->multi, stream->handle), error);
}

static bool finish_request(struct pool *pool, CURL *handle, CURLcode code, struct error *error) {
    char *private = NULL;
    long status = 0;
    curl_off_t retry_after = 0;
    if (curl.easy_getinfo(handle, CURLINFO_PRIVATE, &private) != CURLE_OK ||
        curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status) != CURLE_OK) {
        return FAIL(error, "libcurl lost track of a request");
    }
    struct stream *stream = (void *)private;
    if (!stream->sent_again && met_only_closed_connections(handle, code, status)) {
        return send_on_new_connection(pool, stream, error);
    }
    char *broken = describe_break(pool, code, status);
    reply_end(&stream->reader, status, broken, clock_now());
    free(broken);
    if (curl.easy_getinfo(handle, CURLINFO_RETRY_AFTER, &retry_after) == CURLE_OK) {
        stream->reply.retry_after = (double)retry_after;
    }
    bool ok = release(pool, stream, error);
    pool->watcher.on_reply(pool->watcher.context, stream->tag, &stream->reply);
    return ok;
}

static bool finish_ended_requests(struct pool *pool, struct error *error) {
    int left;
    for (CURLMsg *message; (message = curl.multi_info_read(pool->multi, &left));) {
        if (!finish_request(pool, message->easy_handle, message->data.result, error)) {
            return false;
        }
    }
    return true;
}

/* A beat waits in the same queue as a token does, so its lateness is what the client adds. */
static void take_beats(struct pool *pool, uint64_t beats) {
    double now = clock_now();
    for (uint64_t i = 0; i < beats; i++) {
        *LIST_PUSH(pool->watcher.lags) = fmax(now - pool->next_beat, 0);
        pool->next_beat += beat_s;
    }
}

static bool take_event(struct pool *pool, const struct epoll_event *event, struct error *error) {
    int descriptor = event->data.fd;
    if (descriptor != pool->beat_timer && descriptor != pool->alarm_timer) {
        return act(pool, descriptor,
                   (event->events & (EPOLLIN | EPOLLHUP | EPOLLERR) ? CURL_CSELECT_IN : 0) |
                       (event->events & EPOLLOUT ? CURL_CSELECT_OUT : 0),
                   error);
    }
    uint64_t beats = 0;
    if (read(descriptor, &beats, sizeof beats) < 0 && errno != EAGAIN) {
        return FAIL(error, "can't read a timer: %s", strerror(errno));
    }
    if (descriptor == pool->beat_timer) {
        take_beats(pool, beats);
    }
    return true;
}

bool pool_wait(struct pool *pool, double until, struct error *error) {
    double now = clock_now();
    if (until > now && isfinite(until) && until != pool->alarm) {
        pool->alarm = until;
        if (!set_timer(pool->alarm_timer, until, 0, error)) {
            return false;
        }
    }
    double wait_s = until > now ? fmin(fmax(pool->curl_due - now, 0), 1) : 0;
    struct epoll_event events[EVENTS_AT_ONCE];
    int count = epoll_wait(pool->epoll, events, EVENTS_AT_ONCE, (int)ceil(wait_s * 1000));
    bool ok =
        count >= 0 || errno == EINTR || FAIL(error, "can't wait for replies: %s", strerror(errno));
    for (int i = 0; ok && i < count; i++) {
        ok = take_event(pool, &events[i], error);
    }
    if (ok && clock_now() >= pool->curl_due) {
        pool->curl_due = clock_now() + beat_s; /* libcurl says nothing if its time is unchanged */
        ok = act(pool, CURL_SOCKET_TIMEOUT, 0, error);
    }
    return ok && finish_ended_requests(pool, error);
}

size_t pool_count_unanswered(const struct pool *pool, double sent_before) {
    size_t count = 0;
    for (const struct stream *stream = pool->streams; stream; stream = stream->next) {
        count +=
            stream->reader.reply && !stream->reader.saw_text && stream->reply.sent < sent_before;
    }
    return count;
}

bool pool_end(struct pool *pool, struct error *error) {
    bool ok = set_timer(pool->beat_timer, 0, 0, error);
    for (struct stream *stream = pool->streams; stream; stream = stream->next) {
        if (stream->reader.reply) {
            ok = abandon(pool, stream, error) && ok;
            pool->watcher.on_reply(pool->watcher.context, stream->tag, NULL);
        }
    }
    return ok;
}
