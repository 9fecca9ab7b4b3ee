#include "collect/client/load.h"

#include "base/mem.h"
#include "collect/client/random.h"
#include "collect/clock.h"
#include "collect/interrupt.h"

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
    struct text body;
    struct reply_reader reader;
    bool sent_again;
    struct stream *next;      /* of all streams */
    struct stream *next_idle; /* of the idle ones */
};

struct pool {
    const struct endpoint *endpoint;
    const struct workload *workload;
    const struct attempt *attempt;
    CURLM *multi;
    int epoll;
    int beat_timer;
    int arrival_timer;
    double curl_due; /* when libcurl wants to be called */
    size_t most_streams;
    struct stream *streams;
    struct stream *idle;
};

/* The state of one pool_run(). */
struct drive {
    struct pool *pool;
    const struct load *load;
    struct load_outcome *outcome;
    struct error *error;
    struct text next_body; /* made ahead, so that making it is in no request's latency */
    uint64_t random;
    double gap_scale; /* seconds for each unit of random_exponential() */
    double next_arrival;
    double next_beat;
    size_t in_flight;
};

void load_outcome_free(struct load_outcome *outcome) {
    for (size_t i = 0; i < outcome->count; i++) {
        reply_free(&outcome->replies[i]);
    }
    free(outcome->replies);
    free(outcome->lags.items);
    *outcome = (struct load_outcome){0};
}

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

struct pool *pool_open(const struct endpoint *endpoint, const struct workload *workload,
                       const struct attempt *attempt, struct error *error) {
    size_t files = allow_most_files();
    struct pool *pool = mem_zeroed(1, sizeof *pool);
    *pool = (struct pool){
        .endpoint = endpoint,
        .workload = workload,
        .attempt = attempt,
        .multi = mem_check(curl.multi_init()),
        .epoll = epoll_create1(EPOLL_CLOEXEC),
        .beat_timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK),
        .arrival_timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK),
        .curl_due = INFINITY,
        .most_streams = files > SPARE_FILES ? files - SPARE_FILES : 1,
    };
    if (!watch(pool, pool->beat_timer, EPOLLIN) || !watch(pool, pool->arrival_timer, EPOLLIN)) {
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

/* Ends the requests in flight, whose replies are about to go. */
static void abandon(struct pool *pool) {
    for (struct stream *stream = pool->streams; stream; stream = stream->next) {
        if (stream->reader.reply) {
            curl.multi_remove_handle(pool->multi, stream->handle);
            reply_end(&stream->reader, 0, "abandoned", clock_now());
        }
    }
}

void pool_close(struct pool *pool) {
    if (!pool) {
        return;
    }
    for (struct stream *stream = pool->streams, *next; stream; stream = next) {
        next = stream->next;
        curl.easy_cleanup(stream->handle);
        text_free(&stream->body);
        free(stream);
    }
    curl.multi_cleanup(pool->multi);
    close(pool->epoll);
    close(pool->beat_timer);
    close(pool->arrival_timer);
    free(pool);
}

static struct stream *take_stream(struct pool *pool, struct error *error) {
    struct stream *stream = pool->idle;
    if (stream) {
        pool->idle = stream->next_idle;
        return stream;
    }
    bool chat = text_equal(pool->workload->endpoint, "chat");
    CURL *handle =
        endpoint_handle(pool->endpoint, chat ? "/v1/chat/completions" : "/v1/completions",
                        pool->workload->timeout, error);
    if (!handle) {
        return NULL;
    }
    stream = mem_zeroed(1, sizeof *stream);
    *stream = (struct stream){.handle = handle, .next = pool->streams};
    pool->streams = stream;
    curl.easy_setopt(handle, CURLOPT_PRIVATE, stream);
    curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_bytes);
    curl.easy_setopt(handle, CURLOPT_WRITEDATA, &stream->reader);
    return stream;
}

static bool check_curl(struct drive *drive, CURLMcode code) {
    return code == CURLM_OK || FAIL(drive->error, "libcurl failed: %s", curl.multi_strerror(code));
}

/* Lets libcurl work on a socket, or with CURL_SOCKET_TIMEOUT on whatever is due. */
static bool act(struct drive *drive, curl_socket_t socket, int events) {
    int running;
    return check_curl(drive,
                      curl.multi_socket_action(drive->pool->multi, socket, events, &running));
}

