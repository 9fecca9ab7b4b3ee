#include "collect/sweep/server.h"

#include "base/files.h"
#include "base/mem.h"
#include "collect/client/models.h"
#include "collect/client/random.h"
#include "collect/clock.h"
#include "collect/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <netinet/in.h>
#include <string.h>
#include <unistd.h>

/* Some SGLang versions also listen 10000 above their port. Both lie below the ports that Linux
 * gives to outgoing connections, one of which could take it while the model loads. */
enum { FIRST_PORT = 12000, PORTS = 10000, SECOND_PORT_OFFSET = 10000, PORT_TRIES = 200 };
enum { HEALTH_TIMEOUT_S = 30 };

static bool is_free(int port) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool bound = probe >= 0 && bind(probe, (struct sockaddr *)&address, sizeof address) == 0;
    if (probe >= 0) {
        close(probe);
    }
    return bound;
}

static char *free_local_url(struct error *error) {
    uint64_t random = random_fresh_seed();
    for (int i = 0; i < PORT_TRIES; i++) {
        int port = FIRST_PORT + (int)(random_next(&random) % PORTS);
        if (is_free(port) && is_free(port + SECOND_PORT_OFFSET)) {
            return text_format("http://127.0.0.1:%d", port);
        }
    }
    error_set(error, 0, "can't find a free port: %s", strerror(errno));
    return NULL;
}

struct placeholders server_blanks(const struct server *server, const struct job *job,
                                  const struct sweep_plan *plan) {
    struct placeholders placeholders = job_blanks(job, plan);
    placeholders.values[PLACEHOLDER_PORT] = server->endpoint.port;
    placeholders.values[PLACEHOLDER_URL] = server->url;
    return placeholders;
}

/* Shards run at once, so each has a log of its own, and server.log is a link to the latest. */
static int open_log(struct server *server, const char *folder, struct shard shard,
                    struct error *error) {
    char *usual = path_join(folder, "server.log");
    server->log =
        shard.count > 1 ? text_format("%s/server-%zu.log", folder, shard.index) : mem_strdup(usual);
    bool ok = (unlink(usual) == 0 || errno == ENOENT) &&
              (shard.count == 1 || symlink(path_name(server->log), usual) == 0 || errno == EEXIST);
    int log = ok ? open(server->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
    if (log < 0) {
        error_set(error, 0, "can't write %s: %s", ok ? server->log : usual, strerror(errno));
    }
    free(usual);
    return log;
}

static const char *health_path(const struct plan_config *config) {
    return config->health ? config->health : "/health";
}

static long ask_health(const struct server *server, const struct plan_config *config) {
    struct error silent = {0};
    double timeout_s = fmin(config->start_timeout, HEALTH_TIMEOUT_S);
    long status = endpoint_get(&server->endpoint, health_path(config), timeout_s, NULL, &silent);
    /* Ollama has no /health. */
    return status == 404 && !config->health
               ? endpoint_get(&server->endpoint, "models", timeout_s, NULL, &silent)
               : status;
}

bool server_check(struct server *server, const struct attempt *attempt, struct error *error) {
    if (!process_has_ended(&server->process)) {
        return true;
    }
    process_show_log(server->log, attempt);
    struct error how = {0};
    process_blame(&server->process, "the server", &how);
    return FAIL(error, "%s; its log is %s", how.message, server->log);
}

/* Dynamo's frontend is healthy before any worker has brought a model. */
static bool lacks_a_model(struct server *server) {
    struct models models;
    struct error silent = {0};
    models_ask(&models, &server->endpoint, &silent);
    bool lacks = models.status == 503 || (models.is_list && !models.first);
    models_free(&models);
    return lacks;
}

static bool wait_for_health(struct server *server, const struct plan_config *config,
                            const struct attempt *attempt, struct error *error) {
    double start = clock_now();
    for (long status; (status = ask_health(server, config)) / 100 != 2 || lacks_a_model(server);) {
        double waited = clock_now() - start;
        if (!interrupt_check(error) || !server_check(server, attempt, error)) {
            return false;
        }
        if (status == 404) {
            return FAIL(error, "%s has no %s; set health: in config %s to a path that it has",
                        server->endpoint.shown, health_path(config), config->name);
        }
        if (waited > config->start_timeout) {
            process_show_log(server->log, attempt);
            return FAIL(error, "%s%s %s within start_timeout, %g s; the log is %s",
                        server->endpoint.shown, status / 100 == 2 ? "" : health_path(config),
                        status / 100 == 2 ? "listed no model" : "wasn't healthy",
                        config->start_timeout, server->log);
        }
        attempt->on_progress("s, waiting for the server", (size_t)waited,
                             (size_t)config->start_timeout);
        clock_sleep(fmin(0.02 + waited / 10, 1));
    }
    return server_check(server, attempt, error);
}

bool server_open(struct server *server, const struct job *job, const struct sweep_plan *plan,
                 struct shard shard, const struct attempt *attempt, struct error *error) {
    const struct plan_config *config = job->config;
    const char *url = sweep_plan_url(job->sweep, config);
    bool starts = config->server.words.count > 0;
    *server = (struct server){.url = starts && !url ? free_local_url(error) : mem_strdup(url)};
    if (server->url ? !endpoint_open(&server->endpoint, server->url,
                                     (struct access){.env = &config->env}, error)
                    : starts) {
        return false;
    }
    struct placeholders placeholders = server_blanks(server, job, plan);
    placeholders.values[PLACEHOLDER_X] = placeholders.values[PLACEHOLDER_SEED] = NULL;
    server->env = placeholders_fill(&config->env, &placeholders);
    if (!starts) {
        return true;
    }
    if (url && ask_health(server, config)) {
        return FAIL(error,
                    "something already answers at %s, and would be measured in place of "
                    "config %s's server",
                    server->endpoint.shown, config->name);
    }
    int log =
        files_make_folders(job->folder, error) ? open_log(server, job->folder, shard, error) : -1;
    if (log < 0) {
        return false;
    }
    attempt_note(attempt, "starting the server of %s at %s; its log is %s", config->name,
                 server->endpoint.shown, server->log);
    struct strings words = placeholders_fill(&config->server.words, &placeholders);
    bool ok = process_start(&server->process,
                            &(struct launch){.words = &words, .env = &server->env}, log, error);
    close(log);
    strings_free(&words);
    return ok && wait_for_health(server, config, attempt, error);
}

void server_close(struct server *server) {
    process_stop(&server->process);
    endpoint_close(&server->endpoint);
    strings_free(&server->env);
    free(server->url);
    free(server->log);
}
