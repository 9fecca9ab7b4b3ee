#include "collect/programs/gpu.h"

#include "base/mem.h"
#include "collect/client/endpoint.h"
#include "collect/clock.h"
#include "collect/interrupt.h"
#include "collect/programs/ports.h"
#include "read/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { TEMPERATURE_COLUMN = 1, UTILIZATION_COLUMN = 5, INDEX_COLUMN = 6, QUERY_TIMEOUT_S = 30 };
enum { MOST_GPUS = 64, BUSY_PERCENT = 10, IDLE_PERCENT = 2 };

/* The driver's utilization is over the last second at most. */
static const double settling_s = 2;

/* summarize.py reads the first six by position. Drivers before 535 know the fifth by this name
 * only, and later ones still take it. */
static const char query[] = "--query-gpu=timestamp,temperature.gpu,power.draw,clocks.sm,"
                            "clocks_throttle_reasons.active,utilization.gpu,index,memory.used,name";

/* Runs nvidia-smi, unless there are no words. Frees them. */
static bool ask(struct strings words, void (*on_line)(void *context, const char *line),
                void *context) {
    struct listener listener = {
        .on_line = on_line, .context = context, .timeout_s = QUERY_TIMEOUT_S};
    bool ok = words.count &&
              process_run(&(struct launch){.words = &words}, &listener, &(struct error){0});
    strings_free(&words);
    return ok;
}

/* A line of `nvidia-smi -L` is "GPU 0: Tesla T4 (UUID: GPU-...)". */
static void keep_name(void *names, const char *line) {
    const char *name = text_starts_with(line, "GPU ") ? strstr(line, ": ") : NULL;
    char *copy = name ? mem_strndup(name, strcspn(name, "(")) : NULL;
    if (copy && !strings_contain(names, copy)) {
        strings_add(names, copy);
    }
    free(copy);
}

/* CUDA counts the fastest GPU first, and nvidia-smi counts by bus. For equal GPUs they agree. */
static bool numbers_are_ambiguous(const struct strings *env) {
    const char *devices = process_getenv(env, "CUDA_VISIBLE_DEVICES");
    if (!devices || !isdigit((unsigned char)*devices) ||
        text_equal(process_getenv(env, "CUDA_DEVICE_ORDER"), "PCI_BUS_ID")) {
        return false;
    }
    struct strings names = {0};
    ask(strings_split("nvidia-smi -L", ' '), keep_name, &names);
    bool unlike = names.count > 1;
    strings_free(&names);
    return unlike;
}

static void add_devices(struct strings *words, const struct strings *env) {
    const char *devices = process_getenv(env, "CUDA_VISIBLE_DEVICES");
    if (devices) {
        strings_add(words, "-i");
        strings_add(words, devices);
    }
}

/* Empty if there is nothing to ask, or nothing to ask with. */
static struct strings query_words(const struct strings *env, bool of_all) {
    struct strings words = {0};
    const char *devices = process_getenv(env, "CUDA_VISIBLE_DEVICES");
    if (text_equal(devices, "") || text_equal(devices, "-1") ||
        !process_exists("nvidia-smi", NULL)) {
        return words;
    }
    strings_add(&words, "nvidia-smi");
    strings_add(&words, query);
    strings_add(&words, "--format=csv,nounits");
    if (!of_all) {
        add_devices(&words, env);
    }
    return words;
}

static bool is_sample(const char *line) {
    return isdigit((unsigned char)line[0]) && strchr(line, ',');
}

struct gpu_owner gpu_owner_of(const struct strings *urls, bool started) {
    struct gpu_owner owner = {.tie = started || !urls->count ? GPUS_OWN : GPUS_UNPROVEN};
    for (size_t i = urls->count; i--;) {
        owner.port = endpoint_local_port(urls->items[i]);
        owner.tie = owner.port ? owner.tie : GPUS_FOREIGN;
    }
    return owner;
}

bool gpu_sampling_start(struct sampler *sampler, const char *path, struct gpu_owner *owner,
                        const struct strings *env, struct attempt *attempt, struct error *error) {
    *sampler = (struct sampler){.path = mem_strdup(path), .owner = owner, .env = env};
    struct strings words = query_words(env, false);
    bool ok = true;
    bool wanted = attempt->log_gpu && words.count && !(owner && owner->tie == GPUS_FOREIGN);
    if (wanted && numbers_are_ambiguous(env)) {
        attempt_note(attempt, "no GPU log: the GPUs differ, so nvidia-smi may number them unlike "
                              "CUDA; set CUDA_DEVICE_ORDER=PCI_BUS_ID, or name them by UUID");
    } else if (wanted) {
        strings_add(&words, "-lms");
        strings_add(&words, "1000");
        struct strings utc = {0};
        strings_add(&utc, "TZ=UTC"); /* its times carry no zone */
        ok = output_open(&sampler->output, path, error) &&
             process_start(&sampler->process, &(struct launch){.words = &words, .env = &utc},
                           fileno(sampler->output.stream), error);
        strings_free(&utc);
    }
    strings_free(&words);
    return ok;
}

/* Of some samples, by the GPU's index. */
struct activity {
    size_t samples;
    struct {
        size_t samples;
        size_t busy;
        size_t idle;
    } gpus[MOST_GPUS];
};