/* A `first` of 0 stops the timer. */
static bool set_timer(struct drive *drive, int timer, double first, double interval) {
    struct itimerspec times = {clock_timespec(interval), clock_timespec(first)};
    return timerfd_settime(timer, TFD_TIMER_ABSTIME, &times, NULL) == 0 ||
           FAIL(drive->error, "can't set a timer: %s", strerror(errno));
}

static bool is_send_due(const struct drive *drive) {
    const struct load *load = drive->load;
    return drive->outcome->count < load->count &&
           (load->level.rate > 0 ? clock_now() >= drive->next_arrival
                                 : (double)drive->in_flight < load->level.concurrency);
}

static bool send_next(struct drive *drive) {
    struct pool *pool = drive->pool;
    const struct load *load = drive->load;
    struct load_outcome *outcome = drive->outcome;
    if (drive->in_flight == pool->most_streams) {
        return FAIL(drive->error,
                    "over %zu requests in flight need more open files than the "
                    "hard limit allows; raise `ulimit -Hn`, or lower the load",
                    pool->most_streams);
    }
    struct stream *stream = take_stream(pool, drive->error);
    if (!stream) {
        return false;
    }
    struct text spare = stream->body;
    stream->body = drive->next_body;
    drive->next_body = spare;
    stream->sent_again = false;
    curl.easy_setopt(stream->handle, CURLOPT_FRESH_CONNECT, 0L);
    curl.easy_setopt(stream->handle, CURLOPT_POSTFIELDSIZE, (long)stream->body.length);
    curl.easy_setopt(stream->handle, CURLOPT_POSTFIELDS, stream->body.data);
    reply_begin(&stream->reader, &outcome->replies[outcome->count++],
                load->level.rate > 0 ? drive->next_arrival : clock_now());
    drive->in_flight++;
    if (!check_curl(drive, curl.multi_add_handle(pool->multi, stream->handle)) ||
        !act(drive, CURL_SOCKET_TIMEOUT, 0)) {
        return false;
    }
    if (outcome->count == load->count) {
        return true;
    }
    prompts_next(load->prompts, load->pieces[outcome->count], &drive->next_body);
    if (load->level.rate == 0) {
        return true;
    }
    drive->next_arrival += random_exponential(&drive->random) * drive->gap_scale;
    return set_timer(drive, pool->arrival_timer, drive->next_arrival, 0);
}

