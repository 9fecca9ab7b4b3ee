#include "collect/client/pool.h"

#include "base/mem.h"
#include "collect/client/stopwatch.h"
#include "collect/clock.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { EVENTS_AT_ONCE = 64, SPARE_FILES = 32 };

/* For each request, libcurl goes through all connections of its multi handle. With ten thousand,
 * that takes half a millisecond, so the streams are spread over several. */
enum { STREAMS_OF_A_LANE = 128 };

/* Tokens that have piled up fill all of it, in each of thousands of streams. */
enum { STREAM_BUFFER_BYTES = 4096 };

/* The client looks this often, so that it knows when bytes had not yet come. */
enum { LONGEST_WAIT_MS = 1 };

/* A reply is over at its [DONE]. So long may the body take to end too, which keeps the connection.
 */
static const double closing_s = 0.003;

/* After this long, a lane that was due and named no new time is called again. */
static const double recall_s = 0.01;

struct lane {
    struct pool *pool;
    CURLM *multi;
    uint32_t number;
    double due; /* when libcurl wants to be called */
    size_t streams;
};

/* One request in flight, or an idle handle. */
struct stream {
    struct lane *lane;
    CURL *handle;
    size_t server;
    struct reply reply;
    struct reply_reader reader;
    void *tag;
    struct stopwatch stopwatch;
    bool sent_again;
    struct stream *next;      /* of all streams */
    struct stream *next_idle; /* of the idle ones for its server */
};

struct pool {
    struct route route;
    struct {
        struct lane **items;
        size_t count;
        size_t capacity;
    } lanes;
    int all; /* the epoll of every socket that is waited for */
    /* Those before their first token, which a busy client serves first. That token must be read
     * before the next overwrites its stamp, while the last token's stamp can wait. */
    int urgent;
    int alarm_timer;
    double alarm;
    double first_due; /* no lane is due earlier */
    struct lookout lookout;
    size_t in_flight;
    size_t most_streams;
    struct stream *streams;
    struct stream **idle; /* for each server */
    struct {
        struct stream **items;
        size_t count;
        size_t capacity;
    } closing; /* past their [DONE], unless they have ended since */
    struct watcher watcher;
};

static bool watch(int epoll, int descriptor, uint32_t lane, uint32_t events) {
    struct epoll_event event = {.events = events,
                                .data.u64 = (uint64_t)lane << 32 | (uint32_t)descriptor};
    return epoll_ctl(epoll, EPOLL_CTL_ADD, descriptor, &event) == 0 ||
           epoll_ctl(epoll, EPOLL_CTL_MOD, descriptor, &event) == 0;
}

/* It may be closed already, or not be there. */
static void unwatch(int epoll, int descriptor) {
    (void)epoll_ctl(epoll, EPOLL_CTL_DEL, descriptor, NULL);
}

static struct stream *stream_of(CURL *handle) {
    char *private = NULL;
    return curl.easy_getinfo(handle, CURLINFO_PRIVATE, &private) == CURLE_OK ? (void *)private
                                                                             : NULL;
}

static int on_socket(CURL *handle, curl_socket_t socket, int what, void *context, void *unused) {
    (void)unused;
    const struct lane *lane = context;
    const struct pool *pool = lane->pool;
    if (what == CURL_POLL_REMOVE) {
        unwatch(pool->all, socket);
        unwatch(pool->urgent, socket);
        return 0;
    }
    struct stream *stream = stream_of(handle);
    if (stream) {
        stream->stopwatch.socket = socket;
    }
    uint32_t events = (what & CURL_POLL_IN ? EPOLLIN : 0U) | (what & CURL_POLL_OUT ? EPOLLOUT : 0U);
    bool is_urgent = stream && !stream->reader.text_events;
    return watch(pool->all, socket, lane->number, events) &&
                   (!is_urgent || watch(pool->urgent, socket, lane->number, events))
               ? 0
               : -1;
}

static void set_due(struct lane *lane, double due) {
    lane->due = due;
    lane->pool->first_due = fmin(lane->pool->first_due, due);
}

