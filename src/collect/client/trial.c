#include "collect/client/trial.h"

#include "base/mem.h"
#include "collect/client/random.h"
#include "collect/clock.h"
#include "collect/interrupt.h"
#include "read/json.h"

#include <math.h>

enum {
    USUAL_VOCABULARY = 32000, /* the smallest among common models */
    PROBE_TRIES = 3,
    PROBE_OUTPUT_TOKENS = 16,
    RATE_LIMIT_TRIES = 6,
    LONGEST_RETRY_S = 120,
    MODEL_PATIENCE_S = 30,
};

struct trials {
    struct client *client;
    double model_deadline; /* until when a 404 means that the model is still to come */
    struct models models;
    bool counts_tokens;
    unsigned endings; /* that all of them had */
};

struct probe {
    size_t pieces;
    bool has_images;
    double tokens; /* of one text, as the server counted them; NaN if it didn't */
    long status;
};

const char *trial_advice(long status) {
    return status == 401 || status == 403 ? "; the key comes from $OPENAI_API_KEY" : "";
}

struct pool *trial_open_pool(const struct client *client, struct error *error) {
    return pool_open((struct route){client->servers, client->server_count, client->dialect.api,
                                    client->task.workload->timeout},
                     error);
}

bool trial_send(const struct client *client, struct pool *pool, struct load load,
                const struct workload *workload, size_t pieces, struct load_outcome *outcome,
                struct error *error) {
    struct source source = {.workload = workload,
                            .dialect = &client->dialect,
                            .filler = &client->filler,
                            .servers = client->server_count,
                            .salt = random_fresh_seed() >> 1,
                            .pieces = pieces};
    source_open(&source);
    load.source = &source;
    load.servers = client->servers;
    load.attempt = client->task.attempt;
    bool ok = load_run(&load, pool, outcome, error);
    source_close(&source);
    return ok;
}

static bool pause_for(double seconds, struct error *error) {
    for (double end = clock_now() + seconds; clock_now() < end && !interrupt_count();) {
        clock_sleep(fmin(end - clock_now(), 0.1));
    }
    return interrupt_check(error);
}

static bool is_about_the_body(long status) {
    return status == 400 || status == 422;
}

/* Changes what it can, and says how long to wait before the next try; NaN to give up. */
static double remedy(struct trials *trials, const struct load_outcome *outcome, int *tries) {
    struct client *client = trials->client;
    const struct reply *reply = outcome->replies;
    if (is_about_the_body(reply->status)) {
        return body_give_up_member(&client->dialect, outcome->named_members) ? 0 : NAN;
    }
    if (reply->status == 404) {
        bool moved = false;
        for (size_t i = 0; i < client->server_count; i++) {
            moved |= endpoint_move_api(&client->servers[i]);
            client->servers[i].api_found = true;
        }
        return moved ? 0 : clock_now() < trials->model_deadline ? 0.2 : NAN;
    }
    ++*tries;
    if (reply->status == 429 || reply->retry_after > 0) {
        double wait_s = reply->retry_after > 0 ? reply->retry_after : *tries;
        if (*tries >= RATE_LIMIT_TRIES || wait_s > LONGEST_RETRY_S) {
            return NAN;
        }
        attempt_note(client->task.attempt, "the server answers %ld; trying again in %g s",
                     reply->status, wait_s);
        return wait_s;
    }
    bool lasting = reply->status / 100 == 4 || reply->status == 501 ||
                   reply->ended - reply->sent > 0.9 * client->task.workload->timeout;
    return *tries < PROBE_TRIES && !lasting ? 0 : NAN;
}

static void learn_from(struct trials *trials, const struct reply *reply, struct probe *probe) {
    probe->tokens = reply->input_tokens / trials->client->plain.batch_size;
    trials->endings &= reply->endings;
    trials->counts_tokens |= !isnan(probe->tokens);
    trials->client->lone_request_s =
        reply->ended - reply->sent +
        fmax(reply->timing.tpot * (trials->client->task.workload->osl - reply->output_tokens), 0);
}

/* What to add to the message of a trial request that failed. The caller frees it. */
static char *advise(const struct client *client, const struct probe *probe) {
    long status = probe->status;
    if (status == 404 || status == 405) {
        return text_format("; does it serve the model %s at %s/%s?", client->dialect.model,
                           client->servers->under_v1 ? "/v1" : "", client->dialect.api->path);
    }
    return mem_strdup(
        probe->has_images ? "; one without images passed, so the model may take none, or fewer"
        : is_about_the_body(status)
            ? "; --extra-body changes a member of the request, or with a null takes it out"
            : trial_advice(status));
}

