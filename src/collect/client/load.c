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

/* Sending gets so long at a stretch, which is about what one batch of replies takes. */
static const double sending_s = 0.0005;

/* A server that counts less of a prompt than this has cut it. Filler's length is an estimate. */
static const double least_counted_share = 0.8;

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
    double slots;             /* this client's */
    struct number_list freed; /* when each slot came free, at a concurrency */
    size_t begun;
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
        return true;
    }
    drive->promised += conversation->turns;
    if (schedule_gives(&drive->schedule, drive->load->share, conversation->number)) {
        source_pack(drive->load->source, conversation);
        enqueue(&drive->ready, conversation);
    } else {
        conversation_free(conversation);
    }
    return true;
}

/* When the first of the queue can be sent; infinite if that waits for a reply. */
static double due_in(const struct drive *drive, const struct queue *queue) {
    bool is_full = (double)(drive->in_flight + drive->pausing.count) >= drive->slots;
    return !queue->head || (queue == &drive->ready && is_full) ? INFINITY
                                                               : fmax(queue->head->due, 0);
}

static bool send_first(struct drive *drive, struct queue *queue, struct error *error) {
    struct load_outcome *outcome = drive->outcome;
    struct conversation *conversation = queue->head;
    const struct source *source = drive->load->source;
    bool goes_on = conversation->turn + 1 < conversation->turns;
    bool counts_from_due = !conversation->turn && !drive->schedule.slots;
    struct shipment shipment = {.body = &conversation->body,
                                .server = conversation->server,
                                .due = counts_from_due ? outcome->start + conversation->due : NAN,
                                .expected = {.api = source->dialect->api,
                                             .texts = (size_t)source->workload->batch_size,
                                             .wanted_tokens = conversation->wanted_tokens,
                                             .endings = source->dialect->endings,
                                             .answer = goes_on ? &conversation->answer : NULL},
                                .tag = conversation};
    if (!pool_send(drive->pool, &shipment, error)) {
        return false;
    }
    dequeue(queue);
    if (isnan(conversation->due)) { /* it was due when its slot came free */
        double earlier = (double)drive->begun++ - drive->slots;
        conversation->due = earlier < 0 ? 0 : drive->freed.items[(size_t)earlier];
    }
    conversation->position = outcome->count;
    outcome->replies =
        mem_push(outcome->replies, &outcome->count, &outcome->capacity, sizeof *outcome->replies);
    outcome->conversations = conversation->turn ? outcome->conversations : conversation->number + 1;
    outcome->tally[TALLY_PROMPT_BYTES] += conversation->text_bytes;
    outcome->tally[TALLY_SHARED_BYTES] += conversation->shared_bytes;
    drive->in_flight++;
    return true;
}

/* Ollama cuts a prompt to its context, or drops the oldest turns, and only its count shows that. */
static bool was_cut(const struct drive *drive, const struct conversation *conversation,
                    double counted) {
    const struct load *load = drive->load;
    bool fills_context =
        api_streams(load->source->dialect->api) && load->context > 0 && counted >= load->context;
    return fills_context || counted < least_counted_share * conversation->least_tokens ||
           counted <= conversation->counted_tokens;
}

static void keep_reply(struct drive *drive, struct conversation *conversation,
                       struct reply *reply) {
    struct load_outcome *outcome = drive->outcome;
    double ttft = reply->error ? NAN : reply->timing.first_token - reply->sent;
    double e2e = reply->error ? NAN : reply->timing.last_token - reply->sent;
    double after_due = fdim(reply->sent, outcome->start + conversation->due);
    if (drive->schedule.level.concurrency > 0) {
        reply->idle = after_due;
    } else if (drive->schedule.slots && !conversation->turn) {
        reply->waited = after_due;
    }
    if (reply->error) {
        char *said = reply->error;
        outcome->named_members |= body_members_named(said);
        reply->error = endpoint_redact(&drive->load->servers[conversation->server], said,
                                       conversation->body.data + conversation->prompt_at);
        free(said);
        outcome->failed++;
    } else {
        outcome->tally[TALLY_WANTED_TOKENS] += conversation->wanted_tokens;
        outcome->tally[TALLY_CUT_PROMPTS] += was_cut(drive, conversation, reply->input_tokens);
        outcome->tally[TALLY_REASONING_REPLIES] += reply->has_reasoning;
        outcome->tally[TALLY_LATE_GAPS] += (double)reply->timing.late_gaps;
        conversation->counted_tokens = reply->input_tokens;
        drive->output_tokens += reply->output_tokens;
    }
    if (!isnan(ttft)) {
        drive->recent_ttfts[drive->ttft_count++ % RECENT_REPLIES] = ttft;
    }
    drive->misses +=
        drive->load->slo && slo_misses(drive->load->slo, ttft, reply->timing.tpot, e2e);
    drive->ended++;
    outcome->duration = fmax(outcome->duration, reply->ended - outcome->start);
    outcome->replies[conversation->position] = *reply;
}