static int on_timer(CURLM *multi, long milliseconds, void *lane) {
    (void)multi;
    set_due(lane, milliseconds < 0 ? INFINITY : clock_now() + (double)milliseconds / 1000);
    return 0;
}

static int on_connect(void *stopwatch, curl_socket_t socket, curlsocktype purpose) {
    (void)purpose;
    stopwatch_connecting(stopwatch, socket);
    return CURL_SOCKOPT_OK;
}

static int on_sending(void *stopwatch, char *to, char *from, int to_port, int from_port) {
    (void)to, (void)from, (void)to_port, (void)from_port;
    stopwatch_sending(stopwatch);
    return CURL_PREREQFUNC_OK;
}

static size_t on_header(char *bytes, size_t size, size_t count, void *stopwatch) {
    (void)bytes;
    stopwatch_take(stopwatch, size * count);
    return size * count;
}

static size_t on_bytes(char *bytes, size_t size, size_t count, void *context) {
    struct stream *stream = context;
    struct reply_reader *reader = &stream->reader;
    bool had_text = reader->text_events > 0;
    bool was_done = reader->saw_done;
    bool ok = reply_feed_at(reader, bytes, size * count,
                            stopwatch_take(&stream->stopwatch, size * count));
    if (reader->text_events && !had_text) {
        unwatch(stream->lane->pool->urgent, stream->stopwatch.socket);
    }
    if (reader->saw_done && !was_done) {
        *LIST_PUSH(&stream->lane->pool->closing) = stream;
    }
    return ok ? size * count : 0;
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
        .all = epoll_create1(EPOLL_CLOEXEC),
        .urgent = epoll_create1(EPOLL_CLOEXEC),
        .alarm_timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK),
        .first_due = INFINITY,
        .most_streams = files > SPARE_FILES ? files - SPARE_FILES : 1,
        .idle = mem_zeroed(route.server_count, sizeof(struct stream *)),
    };
    if (pool->urgent < 0 || !watch(pool->all, pool->alarm_timer, 0, EPOLLIN)) {
        error_set(error, 0, "can't set up the client: %s", strerror(errno));
        pool_close(pool);
        return NULL;
    }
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
    for (size_t i = 0; i < pool->lanes.count; i++) {
        curl.multi_cleanup(pool->lanes.items[i]->multi);
        free(pool->lanes.items[i]);
    }
    free(pool->lanes.items);
    close(pool->all);
    close(pool->urgent);
    free(pool->closing.items);
    close(pool->alarm_timer);
    free(pool->idle);
    free(pool);
}

static struct lane *lane_with_room(struct pool *pool) {
    if (pool->lanes.count &&
        pool->lanes.items[pool->lanes.count - 1]->streams < STREAMS_OF_A_LANE) {
        return pool->lanes.items[pool->lanes.count - 1];
    }
    struct lane *lane = mem_zeroed(1, sizeof *lane);
    *lane =
        (struct lane){pool, mem_check(curl.multi_init()), (uint32_t)pool->lanes.count, INFINITY, 0};
    *LIST_PUSH(&pool->lanes) = lane;
    curl.multi_setopt(lane->multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl.multi_setopt(lane->multi, CURLMOPT_SOCKETDATA, lane);
    curl.multi_setopt(lane->multi, CURLMOPT_TIMERFUNCTION, on_timer);
    curl.multi_setopt(lane->multi, CURLMOPT_TIMERDATA, lane);
    curl.multi_setopt(lane->multi, CURLMOPT_MAXCONNECTS, (long)range_of_concurrencies.most);
    return lane;
}

static struct stream *take_stream(struct pool *pool, size_t server, struct error *error) {
    struct stream *stream = pool->idle[server];
    if (stream) {
        pool->idle[server] = stream->next_idle;
        return stream;
    }
    const struct route *route = &pool->route;
    CURL *handle =
        endpoint_handle(&route->servers[server], route->api->path, route->timeout_s, error);
    if (!handle) {
        return NULL;
    }
    stream = mem_zeroed(1, sizeof *stream);
    *stream = (struct stream){
        .lane = lane_with_room(pool), .handle = handle, .server = server, .next = pool->streams};
    pool->streams = stream;
    stream->lane->streams++;
    if (api_streams(route->api)) {
        curl.easy_setopt(handle, CURLOPT_BUFFERSIZE, (long)STREAM_BUFFER_BYTES);
    }
    curl.easy_setopt(handle, CURLOPT_PRIVATE, stream);
    curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_bytes);
    curl.easy_setopt(handle, CURLOPT_WRITEDATA, stream);
    curl.easy_setopt(handle, CURLOPT_HEADERFUNCTION, on_header);
    curl.easy_setopt(handle, CURLOPT_HEADERDATA, &stream->stopwatch);
    curl.easy_setopt(handle, CURLOPT_SOCKOPTFUNCTION, on_connect);
    curl.easy_setopt(handle, CURLOPT_SOCKOPTDATA, &stream->stopwatch);
    curl.easy_setopt(handle, CURLOPT_PREREQFUNCTION, on_sending);
    curl.easy_setopt(handle, CURLOPT_PREREQDATA, &stream->stopwatch);
    return stream;
}