static void count_sample(void *context, const char *line) {
    struct activity *activity = context;
    struct strings cells = strings_split(line, ',');
    double percent;
    double index = 0;
    activity->samples += is_sample(line);
    if (is_sample(line) && cells.count > UTILIZATION_COLUMN &&
        number_parse(cells.items[UTILIZATION_COLUMN], &percent) &&
        (cells.count <= INDEX_COLUMN || number_parse(cells.items[INDEX_COLUMN], &index)) &&
        index >= 0 && index < MOST_GPUS) {
        activity->gpus[(size_t)index].samples++;
        activity->gpus[(size_t)index].busy += percent >= BUSY_PERCENT;
        activity->gpus[(size_t)index].idle += percent <= IDLE_PERCENT;
    }
    strings_free(&cells);
}

static void count_log(struct activity *activity, const char *path) {
    FILE *stream = path ? fopen(path, "re") : NULL;
    for (char line[1024]; stream && fgets(line, sizeof line, stream);) {
        count_sample(activity, line);
    }
    if (stream) {
        (void)fclose(stream);
    }
}

static void check_process(void *context, const char *line) {
    struct gpu_owner *owner = context;
    if (owner->tie != GPUS_OWN && port_is_served_by(owner->port, strtol(line, NULL, 10))) {
        owner->tie = GPUS_OWN;
    }
}

/* Whether a GPU that worked through most of the run comes to rest now that the load has ended. */
static bool followed_the_load(const struct activity *run, const struct strings *env) {
    bool worked = true;
    bool rests = false;
    for (double end = clock_now() + settling_s;
         worked && !rests && clock_now() < end && !interrupt_count();) {
        struct activity now = {0};
        ask(query_words(env, false), count_sample, &now);
        worked = false;
        for (size_t i = 0; i < MOST_GPUS; i++) {
            bool mostly = run->gpus[i].busy && 2 * run->gpus[i].busy >= run->gpus[i].samples;
            worked |= mostly;
            rests |= mostly && now.gpus[i].idle;
        }
        clock_sleep(worked && !rests ? 0.1 : 0);
    }
    return rests;
}

/* The GPUs are the server's if one of its processes computes on them. A container hides that, but
 * then they follow the load. Either settles it for the later runs. */
static bool is_tied(const struct sampler *sampler, const struct activity *run,
                    const struct attempt *attempt) {
    struct gpu_owner *owner = sampler->owner;
    if (!owner || owner->tie == GPUS_OWN) {
        return true;
    }
    struct strings words =
        strings_split("nvidia-smi --query-compute-apps=pid --format=csv,noheader", ' ');
    add_devices(&words, sampler->env);
    ask(words, check_process, owner);
    if (owner->tie != GPUS_OWN && followed_the_load(run, sampler->env)) {
        owner->tie = GPUS_OWN;
    }
    if (owner->tie != GPUS_OWN && !owner->told) {
        attempt_note(
            attempt,
            "no GPU log: no GPU here runs the server's process or followed the load, so the "
            "server may be on another machine");
        owner->told = true;
    }
    return owner->tie == GPUS_OWN;
}

bool gpu_sampling_finish(struct sampler *sampler, bool keep, struct attempt *attempt,
                         struct error *error) {
    bool gave_up = process_has_ended(&sampler->process) && sampler->process.status != 0;
    process_stop(&sampler->process);
    struct activity run = {0};
    count_log(&run, sampler->output.temporary);
    bool sampled = keep && run.samples;
    if (keep && gave_up) {
        attempt_note(attempt, sampled ? "nvidia-smi failed during the run, so its GPU log is short"
                                      : "nvidia-smi failed, so there will be no GPU logs");
        attempt->log_gpu = sampled;
    }
    bool ok = true;
    if (sampled && is_tied(sampler, &run, attempt)) {
        ok = output_commit(&sampler->output, error);
    } else {
        output_discard(&sampler->output);
        ok = !keep || unlink(sampler->path) == 0 || errno == ENOENT ||
             FAIL(error, "can't remove %s: %s", sampler->path, strerror(errno));
    }
    free(sampler->path);
    return ok;
}

static void keep_hottest(void *context, const char *line) {
    double *hottest = context;
    struct strings cells = strings_split(line, ',');
    double celsius;
    if (is_sample(line) && number_parse(cells.items[TEMPERATURE_COLUMN], &celsius)) {
        *hottest = fmax(*hottest, celsius);
    }
    strings_free(&cells);
}

/* NaN if it is unknown. */
static double temperature(const struct strings *env, bool of_all) {
    double hottest = NAN;
    return ask(query_words(env, of_all), keep_hottest, &hottest) ? hottest : NAN;
}

bool gpu_cool(double celsius, double timeout_s, const struct strings *env,
              const struct attempt *attempt, struct error *error) {
    double start = clock_now();
    bool of_all = numbers_are_ambiguous(env);
    double now_at = temperature(env, of_all);
    if (now_at > celsius) {
        attempt_note(attempt, "waiting for the GPU to cool from %g to %g C", now_at, celsius);
    }
    while (now_at > celsius && clock_now() - start < timeout_s && !interrupt_count()) {
        attempt->on_progress("s of cooling", (size_t)(clock_now() - start), (size_t)timeout_s);
        clock_sleep(1);
        now_at = temperature(env, of_all);
    }
    if (!interrupt_check(error)) {
        return false;
    }
    if (isnan(now_at)) {
        attempt_note(attempt, "no temperature from nvidia-smi, so cool_to_c has no effect");
    } else if (now_at > celsius) {
        attempt_note(attempt, "the GPU is still at %g C after %g s; going on", now_at, timeout_s);
    }
    return true;
}