static void take_reply(void *context, void *tag, struct reply *reply) {
    struct drive *drive = context;
    struct conversation *conversation = tag;
    drive->in_flight--;
    if (reply) {
        keep_reply(drive, conversation, reply);
    }
    double ended = reply ? reply->ended - drive->outcome->start : elapsed(drive);
    size_t unsent = conversation->turns - conversation->turn - 1;
    if (reply && !reply->error && unsent) {
        source_continue(drive->load->source, conversation);
        source_pack(drive->load->source, conversation);
        conversation->due =
            schedule_turn(&drive->schedule, ended, conversation->delay, conversation->at);
        if (conversation->due < drive->schedule.seconds) {
            enqueue(&drive->pausing, conversation);
            return;
        }
    }
    *LIST_PUSH(&drive->freed) = ended;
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
                         : (double)(drive->outcome->count * drive->load->share.count) *
                               schedule->seconds / elapsed(drive);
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

/* Sends one request, or else makes one. Sets `idle_until` if there was neither to do. */
static bool step(struct drive *drive, double *idle_until, struct error *error) {
    struct queue *queue = due_in(drive, &drive->pausing) <= due_in(drive, &drive->ready)
                              ? &drive->pausing
                              : &drive->ready;
    double due = due_in(drive, queue);
    if (queue->head && due <= elapsed(drive)) {
        return send_first(drive, queue, error);
    }
    if (can_prepare(drive)) {
        return prepare(drive, error);
    }
    *idle_until = drive->outcome->start + due;
    return true;
}

static bool turn(struct drive *drive, struct error *error) {
    double now = elapsed(drive);
    if (drive->schedule.slots && now >= drive->schedule.seconds) {
        stop_sending(drive);
    }
    if (now >= drive->next_review) {
        drive->next_review = now + review_s;
        review(drive);
    }
    double idle_until = 0;
    bool ok;
    do {
        ok = step(drive, &idle_until, error);
    } while (ok && idle_until == 0 && elapsed(drive) < now + sending_s);
    return ok && pool_wait(drive->pool, idle_until, error) && interrupt_check(error);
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

static bool start(struct drive *drive, struct error *error) {
    const struct gate *gate = &drive->load->gate;
    double at = NAN;
    bool ok = !gate->pass || gate->pass(gate->context, &at, error);
    while (ok && clock_now() < at) {
        clock_sleep(fdim(at, clock_now()));
        ok = interrupt_check(error);
    }
    double now = clock_now();
    drive->outcome->start = isnan(at) ? now : at;
    drive->outcome->start_unix = clock_unix() - (now - drive->outcome->start);
    return ok;
}

bool load_run(const struct load *load, struct pool *pool, struct load_outcome *outcome,
              struct error *error) {
    *outcome = (struct load_outcome){0};
    struct drive drive = {.load = load,
                          .schedule = load->schedule,
                          .pool = pool,
                          .slots = schedule_slots(&load->schedule, load->share),
                          .outcome = outcome};
    drive.closed = drive.slots == 0;
    bool ok = true;
    while (ok && can_prepare(&drive)) {
        ok = prepare(&drive, error);
    }
    ok = ok && start(&drive, error);
    double busy_before = clock_busy();
    pool_begin(pool, (struct watcher){take_reply, &drive});
    while (ok &&
           (drive.in_flight || drive.ready.head || drive.pausing.head || can_prepare(&drive))) {
        ok = turn(&drive, error);
    }
    outcome->busy_share = (clock_busy() - busy_before) / elapsed(&drive);
    ok = pool_end(pool, error) && ok;
    stop_sending(&drive);
    drop_unended(outcome);
    free(drive.freed.items);
    return ok;
}
