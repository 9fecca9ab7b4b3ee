/* An OpenAI-compatible server whose timing is known, and which is cheap enough to keep it at a
 * thousand streams: the first token comes FIRST_MS after a request arrives, then one every GAP_MS.
 *
 *     scripted_server FIRST_MS GAP_MS
 *
 * It listens on 127.0.0.1 and prints its port. When its standard input closes, it prints as JSON
 * the most streams it had at once, and each request's TTFT and TPOT as it really sent the tokens,
 * in the order of their arrival. Then it exits. */
#include "base/mem.h"
#include "base/text.h"
#include "collect/client/arrival.h"
#include "collect/clock.h"
#include "read/number.h"

#include <errno.h>
#include <math.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { MOST_FILES = 16384 };

struct connection {
    struct text request;
    bool streaming;
    bool chat;
    long prompt_tokens;
    long wanted;
    long sent;
    double due;
    size_t record;
    struct connection *next;
};

/* Everything in one queue waits equally long, so it stays in order of due time. */
struct queue {
    struct connection *head;
    struct connection *tail;
};

static struct connection connections[MOST_FILES]; /* by descriptor */
static struct queue awaiting_first, awaiting_next;
static double first_s, gap_s;
static int epoll;
static long streams, most_streams;
static struct stamp_clock stamp_clock;
static struct {
    struct record {
        double arrived;
        double first_sent;
        double last_sent;
        long tokens;
    } * items;
    size_t count;
    size_t capacity;
} records;

static int must(int result, const char *what) {
    if (result < 0) {
        perror(what);
        exit(1);
    }
    return result;
}

static void watch(int descriptor) {
    struct epoll_event event = {.events = EPOLLIN, .data.fd = descriptor};
    must(epoll_ctl(epoll, EPOLL_CTL_ADD, descriptor, &event), "epoll_ctl");
}

static void enqueue(struct queue *queue, struct connection *connection, double due) {
    connection->due = due;
    connection->next = NULL;
    *(queue->head ? &queue->tail->next : &queue->head) = connection;
    queue->tail = connection;
}

static void transmit(const struct connection *connection, const char *bytes) {
    int socket = (int)(connection - connections);
    if (send(socket, bytes, strlen(bytes), MSG_NOSIGNAL | MSG_DONTWAIT) != (ssize_t)strlen(bytes)) {
        shutdown(socket, SHUT_RDWR); /* the client has gone, or will see a cut stream */
    }
}

static void send_token(struct connection *connection) {
    bool last = ++connection->sent >= connection->wanted;
    char events[768];
    int length =
        snprintf(events, sizeof events,
                 "data: {\"id\":\"cmpl-0123456789abcdef\",\"object\":\"chunk\",\"created\":"
                 "1700000000,\"model\":\"scripted\",\"choices\":[{\"index\":0,%s,"
                 "\"logprobs\":null,\"finish_reason\":%s}]}\n\n",
                 connection->chat ? "\"delta\":{\"content\":\" a\"}" : "\"text\":\" a\"",
                 last ? "\"length\"" : "null");
    if (last) {
        length += snprintf(events + length, sizeof events - (size_t)length,
                           "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":%ld,"
                           "\"completion_tokens\":%ld}}\n\ndata: [DONE]\n\n",
                           connection->prompt_tokens, connection->sent);
    }
    char chunk[1024];
    snprintf(chunk, sizeof chunk, "%x\r\n%s\r\n%s", (unsigned)length, events,
             last ? "0\r\n\r\n" : "");
    struct record *record = &records.items[connection->record];
    record->last_sent = clock_now();
    record->first_sent = record->tokens++ ? record->first_sent : record->last_sent;
    transmit(connection, chunk);
    if (last) {
        connection->streaming = false;
        streams--;
    } else {
        enqueue(&awaiting_next, connection, connection->due + gap_s);
    }
}

static long number_after(const char *text, const char *label) {
    const char *found = strcasestr(text, label);
    return found ? strtol(found + strlen(label), NULL, 10) : 0;
}

/* A token is a word, or an id. */
static long count_prompt(const char *body) {
    const char *ids = strstr(body, "\"prompt\":[");
    long tokens = 1;
    for (const char *at = ids ? ids : body; *at; at++) {
        tokens += *at == (ids ? ',' : ' ');
    }
    return tokens;
}

