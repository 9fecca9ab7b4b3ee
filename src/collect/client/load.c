#include "collect/client/load.h"

#include "base/mem.h"
#include "collect/clock.h"
#include "collect/interrupt.h"
#include "stats/summary.h"

#include <math.h>

/* Conversations are made ahead, so that making one is in no request's latency, even in a burst. */
enum { MOST_READY = 64, MOST_READY_BYTES = 32 << 20 };
enum { RECENT_REPLIES = 64, FEWEST_HOPELESS_MISSES = 10 };

static const double review_s = 0.1;

/* In the order in which they are due. */
struct queue {
    struct conversation *head;
    struct conversation *tail;
    size_t count;
    size_t bytes;
};

/* The state of one load_run(). A conversation's `due` is in seconds from the start. */
struct drive {
    const struct load *load;
    struct schedule schedule;
    struct pool *pool;
    struct load_outcome *outcome;
    struct queue ready;   /* not begun */
    struct queue pausing; /* between two turns */
    size_t promised;      /* requests of all the conversations that were made */
    size_t in_flight;
    size_t ended;
    size_t misses;
    double output_tokens;
    double recent_ttfts[RECENT_REPLIES];
    size_t ttft_count;
    bool closed; /* no more conversations are made */
    double next_review;
};

void load_outcome_free(struct load_outcome *outcome) {
    for (size_t i = 0; i < outcome->count; i++) {
        reply_free(&outcome->replies[i]);
    }
    free(outcome->replies);
    free(outcome->lags.items);
    *outcome = (struct load_outcome){0};
}

static void enqueue(struct queue *queue, struct conversation *conversation) {
    struct conversation **place = queue->head ? &queue->tail->next : &queue->head;
    if (queue->head && conversation->due < queue->tail->due) {
        for (place = &queue->head; (*place)->due <= conversation->due;) {
            place = &(*place)->next;
        }
    }
    conversation->next = *place;
    *place = conversation;
    queue->tail = conversation->next ? queue->tail : conversation;
    queue->count++;
    queue->bytes += conversation->body.length;
}

static struct conversation *dequeue(struct queue *queue) {
    struct conversation *conversation = queue->head;
    queue->head = conversation->next;
    queue->count--;
    queue->bytes -= conversation->body.length;
    return conversation;
}

static void stop_sending(struct drive *drive) {
    drive->closed = true;
    drive->schedule.seconds = 0;
    while (drive->ready.head || drive->pausing.head) {
        conversation_free(dequeue(drive->ready.head ? &drive->ready : &drive->pausing));
    }
}

static double elapsed(const struct drive *drive) {
    return clock_now() - drive->outcome->start;
}

static bool can_prepare(const struct drive *drive) {
    return !drive->closed && drive->promised < drive->schedule.requests &&
           drive->load->source->begun < drive->schedule.conversations &&
           drive->ready.count < MOST_READY && drive->ready.bytes < MOST_READY_BYTES;
}

static bool prepare(struct drive *drive, struct error *error) {
    struct conversation *conversation =
        source_begin(drive->load->source, drive->schedule.requests - drive->promised, error);
    if (!conversation) {
        return false;
    }
    conversation->due = schedule_next(&drive->schedule, conversation->at);
    if (conversation->due >= drive->schedule.seconds) {
        drive->closed = true;
        conversation_free(conversation);
    } else {
        drive->promised += conversation->turns;
        enqueue(&drive->ready, conversation);
    }
    return true;
}

/* When the first of the queue can be sent; infinite if that waits for a reply. */
static double due_in(const struct drive *drive, const struct queue *queue) {
    if (!queue->head || !isnan(queue->head->due)) {
        return queue->head ? queue->head->due : INFINITY;
    }
    double under_way = (double)(drive->in_flight + drive->pausing.count);
    return under_way < drive->schedule.level.concurrency ? 0 : INFINITY;
}

static bool send_first(struct drive *drive, struct queue *queue, struct error *error) {
    struct load_outcome *outcome = drive->outcome;
    struct conversation *conversation = queue->head;
    bool goes_on = conversation->turn + 1 < conversation->turns;
    struct shipment shipment = {.body = &conversation->body,
                                .server = conversation->server,
                                .due =
                                    conversation->turn ? NAN : outcome->start + conversation->due,
                                .answer = goes_on ? &conversation->answer : NULL,
                                .wanted_tokens = conversation->wanted_tokens,
                                .tag = conversation};
    if (!pool_send(drive->pool, &shipment, error)) {
        return false;
    }
    dequeue(queue);
    conversation->position = outcome->count;
    outcome->replies =
        mem_push(outcome->replies, &outcome->count, &outcome->capacity, sizeof *outcome->replies);
    outcome->conversations += !conversation->turn;
    outcome->prompt_bytes += (double)(conversation->body.length - conversation->prompt_at);
    outcome->shared_bytes += conversation->shared_bytes;
    if (++drive->in_flight > outcome->most_in_flight) {
        outcome->most_in_flight = drive->in_flight;
    }
    return true;
}

static void keep_reply(struct drive *drive, const struct conversation *conversation,
                       struct reply *reply) {
    struct load_outcome *outcome = drive->outcome;
    double ttft = reply->error ? NAN : reply->timing.first_token - reply->sent;
    if (reply->error) {
        char *said = reply->error;
        outcome->named_members |= body_members_named(said);
        reply->error = endpoint_redact(&drive->load->servers[conversation->server], said,
                                       conversation->body.data + conversation->prompt_at);
        free(said);
        outcome->failed++;
    } else {
        outcome->wanted_tokens += conversation->wanted_tokens;
        drive->output_tokens += reply->output_tokens;
    }
    if (!isnan(ttft)) {
        drive->recent_ttfts[drive->ttft_count++ % RECENT_REPLIES] = ttft;
    }
    drive->misses += drive->load->slo && slo_misses(drive->load->slo, ttft, reply->timing.tpot,
                                                    reply->timing.last_token - reply->sent);
    drive->ended++;
    outcome->duration = reply->ended - outcome->start;
    outcome->replies[conversation->position] = *reply;
}

