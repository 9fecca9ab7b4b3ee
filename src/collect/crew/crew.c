#include "collect/crew/crew.h"

#include "base/mem.h"
#include "base/order.h"
#include "base/redact.h"
#include "collect/clock.h"
#include "collect/crew/launch.h"
#include "collect/crew/wire.h"
#include "collect/interrupt.h"
#include "read/json.h"

#include <math.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { CLOCK_READINGS = 5, SILENCE_S = 120, LEAVING_S = 10 };

/* The clients start by their own clocks, and their requests are put on one time line. */
static const double most_skew_s = 0.05;

/* Besides the time that a message takes. */
static const double notice_s = 0.1;

struct member {
    char *host;
    struct text pieces; /* of the message that is on its way */
    cJSON *answer;      /* the one that is waited for, once it has come */
    double answered_unix;
    double heard_at;
    size_t replies;
    size_t done;
};

struct crew {
    struct muster muster;
    struct launched launched;
    struct member *members;
    size_t count;
    size_t hosts;
    struct text unread;
    const char *awaited;          /* the key of the answer */
    struct load_outcome *outcome; /* of the run that is under way */
    const char *label;
};

static bool blame(const struct crew *crew, const struct member *member, const char *what,
                  struct error *error) {
    bool names_host = crew->muster.slurm_options && member->host;
    return FAIL(error, "client %zu of %zu%s%s %s", (size_t)(member - crew->members) + 1,
                crew->count, names_host ? ", on " : "", names_host ? member->host : "", what);
}

/* One that has gone is found out by the wait that follows. Deletes the message. */
static void tell(const struct crew *crew, cJSON *message) {
    struct text line = {0};
    json_write(&line, message, 0);
    for (size_t i = 0; i < crew->launched.count; i++) {
        (void)wire_write_line(crew->launched.children[i].input, line.data, line.length);
    }
    text_free(&line);
    cJSON_Delete(message);
}

static void show_progress(struct crew *crew, struct member *member, const cJSON *progress) {
    member->done = (size_t)fmax(json_number(json_at(progress, "0")), 0);
    bool timed = crew->muster.workload->duration > 0; /* each then counts the same seconds */
    size_t done = 0;
    for (size_t i = 0; i < crew->count; i++) {
        done += crew->members[i].done;
    }
    char *label =
        text_format("%s%s, from %zu clients", timed ? "s, " : "", crew->label, crew->count);
    crew->muster.attempt->on_progress(
        label, timed ? member->done : done,
        (size_t)fmax(json_number(json_at(progress, "1")), (double)(timed ? 0 : done)));
    free(label);
}

static bool take_message(struct crew *crew, struct member *member, struct error *error) {
    cJSON *message = cJSON_Parse(text_string(&member->pieces));
    text_truncate(&member->pieces, 0);
    member->heard_at = clock_now();
    const char *failure = json_string(json_get(message, "failure"));
    bool ok = message || blame(crew, member, "sent a broken message", error);
    if (failure && !(interrupt_count() && crew->outcome)) {
        char *what = text_format("failed: %s", failure);
        ok = blame(crew, member, what, error);
        free(what);
    } else if (json_get(message, "reply") && crew->outcome) {
        struct load_outcome *outcome = crew->outcome;
        outcome->replies = mem_push(outcome->replies, &outcome->count, &outcome->capacity,
                                    sizeof *outcome->replies);
        outcome->replies[outcome->count - 1] = wire_to_reply(json_get(message, "reply"));
        outcome->failed += outcome->replies[outcome->count - 1].error != NULL;
        member->replies++;
    } else if (json_get(message, "progress") && crew->outcome) {
        show_progress(crew, member, json_get(message, "progress"));
    } else if (json_has(message, crew->awaited) && !member->answer) {
        member->answer = message;
        member->answered_unix = clock_unix();
        return true;
    }
    cJSON_Delete(message);
    return ok;
}

/* Whatever is no client's message is srun's, or a client's last words. */
static bool take_line(struct crew *crew, const char *line, struct error *error) {
    size_t number;
    const char *piece;
    bool is_last;
    if (!wire_parse_piece(line, &number, &piece, &is_last) || number >= crew->count) {
        char *safe = redact_secrets(line);
        crew->muster.attempt->on_output(safe);
        free(safe);
        return true;
    }
    text_add(&crew->members[number].pieces, piece);
    return !is_last || take_message(crew, &crew->members[number], error);
}