static void answer(struct connection *connection, const char *body, double now) {
    if (text_starts_with(connection->request.data, "GET")) {
        struct text page = {0};
        if (text_starts_with(connection->request.data, "GET /metrics")) {
            text_add(&page, "vllm:num_requests_running 1\n");
            for (int i = 0; i < 600; i++) { /* as long as a real server's page */
                text_addf(&page, "vllm:request_prompt_tokens_bucket{engine=\"0\",le=\"%d\"} 0.0\n",
                          i);
            }
        } else {
            text_add(&page, "{\"data\":[{\"id\":\"scripted\"}]}");
        }
        char *reply =
            text_format("HTTP/1.1 200 OK\r\nContent-Length: %zu\r\n\r\n%s", page.length, page.data);
        text_free(&page);
        transmit(connection, reply);
        free(reply);
        return;
    }
    connection->streaming = true;
    connection->chat = strstr(body, "\"messages\"") != NULL;
    connection->prompt_tokens = count_prompt(body);
    connection->wanted = number_after(body, "\"max_tokens\":");
    connection->sent = 0;
    connection->record = records.count;
    LIST_PUSH(&records)->arrived = now;
    most_streams = ++streams > most_streams ? streams : most_streams;
    transmit(connection, "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n"
                         "Transfer-Encoding: chunked\r\n\r\n");
    enqueue(&awaiting_first, connection, now + first_s);
}

static void receive(int socket) {
    struct connection *connection = &connections[socket];
    double now = fmin(arrival_peek(socket, &stamp_clock, INFINITY).time, clock_now());
    char bytes[1 << 16];
    ssize_t length = read(socket, bytes, sizeof bytes);
    if (length <= 0) {
        if (!connection->streaming) { /* else a queue holds it, until its next token is the last */
            text_free(&connection->request);
            close(socket);
        }
        connection->wanted = 0;
        return;
    }
    struct text *request = &connection->request;
    text_append(request, bytes, (size_t)length);
    const char *blank_line = strstr(request->data, "\r\n\r\n");
    if (blank_line && !connection->streaming &&
        (long)strlen(blank_line + 4) >= number_after(request->data, "Content-Length:")) {
        answer(connection, blank_line + 4, now);
        text_truncate(request, 0);
    }
}

static void take_connection(int listener) {
    int socket = must(accept(listener, NULL, NULL), "accept");
    must(setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)), "setsockopt");
    watch(socket);
}

/* Returns when the next is due, or 0. */
static double send_due_tokens(void) {
    for (double now = clock_now();;) {
        const struct connection *first = awaiting_first.head;
        struct queue *queue = first && (!awaiting_next.head || first->due < awaiting_next.head->due)
                                  ? &awaiting_first
                                  : &awaiting_next;
        struct connection *connection = queue->head;
        if (!connection || connection->due > now) {
            return connection ? connection->due : 0;
        }
        queue->head = connection->next;
        send_token(connection);
    }
}

static int listen_on_loopback(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = must(socket(AF_INET, SOCK_STREAM, 0), "socket");
    arrival_ask_for_stamps(listener); /* its connections inherit that */
    must(bind(listener, (struct sockaddr *)&address, size), "bind");
    must(listen(listener, MOST_FILES), "listen");
    must(getsockname(listener, (struct sockaddr *)&address, &size), "getsockname");
    must(printf("%d\n", ntohs(address.sin_port)), "printf");
    must(fflush(stdout), "fflush");
    return listener;
}

static void serve(int listener, int timer) {
    for (;;) {
        struct itimerspec next = {.it_value = clock_timespec(send_due_tokens())};
        must(timerfd_settime(timer, TFD_TIMER_ABSTIME, &next, NULL), "timerfd_settime");
        struct epoll_event events[64];
        int count = epoll_wait(epoll, events, COUNT(events), -1);
        must(count < 0 && errno == EINTR ? 0 : count, "epoll_wait");
        for (int i = 0; i < count; i++) {
            int descriptor = events[i].data.fd;
            if (descriptor == STDIN_FILENO) {
                return;
            }
            if (descriptor == listener) {
                take_connection(listener);
            } else if (descriptor != timer) {
                receive(descriptor);
            }
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 3 || !number_parse(argv[1], &first_s) || !number_parse(argv[2], &gap_s)) {
        fputs("usage: scripted_server FIRST_MS GAP_MS\n", stderr);
        return 2;
    }
    first_s /= 1000;
    gap_s /= 1000;
    struct rlimit files;
    must(getrlimit(RLIMIT_NOFILE, &files), "getrlimit");
    files.rlim_cur = files.rlim_max < MOST_FILES ? files.rlim_max : MOST_FILES;
    must(setrlimit(RLIMIT_NOFILE, &files), "setrlimit");

    epoll = must(epoll_create1(0), "epoll_create1");
    int timer = must(timerfd_create(CLOCK_MONOTONIC, 0), "timerfd_create");
    int listener = listen_on_loopback();
    watch(STDIN_FILENO);
    watch(timer);
    watch(listener);
    serve(listener, timer);
    struct text report = {0};
    text_addf(&report, "{\"most_streams\": %ld, \"requests\": [", most_streams);
    for (size_t i = 0; i < records.count; i++) {
        const struct record *record = &records.items[i];
        text_addf(&report, "%s[%.7f, %.9f]", i ? ", " : "", record->first_sent - record->arrived,
                  (record->last_sent - record->first_sent) / fmax((double)record->tokens - 1, 1));
    }
    must(printf("%s]}\n", report.data), "printf");
    text_free(&report);
    return 0;
}