static void take_reply(void *context, void *tag, struct reply *reply) {
    struct drive *drive = context;
    struct conversation *conversation = tag;
    drive->in_flight--;
    if (reply) {
        keep_reply(drive, conversation, reply);
    }
    size_t unsent = conversation->turns - conversation->turn - 1;
    if (reply && !reply->error && unsent) {
        source_continue(drive->load->source, conversation);
        conversation->due =
            schedule_turn(&drive->schedule, elapsed(drive), conversation->delay, conversation->at);
        if (conversation->due < drive->schedule.seconds) {
            enqueue(&drive->pausing, conversation);
            return;
        }
    }
    drive->promised -= unsent; /* a conversation can't go on without the reply */
    conversation_free(conversation);
}

/* Most requests miss the SLO, and twice as many as the whole run could afford. */
static bool is_hopeless(const struct drive *drive) {
    const struct slo *slo = drive->load->slo;
    const struct schedule *schedule = &drive->schedule;
    double patience_s = fmin(slo->ttft_ms, slo->e2e_ms) / 1000;
    size_t overdue = pool_count_unanswered(drive->pool, clock_now() - patience_s);
    double misses = (double)(drive->misses + overdue);
    double planned = schedule->requests < SIZE_MAX
                         ? (double)schedule->requests
                         : (double)drive->outcome->count * schedule->seconds / elapsed(drive);
    return misses >= FEWEST_HOPELESS_MISSES && 2 * misses >= (double)(drive->ended + overdue) &&
           misses > 2 * (1 - slo->attainment) * planned;
}

static void show_progress(const struct drive *drive) {
    const struct schedule *schedule = &drive->schedule;
    bool timed = isfinite(schedule->seconds) && schedule->seconds > 0;
    struct text label = {0};
    text_addf(&label, "%s%s", timed ? "s, " : "", drive->load->label);
    if (drive->ttft_count) {
        size_t count = drive->ttft_count < RECENT_REPLIES ? drive->ttft_count : RECENT_REPLIES;
        text_addf(&label, ": TTFT %.0f ms", 1000 * stats_quantile(drive->recent_ttfts, count, 0.5));
    }
    if (drive->output_tokens > 0) {
        text_addf(&label, ", %.0f tok/s", drive->output_tokens / drive->outcome->duration);
    }
    if (drive->outcome->failed) {
        text_addf(&label, ", %zu failed", drive->outcome->failed);
    }
    text_addf(&label, ", %zu in flight", drive->in_flight);
    double total = fmin((double)schedule->requests,
                        (double)schedule->conversations * source_mean_turns(drive->load->source));
    total = timed ? ceil(schedule->seconds) : drive->closed ? (double)drive->outcome->count : total;
    drive->load->attempt->on_progress(label.data, timed ? (size_t)elapsed(drive) : drive->ended,
                                      (size_t)round(total));
    text_free(&label);
}

static void review(struct drive *drive) {
    bool has_more = drive->ready.head || drive->pausing.head;
    if (drive->load->slo && has_more && is_hopeless(drive)) {
        drive->outcome->stopped_early = true;
        stop_sending(drive);
    }
    show_progress(drive);
}

/* Sends or makes at most one request, so that a burst of them doesn't keep tokens waiting. */
static bool turn(struct drive *drive, struct error *error) {
    double now = elapsed(drive);
    if (drive->schedule.level.concurrency > 0 && now >= drive->schedule.seconds) {
        stop_sending(drive);
    }
    if (now >= drive->next_review) {
        drive->next_review = now + review_s;
        review(drive);
    }
    struct queue *queue = due_in(drive, &drive->pausing) <= due_in(drive, &drive->ready)
                              ? &drive->pausing
                              : &drive->ready;
    double due = due_in(drive, queue);
    bool sends = queue->head && due <= now;
    bool busy = sends || can_prepare(drive);
    if (busy && !(sends ? send_first(drive, queue, error) : prepare(drive, error))) {
        return false;
    }
    return pool_wait(drive->pool, busy ? 0 : drive->outcome->start + due, error) &&
           interrupt_check(error);
}

static void drop_unended(struct load_outcome *outcome) {
    size_t kept = 0;
    for (size_t i = 0; i < outcome->count; i++) {
        if (outcome->replies[i].ended > 0) {
            outcome->replies[kept++] = outcome->replies[i];
        }
    }
    outcome->count = kept;
}

bool load_run(const struct load *load, struct pool *pool, struct load_outcome *outcome,
              struct error *error) {
    *outcome = (struct load_outcome){0};
    struct drive drive = {
        .load = load, .schedule = load->schedule, .pool = pool, .outcome = outcome};
    bool ok = true;
    while (ok && can_prepare(&drive)) {
        ok = prepare(&drive, error);
    }
    double busy_before = clock_busy();
    outcome->start_unix = clock_unix();
    outcome->start = clock_now();
    ok = ok && pool_begin(pool, (struct watcher){take_reply, &drive, &outcome->lags}, error);
    while (ok &&
           (drive.in_flight || drive.ready.head || drive.pausing.head || can_prepare(&drive))) {
        ok = turn(&drive, error);
    }
    outcome->busy_share = (clock_busy() - busy_before) / elapsed(&drive);
    ok = pool_end(pool, error) && ok;
    stop_sending(&drive);
    drop_unended(outcome);
    return ok;
}