/* Takes what comes within a moment. */
static bool take_output(struct crew *crew, struct error *error) {
    char bytes[1 << 16];
    struct pollfd output = {crew->launched.output, POLLIN, 0};
    ssize_t length = poll(&output, 1, 100) > 0 ? read(output.fd, bytes, sizeof bytes) : 0;
    if (length <= 0) {
        return true;
    }
    struct text *unread = &crew->unread;
    text_append(unread, bytes, (size_t)length);
    bool ok = true;
    char *line = unread->data;
    for (char *end;
         ok && (end = memchr(line, '\n', unread->length - (size_t)(line - unread->data)));
         line = end + 1) {
        *end = '\0';
        ok = take_line(crew, line, error);
    }
    size_t left = unread->length - (size_t)(line - unread->data);
    memmove(unread->data, line, left);
    text_truncate(unread, left);
    return ok;
}

static bool check_alive(struct crew *crew, struct error *error) {
    for (size_t i = 0; i < crew->launched.count; i++) {
        struct process *process = &crew->launched.children[i].process;
        if (!process_has_ended(process)) {
            continue;
        }
        take_output(crew, error); /* its last words say why */
        char *name = crew->muster.slurm_options
                         ? mem_strdup("the clients' srun")
                         : text_format("client %zu of %zu", i + 1, crew->count);
        process_blame(process, name, error);
        free(name);
        return false;
    }
    return true;
}

/* Waits until every client has answered with `key`, or one has been silent for `patience_s`. An
 * interrupt ends the wait, unless it `stops_them`: then they are told, and do answer. */
static bool await(struct crew *crew, const char *key, double patience_s, bool stops_them,
                  struct error *error) {
    crew->awaited = key;
    for (size_t i = 0; i < crew->count; i++) {
        cJSON_Delete(crew->members[i].answer);
        crew->members[i].answer = NULL;
        crew->members[i].heard_at = clock_now();
    }
    bool told = false;
    for (size_t answered = 0; answered < crew->count;) {
        if (stops_them && interrupt_count() == 1 && !told) {
            tell(crew, wire_message("stop", cJSON_CreateTrue()));
            told = true;
        }
        if (!take_output(crew, error) || !check_alive(crew, error) ||
            (interrupt_count() > stops_them && !interrupt_check(error))) {
            return false;
        }
        answered = 0;
        for (const struct member *member = crew->members; member < crew->members + crew->count;
             member++) {
            answered += member->answer != NULL;
            if (!member->answer && clock_now() - member->heard_at > patience_s) {
                return blame(crew, member, "has stopped answering", error);
            }
        }
    }
    return true;
}

static void note_hosts(struct crew *crew) {
    struct strings hosts = {0};
    for (size_t i = 0; i < crew->count; i++) {
        const char *host = json_string(json_get(crew->members[i].answer, "host"));
        crew->members[i].host = mem_strdup(host ? host : "a nameless host");
        if (!strings_contain(&hosts, crew->members[i].host)) {
            strings_add(&hosts, crew->members[i].host);
        }
    }
    crew->hosts = hosts.count;
    strings_free(&hosts);
    if (crew->muster.slurm_options) {
        attempt_note(crew->muster.attempt, "Slurm has placed %zu client%s on %zu host%s",
                     crew->count, crew->count == 1 ? "" : "s", crew->hosts,
                     crew->hosts == 1 ? "" : "s");
    }
}

struct crew *crew_open(struct muster muster, struct error *error) {
    struct crew *crew = mem_zeroed(1, sizeof *crew);
    crew->muster = muster;
    crew->count = (size_t)muster.workload->clients;
    crew->members = mem_zeroed(crew->count, sizeof *crew->members);
    bool ok = launch_clients(&crew->launched, crew->count, muster.slurm_options, error) &&
              await(crew, "host", INFINITY, false, error); /* a job may wait in Slurm's queue */
    if (ok) {
        note_hosts(crew);
        cJSON *message = wire_message("workload", wire_from_workload(muster.workload));
        cJSON_AddStringToObject(message, "version", BENCHDB_VERSION);
        cJSON_AddBoolToObject(message, "replays", muster.replays);
        cJSON_AddNumberToObject(message, "digest", muster.dataset ? muster.dataset->digest : 0);
        tell(crew, message);
    }
    if (!ok || !await(crew, "joined", INFINITY, false, error)) {
        crew_close(crew);
        return NULL;
    }
    return crew;
}

