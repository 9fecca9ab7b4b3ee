#include "collect/crew/member.h"

#include "base/mem.h"
#include "collect/clock.h"
#include "collect/crew/wire.h"
#include "collect/interrupt.h"
#include "read/json.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static const double report_s = 0.5;

/* A process is one client, and an attempt's callbacks take no context. */
static struct share share;
static double reported_at;

/* NULL at the end of the input. The caller deletes it. */
static cJSON *hear(void) {
    char *line = NULL;
    cJSON *message = getline(&line, &(size_t){0}, stdin) > 0 ? cJSON_Parse(line) : NULL;
    free(line);
    return message;
}

static bool say(const char *key, cJSON *value, struct error *error) {
    return wire_say(share.index, wire_message(key, value), error);
}

/* Nothing is said to a client at work, but to stop it. Its reports show that it lives. */
static void on_progress(const char *label, size_t done, size_t total) {
    (void)label;
    if (!interrupt_count() && poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) > 0) {
        (void)raise(SIGINT);
    }
    if (clock_now() - reported_at > report_s) {
        reported_at = clock_now();
        say("progress", cJSON_CreateDoubleArray((double[]){(double)done, (double)total}, 2),
            &(struct error){0});
    }
}

/* Tells its time whenever it is asked, until it is told when to start. */
static bool wait_for_start(void *context, double *start, struct error *error) {
    (void)context;
    bool ok = true;
    while (ok && isnan(*start)) {
        cJSON *message = say("time", cJSON_CreateNumber(clock_unix()), error) ? hear() : NULL;
        *start = json_number(json_get(message, "start")) - clock_unix() + clock_now();
        ok = json_has(message, "start") || json_has(message, "time") || FAIL(error, "interrupted");
        cJSON_Delete(message);
    }
    return ok;
}

static bool report(const struct load_outcome *outcome, const struct error *failure,
                   struct error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < outcome->count; i++) {
        ok = say("reply", wire_from_reply(&outcome->replies[i], outcome->start), error);
    }
    cJSON *message = wire_message("outcome", wire_from_outcome(outcome));
    if (error_is_set(failure)) {
        cJSON_AddStringToObject(message, "failure", failure->message);
    }
    return wire_say(share.index, message, error) && ok;
}

static bool send_run(const cJSON *run, struct assignment task, struct error *error) {
    struct strings urls = {0};
    struct strings env = {0};
    wire_to_addresses(run, &urls, &env);
    task.urls = &urls;
    task.env = &env;
    struct client client;
    struct load_outcome outcome = {0};
    struct error failure = {0};
    if (client_open(&client, task, &failure)) {
        struct order order;
        wire_to_run(run, &client, &order);
        client_send(&client, &order, share, (struct gate){wait_for_start, NULL}, &outcome,
                    &failure);
    }
    bool ok = report(&outcome, &failure, error);
    load_outcome_free(&outcome);
    client_close(&client);
    strings_free(&env);
    strings_free(&urls);
    return ok;
}

/* Another machine may have another file, or another benchdb, under the same name. */
static bool join(const cJSON *muster, struct workload *workload, struct dataset *dataset,
                 struct error *error) {
    if (!text_equal(json_string(json_get(muster, "version")), BENCHDB_VERSION)) {
        return FAIL(error, "a client takes its orders from a benchdb %s with --clients",
                    BENCHDB_VERSION);
    }
    if (!wire_to_workload(json_get(muster, "workload"), workload, error)) {
        return false;
    }
    share.count = (size_t)workload->clients;
    return !workload_file(workload) ||
           (dataset_load(dataset, workload, cJSON_IsTrue(json_get(muster, "replays")), error) &&
            (dataset->digest == json_number(json_get(muster, "digest")) ||
             FAIL(error, "%s is another file there", workload_file(workload))));
}

static bool serve(const cJSON *muster, struct error *error) {
    struct workload workload = workload_defaults;
    struct dataset dataset = {0};
    struct error failure = {0};
    bool joined = join(muster, &workload, &dataset, &failure);
    bool ok = joined ? say("joined", cJSON_CreateTrue(), error)
                     : say("failure", cJSON_CreateString(failure.message), error);
    struct attempt attempt = {.on_progress = on_progress};
    struct assignment task = {
        .workload = &workload, .dataset = dataset.count ? &dataset : NULL, .attempt = &attempt};
    for (cJSON *message; ok && (message = hear()); cJSON_Delete(message)) {
        ok =
            !joined || !json_get(message, "run") || send_run(json_get(message, "run"), task, error);
    }
    dataset_free(&dataset);
    workload_free(&workload);
    return ok;
}

bool member_serve(const char *number, struct error *error) {
    const char *digits = text_equal(number, "slurm") ? getenv("SLURM_PROCID") : number;
    double index;
    if (!range_parse(&range_of_counts, "--as-client", digits ? digits : "", &index, error)) {
        return false;
    }
    share.index = (size_t)index;
    char host[256] = "";
    (void)gethostname(host, sizeof host - 1);
    (void)setvbuf(stdin, NULL, _IONBF, 0); /* so that poll() sees every message */
    cJSON *muster = say("host", cJSON_CreateString(host), error) ? hear() : NULL;
    interrupt_catch();
    bool ok = muster ? serve(muster, error) : !error_is_set(error);
    interrupt_release();
    cJSON_Delete(muster);
    return ok;
}