/* Sends one request, again if it fails in a way that may pass or can be helped. */
static bool send_probe(struct trials *trials, struct probe *probe, struct error *error) {
    struct client *client = trials->client;
    struct workload workload = client->plain;
    workload.osl = fmin(workload.osl, PROBE_OUTPUT_TOKENS);
    workload.images = probe->has_images ? workload.images : 0;
    struct load load = {
        .schedule = schedule_plain(1, 1), .share = {0, 1}, .label = "trial request"};
    struct error first = {0}; /* what follows a remedy that was none would only mislead */
    bool ok = false;
    for (int tries = 0; !ok && !error_is_set(error);) {
        struct load_outcome outcome = {0};
        struct pool *pool = trial_open_pool(client, error);
        if (pool && trial_send(client, pool, load, &workload, probe->pieces, &outcome, error)) {
            const struct reply *reply = outcome.replies;
            ok = !reply->error;
            first = reply->status == 404 && probe->status == 404 ? first : (struct error){0};
            probe->status = reply->status;
            if (ok) {
                learn_from(trials, reply, probe);
            } else {
                char *advice = advise(client, probe);
                error_set(&first, 0, "a trial request to %s failed: %s%s", client->servers->shown,
                          reply->error, advice);
                free(advice);
                double wait_s = remedy(trials, &outcome, &tries);
                (void)(isnan(wait_s) ? FAIL(error, "%s", first.message) : pause_for(wait_s, error));
            }
        }
        load_outcome_free(&outcome);
        pool_close(pool);
    }
    return ok;
}

/* Draws the line through two probes, or through one at the present slope. */
static void fit(struct filler *filler, const struct probe *small, const struct probe *large) {
    double slope = (large->tokens - small->tokens) / (double)(large->pieces - small->pieces);
    if (slope > 0 && isfinite(slope)) {
        filler->tokens_per_piece = slope;
    }
    if (!isnan(small->tokens)) {
        filler->fixed_tokens = small->tokens - (double)small->pieces * filler->tokens_per_piece;
    }
}

/* The last probe stays well short of the full length, which a rough slope could overshoot. */
static bool calibrate_words(struct trials *trials, struct error *error) {
    struct filler *filler = &trials->client->filler;
    filler_open(filler, 0);
    struct probe small = {.pieces = FILLER_COUNTING_PIECES};
    struct probe large = {.pieces = 4 * small.pieces};
    if (!send_probe(trials, &small, error) || !send_probe(trials, &large, error)) {
        return false;
    }
    fit(filler, &small, &large);
    size_t half = filler_prompt_pieces(filler, trials->client->plain.isl) / 2;
    if (half <= large.pieces || isnan(large.tokens)) {
        return true;
    }
    large.pieces = half;
    bool ok = send_probe(trials, &large, error);
    fit(filler, &small, &large);
    return ok;
}

/* A reply is text, so it can't join a history of ids. */
static bool can_send_ids(const struct client *client) {
    const struct dataset *dataset = client->task.dataset;
    return client->dialect.api == &api_completions &&
           (dataset ? !dataset->has_text && dataset->requests == dataset->count
                    : client->task.workload->turns == 1);
}

static bool calibrate(struct trials *trials, size_t vocabulary, struct error *error) {
    struct client *client = trials->client;
    if (!can_send_ids(client)) {
        return calibrate_words(trials, error);
    }
    filler_open(&client->filler, vocabulary);
    enum cache_guard guard = client->dialect.guard;
    struct probe probe = {.pieces = (size_t)client->plain.isl};
    struct error refusal = {0};
    if (send_probe(trials, &probe, &refusal)) {
        fit(&client->filler, &probe, &probe);
        return true;
    }
    if (!is_about_the_body(probe.status) && probe.status != 500) {
        return FAIL(error, "%s", refusal.message);
    }
    /* If words of the same length pass, it was the ids that the server refused. */
    filler_close(&client->filler);
    client->dialect.refused = 0;
    client->dialect.guard = guard;
    if (!calibrate_words(trials, error)) {
        return false;
    }
    probe.pieces = filler_prompt_pieces(&client->filler, client->plain.isl);
    if (!send_probe(trials, &probe, error)) {
        return false;
    }
    attempt_note(client->task.attempt, "the server refuses token ids, so prompts are words");
    return true;
}

/* A replica with another model would be measured as if it had this one. */
static bool check_replica(struct client *client, struct endpoint *replica, bool first_lists_it,
                          struct error *error) {
    struct models models;
    bool ok = models_ask(&models, replica, error) &&
              (!first_lists_it || !models.is_list || models_find(&models, client->dialect.model) ||
               FAIL(error, "the replica %s doesn't list the model %s", replica->shown,
                    client->dialect.model));
    models_free(&models);
    return ok;
}