void crew_close(struct crew *crew) {
    if (!crew) {
        return;
    }
    launch_close(&crew->launched, crew->hosts ? LEAVING_S : 0);
    for (size_t i = 0; i < crew->count; i++) {
        free(crew->members[i].host);
        text_free(&crew->members[i].pieces);
        cJSON_Delete(crew->members[i].answer);
    }
    text_free(&crew->unread);
    free(crew->members);
    free(crew);
}

/* On another host, a loopback address is another server, or none. */
static bool check_reach(const struct crew *crew, const struct client *client, struct error *error) {
    char here[256] = "";
    (void)gethostname(here, sizeof here - 1);
    for (size_t i = 0; i < client->server_count; i++) {
        for (size_t j = 0; endpoint_is_loopback(&client->servers[i]) && j < crew->count; j++) {
            if (!text_equal(crew->members[j].host, here)) {
                return FAIL(
                    error,
                    "a client is on %s, where %s is not this machine; name the server by its host",
                    crew->members[j].host, client->servers[i].shown);
            }
        }
    }
    return true;
}

/* A client reads its clock between our asking and our hearing, so one that shows a time outside
 * those is wrong by at least that much. Gives the shortest time in which all answered. */
static bool check_clocks(struct crew *crew, double *round_trip_s, struct error *error) {
    *round_trip_s = INFINITY;
    for (int reading = 0; reading < CLOCK_READINGS; reading++) {
        double asked = clock_unix();
        tell(crew, wire_message("time", cJSON_CreateTrue()));
        if (!await(crew, "time", SILENCE_S, false, error)) {
            return false;
        }
        *round_trip_s = fmin(*round_trip_s, clock_unix() - asked);
        for (const struct member *member = crew->members; member < crew->members + crew->count;
             member++) {
            double shown = json_number(json_get(member->answer, "time"));
            double skew = fmax(shown - member->answered_unix, asked - shown);
            if (skew > most_skew_s) {
                char *what = text_format(
                    "has a clock that is %.2f s %s this machine's, so the clients can't "
                    "start together; set the clocks, as NTP does",
                    skew, shown > asked ? "ahead of" : "behind");
                blame(crew, member, what, error);
                free(what);
                return false;
            }
        }
    }
    return true;
}

static int by_time_sent(const void *a, const void *b) {
    return order_numbers(((const struct reply *)a)->sent, ((const struct reply *)b)->sent);
}

static bool add_outcomes(const struct crew *crew, struct load_outcome *outcome,
                         struct error *error) {
    for (const struct member *member = crew->members; member < crew->members + crew->count;
         member++) {
        if (json_number(json_at(member->answer, "outcome/replies")) != (double)member->replies) {
            return blame(crew, member, "sent requests that were lost on their way back", error);
        }
        wire_add_outcome(json_get(member->answer, "outcome"), outcome);
    }
    if (outcome->count) {
        qsort(outcome->replies, outcome->count, sizeof *outcome->replies, by_time_sent);
    }
    return true;
}

bool crew_send(struct crew *crew, const struct client *client, const struct order *order,
               struct gate gate, struct load_outcome *outcome, struct error *error) {
    *outcome = (struct load_outcome){.clients = crew->count, .hosts = crew->hosts};
    if (!check_reach(crew, client, error)) {
        return false;
    }
    crew->outcome = outcome;
    crew->label = order->name;
    for (size_t i = 0; i < crew->count; i++) {
        crew->members[i].replies = crew->members[i].done = 0;
    }
    tell(crew, wire_message("run", wire_from_run(client, order)));
    struct error failure = {0};
    double round_trip_s = 0;
    bool ok = await(crew, "time", SILENCE_S, false, &failure) && /* they are warm */
              check_clocks(crew, &round_trip_s, &failure) &&
              gate.pass(gate.context, &(double){NAN}, &failure);
    if (ok) {
        outcome->start_unix = clock_unix() + notice_s + 2 * round_trip_s;
        tell(crew, wire_message("start", cJSON_CreateNumber(outcome->start_unix)));
    }
    ok = ok && await(crew, "outcome", SILENCE_S, true, &failure) &&
         add_outcomes(crew, outcome, &failure);
    crew->outcome = NULL;
    if (!ok) {
        load_outcome_free(outcome); /* a part of the clients' requests is no run */
        return FAIL(error, "%s: %s", order->name, failure.message);
    }
    return interrupt_check(error);
}