/* NULL if the transfer ended properly. The caller frees it. */
static char *describe_break(const struct pool *pool, CURLcode code, long status) {
    if (code == CURLE_OPERATION_TIMEDOUT) {
        return status ? text_format("timed out after %g s", pool->workload->timeout)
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

static bool send_on_new_connection(struct drive *drive, struct stream *stream) {
    CURLM *multi = drive->pool->multi;
    stream->sent_again = true;
    curl.easy_setopt(stream->handle, CURLOPT_FRESH_CONNECT, 1L);
    return check_curl(drive, curl.multi_remove_handle(multi, stream->handle)) &&
           check_curl(drive, curl.multi_add_handle(multi, stream->handle));
}

static bool finish_request(struct drive *drive, CURL *handle, CURLcode code) {
    struct pool *pool = drive->pool;
    char *private = NULL;
    long status = 0;
    if (curl.easy_getinfo(handle, CURLINFO_PRIVATE, &private) != CURLE_OK ||
        curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status) != CURLE_OK) {
        return FAIL(drive->error, "libcurl lost track of a request");
    }
    struct stream *stream = (void *)private;
    if (!stream->sent_again && met_only_closed_connections(handle, code, status)) {
        return send_on_new_connection(drive, stream);
    }
    struct reply *reply = stream->reader.reply;
    char *broken = describe_break(pool, code, status);
    reply_end(&stream->reader, status, broken, clock_now());
    free(broken);
    if (reply->error) {
        char *safe = endpoint_redact(pool->endpoint, reply->error);
        free(reply->error);
        reply->error = safe;
        drive->outcome->failed++;
    }
    drive->outcome->duration = reply->ended - drive->outcome->start;
    drive->in_flight--;
    stream->next_idle = pool->idle;
    pool->idle = stream;
    return check_curl(drive, curl.multi_remove_handle(pool->multi, handle));
}

static bool finish_ended_requests(struct drive *drive) {
    int left;
    for (CURLMsg *message; (message = curl.multi_info_read(drive->pool->multi, &left));) {
        if (!finish_request(drive, message->easy_handle, message->data.result)) {
            return false;
        }
    }
    return true;
}

/* A beat waits in the same queue as a token does, so its lateness is what the client adds. */
static void take_beats(struct drive *drive, uint64_t beats) {
    double now = clock_now();
    for (uint64_t i = 0; i < beats; i++) {
        *LIST_PUSH(&drive->outcome->lags) = fmax(now - drive->next_beat, 0);
        drive->next_beat += beat_s;
    }
    drive->pool->attempt->on_progress(drive->load->label, drive->outcome->count - drive->in_flight,
                                      drive->load->count);
}

static bool take_event(struct drive *drive, const struct epoll_event *event) {
    const struct pool *pool = drive->pool;
    int descriptor = event->data.fd;
    if (descriptor != pool->beat_timer && descriptor != pool->arrival_timer) {
        return act(drive, descriptor,
                   (event->events & (EPOLLIN | EPOLLHUP | EPOLLERR) ? CURL_CSELECT_IN : 0) |
                       (event->events & EPOLLOUT ? CURL_CSELECT_OUT : 0));
    }
    uint64_t beats = 0;
    if (read(descriptor, &beats, sizeof beats) < 0 && errno != EAGAIN) {
        return FAIL(drive->error, "can't read a timer: %s", strerror(errno));
    }
    if (descriptor == pool->beat_timer) {
        take_beats(drive, beats);
    }
    return true;
}

/* Sends at most one request, so that a burst of them doesn't keep arriving tokens waiting. */
static bool turn(struct drive *drive) {
    struct pool *pool = drive->pool;
    if (is_send_due(drive) && !send_next(drive)) {
        return false;
    }
    double wait_s = is_send_due(drive) ? 0 : fmin(fmax(pool->curl_due - clock_now(), 0), 1);
    struct epoll_event events[EVENTS_AT_ONCE];
    int count = epoll_wait(pool->epoll, events, EVENTS_AT_ONCE, (int)ceil(wait_s * 1000));
    bool ok = count >= 0 || errno == EINTR ||
              FAIL(drive->error, "can't wait for replies: %s", strerror(errno));
    for (int i = 0; ok && i < count; i++) {
        ok = take_event(drive, &events[i]);
    }
    if (ok && clock_now() >= pool->curl_due) {
        pool->curl_due = clock_now() + beat_s; /* libcurl says nothing if its time is unchanged */
        ok = act(drive, CURL_SOCKET_TIMEOUT, 0);
    }
    return ok && finish_ended_requests(drive) && interrupt_check(drive->error);
}

/* Left to chance, twenty arrivals may come at twice the rate that names their run. */
static double gap_scale(const struct load *load) {
    uint64_t random = load->seed;
    double sum = 0;
    for (size_t i = 1; i < load->count; i++) {
        sum += random_exponential(&random);
    }
    return load->level.rate > 0 && sum > 0 ? (double)(load->count - 1) / load->level.rate / sum : 0;
}

bool pool_run(struct pool *pool, const struct load *load, struct load_outcome *outcome,
              struct error *error) {
    *outcome = (struct load_outcome){.replies = mem_zeroed(load->count, sizeof *outcome->replies)};
    if (!load->count) {
        return true;
    }
    struct drive drive = {
        .pool = pool, .load = load, .outcome = outcome, .error = error, .random = load->seed};
    drive.gap_scale = gap_scale(load);
    prompts_next(load->prompts, load->pieces[0], &drive.next_body);
    double busy_before = clock_busy();
    outcome->start_unix = clock_unix();
    outcome->start = clock_now();
    drive.next_arrival = outcome->start;
    drive.next_beat = outcome->start + beat_s;
    bool ok = set_timer(&drive, pool->beat_timer, drive.next_beat, beat_s);
    while (ok && (outcome->count < load->count || drive.in_flight)) {
        ok = turn(&drive);
    }
    outcome->busy_share = (clock_busy() - busy_before) / (clock_now() - outcome->start);
    abandon(pool);
    text_free(&drive.next_body);
    return ok && set_timer(&drive, pool->beat_timer, 0, 0);
}