static bool check_curl(CURLMcode code, struct error *error) {
    return code == CURLM_OK || FAIL(error, "libcurl failed: %s", curl.multi_strerror(code));
}

/* Lets libcurl work on a socket, or with CURL_SOCKET_TIMEOUT on whatever is due. */
static bool act(const struct lane *lane, curl_socket_t socket, int events, struct error *error) {
    int running;
    return check_curl(curl.multi_socket_action(lane->multi, socket, events, &running), error);
}

void pool_begin(struct pool *pool, struct watcher watcher) {
    pool->watcher = watcher;
    lookout_begin(&pool->lookout);
}

static bool release(struct pool *pool, struct stream *stream, struct error *error) {
    pool->in_flight--;
    stream->next_idle = pool->idle[stream->server];
    pool->idle[stream->server] = stream;
    return check_curl(curl.multi_remove_handle(stream->lane->multi, stream->handle), error);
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
    stream->stopwatch =
        stopwatch_start(&pool->lookout, &stream->reader, &stream->reply, shipment->due);
    stream->reader.expected = shipment->expected;
    pool->in_flight++;
    if (check_curl(curl.multi_add_handle(stream->lane->multi, stream->handle), error) &&
        act(stream->lane, CURL_SOCKET_TIMEOUT, 0, error)) {
        set_due(stream->lane, 0); /* it may have ended already */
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

static bool send_on_new_connection(struct stream *stream, struct error *error) {
    stream->sent_again = true;
    curl.easy_setopt(stream->handle, CURLOPT_FRESH_CONNECT, 1L);
    return check_curl(curl.multi_remove_handle(stream->lane->multi, stream->handle), error) &&
           check_curl(curl.multi_add_handle(stream->lane->multi, stream->handle), error);
}

static bool finish_request(struct pool *pool, CURL *handle, CURLcode code, struct error *error) {
    struct stream *stream = stream_of(handle);
    long status = 0;
    curl_off_t retry_after = 0;
    if (!stream || curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status) != CURLE_OK) {
        return FAIL(error, "libcurl lost track of a request");
    }
    if (!stream->sent_again && met_only_closed_connections(handle, code, status)) {
        return send_on_new_connection(stream, error);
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

/* The same as act(), and hands over the replies that have ended. */
static bool advance(const struct lane *lane, curl_socket_t socket, int events,
                    struct error *error) {
    bool ok = act(lane, socket, events, error);
    lookout_forget(&lane->pool->lookout);
    int left;
    for (CURLMsg *message; ok && (message = curl.multi_info_read(lane->multi, &left));) {
        ok = finish_request(lane->pool, message->easy_handle, message->data.result, error);
    }
    return ok;
}

/* `now` is from before the sockets were last served. libcurl reads a socket when its timer is due,
 * and what came during a stall since then would be read without its stamp. */
static bool advance_due_lanes(struct pool *pool, double now, struct error *error) {
    if (now < pool->first_due) {
        return true;
    }
    pool->first_due = INFINITY;
    bool ok = true;
    for (size_t i = 0; ok && i < pool->lanes.count; i++) {
        struct lane *lane = pool->lanes.items[i];
        bool is_due = lane->due <= now;
        /* libcurl says nothing if its time is unchanged. */
        set_due(lane, is_due ? now + recall_s : lane->due);
        ok = !is_due || advance(lane, CURL_SOCKET_TIMEOUT, 0, error);
    }
    return ok;
}

static bool finish_lingering_requests(struct pool *pool, struct error *error) {
    size_t kept = 0;
    bool ok = true;
    for (size_t i = 0; i < pool->closing.count; i++) {
        struct stream *stream = pool->closing.items[i];
        if (!stream->reader.reply || !stream->reader.saw_done) {
            continue;
        }
        if (ok && pool->lookout.all_read > stream->reply.ended + closing_s) {
            ok = finish_request(pool, stream->handle, CURLE_OK, error);
        } else {
            pool->closing.items[kept++] = stream;
        }
    }
    pool->closing.count = kept;
    return ok;
}

static bool take_event(struct pool *pool, const struct epoll_event *event, struct error *error) {
    int descriptor = (int)(uint32_t)event->data.u64;
    if (descriptor == pool->alarm_timer) {
        return read(descriptor, &(uint64_t){0}, sizeof(uint64_t)) >= 0 || errno == EAGAIN ||
               FAIL(error, "can't read a timer: %s", strerror(errno));
    }
    bool readable = event->events & (EPOLLIN | EPOLLHUP | EPOLLERR);
    if (readable) {
        lookout_peek(&pool->lookout, descriptor);
    }
    return advance(pool->lanes.items[event->data.u64 >> 32], descriptor,
                   (readable ? CURL_CSELECT_IN : 0) |
                       (event->events & EPOLLOUT ? CURL_CSELECT_OUT : 0),
                   error);
}

/* Takes a batch of what has arrived. Tells the lookout if that was all. */
static bool serve(struct pool *pool, int epoll, int wait_ms, struct error *error) {
    double now = clock_now();
    struct epoll_event events[EVENTS_AT_ONCE];
    int count = epoll_wait(epoll, events, EVENTS_AT_ONCE, wait_ms);
    bool ok =
        count >= 0 || errno == EINTR || FAIL(error, "can't wait for replies: %s", strerror(errno));
    for (int i = 0; ok && i < count; i++) {
        ok = take_event(pool, &events[i], error);
    }
    if (count >= 0 && count < EVENTS_AT_ONCE) {
        pool->lookout.firsts_read = now;
        pool->lookout.all_read = epoll == pool->all ? now : pool->lookout.all_read;
    }
    return ok;
}

bool pool_wait(struct pool *pool, double until, struct error *error) {
    double now = clock_now();
    if (until > now && isfinite(until) && until != pool->alarm) {
        pool->alarm = until;
        struct itimerspec times = {.it_value = clock_timespec(until)};
        if (timerfd_settime(pool->alarm_timer, TFD_TIMER_ABSTIME, &times, NULL) != 0) {
            return FAIL(error, "can't set a timer: %s", strerror(errno));
        }
    }
    return serve(pool, pool->all, until > now && pool->first_due > now ? LONGEST_WAIT_MS : 0,
                 error) &&
           (pool->lookout.all_read >= now || serve(pool, pool->urgent, 0, error)) &&
           advance_due_lanes(pool, now, error) && finish_lingering_requests(pool, error);
}

size_t pool_count_unanswered(const struct pool *pool, double sent_before) {
    size_t count = 0;
    for (const struct stream *stream = pool->streams; stream; stream = stream->next) {
        count +=
            stream->reader.reply && !stream->reader.text_events && stream->reply.sent < sent_before;
    }
    return count;
}

bool pool_end(struct pool *pool, struct error *error) {
    bool ok = true;
    for (struct stream *stream = pool->streams; stream; stream = stream->next) {
        if (stream->reader.reply) {
            ok = abandon(pool, stream, error) && ok;
            pool->watcher.on_reply(pool->watcher.context, stream->tag, NULL);
        }
    }
    return ok;
}