static bool choose_model(struct trials *trials, struct error *error) {
    struct client *client = trials->client;
    char **model = &client->dialect.model;
    struct models *models = &trials->models;
    bool ok = models_ask(models, client->servers, error);
    for (int tries = 1; ok && !*model && models->status == 429 && tries < RATE_LIMIT_TRIES;
         tries++) {
        ok = pause_for(tries, error) && models_ask(models, client->servers, error);
    }
    *model = *model ? *model : mem_strdup(models->first);
    const char *advice = trial_advice(models->status);
    ok = ok && (*model || FAIL(error, "%s%s/models names no model (HTTP %ld)%s",
                               client->servers->shown, client->servers->under_v1 ? "/v1" : "",
                               models->status, *advice ? advice : "; give --model"));
    bool listed = ok && models_find(models, *model);
    trials->model_deadline =
        client->task.just_started && !listed ? clock_now() + MODEL_PATIENCE_S : 0;
    for (size_t i = 1; ok && i < client->server_count; i++) {
        ok = check_replica(client, &client->servers[i], listed, error);
    }
    return ok;
}

/* llama.cpp tells it. */
static size_t vocabulary_of(const struct models *models) {
    double size = json_number(json_at(models->answer, "data/0/meta/n_vocab"));
    return size >= 2 && size < USUAL_VOCABULARY ? (size_t)size : USUAL_VOCABULARY;
}

/* Such a request would be refused, or be cut, and then be lighter work than its name says. */
static bool check_fit(const struct client *client, double image_tokens, struct error *error) {
    const struct workload *workload = client->task.workload;
    const struct dataset *dataset = client->task.dataset;
    double context = client->engine.context;
    if (dataset) {
        return !(dataset->longest + image_tokens > context) ||
               FAIL(
                   error,
                   "%s:%ld: this request needs at least %.0f tokens, but the context of %s holds %.0f",
                   workload_file(workload), dataset->longest_line, dataset->longest + image_tokens,
                   client->servers->shown, context);
    }
    double reply = api_streams(client->dialect.api) ? workload->osl : 0;
    double needed =
        workload->prefix_tokens + workload->turns * (workload->isl + image_tokens + reply);
    return !(needed > context) ||
           FAIL(error, "%s needs %.0f tokens%s, but the context of %s holds %.0f",
                workload->turns > 1 ? "a conversation's last turn"
                : reply > 0         ? "a request"
                                    : "a text",
                needed, reply > 0 ? " with its reply" : "", client->servers->shown, context);
}

static bool learn_engine(struct trials *trials, struct error *error) {
    struct client *client = trials->client;
    client->engine = engine_ask(client->servers, &trials->models, client->dialect.model);
    return check_fit(client, 0, error);
}

static bool try_images(struct trials *trials, struct error *error) {
    const struct filler *filler = &trials->client->filler;
    struct probe probe = {.pieces = FILLER_COUNTING_PIECES, .has_images = true};
    if (!send_probe(trials, &probe, error)) {
        return false;
    }
    double tokens = round(probe.tokens - filler->fixed_tokens -
                          (double)probe.pieces * filler->tokens_per_piece);
    if (!isnan(tokens)) {
        attempt_note(
            trials->client->task.attempt,
            tokens >= FILLER_COUNTING_PIECES
                ? "the images add %.0f tokens to a prompt"
                : "the images add only %.0f tokens to a prompt; does the server read them?",
            fmax(tokens, 0));
    }
    return check_fit(trials->client, fmax(tokens, 0), error);
}

static void tell_what_was_learnt(const struct trials *trials) {
    const struct client *client = trials->client;
    const struct attempt *attempt = client->task.attempt;
    const struct filler *filler = &client->filler;
    char *left_out = body_left_out(&client->dialect, " and ");
    if (*left_out) {
        attempt_note(attempt, "the server refuses %s, so requests go without", left_out);
    }
    free(left_out);
    double shortest =
        filler->fixed_tokens + (double)filler_prompt_pieces(filler, 0) * filler->tokens_per_piece;
    if (!trials->counts_tokens) {
        attempt_note(attempt, "the server reports no usage, so token counts%s will be unknown",
                     api_streams(client->dialect.api) ? ", token throughput and TPOT"
                                                      : " and token throughput");
    } else if (!client->task.dataset && round(shortest) > client->plain.isl) {
        attempt_note(
            attempt,
            "prompts will have %.0f tokens, not %.0f, since the server adds %.0f to each%s",
            shortest, client->plain.isl, filler->fixed_tokens,
            client->dialect.api == &api_chat ? "; the completions endpoint has no template" : "");
    }
}

bool trial_prepare(struct client *client, struct error *error) {
    struct trials trials = {.client = client, .endings = ~0U};
    const struct dataset *dataset = client->task.dataset;
    bool ok = choose_model(&trials, error) && learn_engine(&trials, error);
    /* Filler is new in every run, and needs no guard. */
    client->dialect.guard = dataset && dataset->has_text ? client->engine.guard : CACHE_UNGUARDED;
    ok = ok && calibrate(&trials, vocabulary_of(&trials.models), error) &&
         (!client->engine.name || !isnan(client->engine.context) || learn_engine(&trials, error)) &&
         (client->plain.images == 0 || try_images(&trials, error));
    if (ok) {
        client->dialect.endings = trials.endings;
        tell_what_was_learnt(&trials);
    }
    models_free(&trials.models);
    return ok;
}
