#include "collect/programs/gpu.h"

#include "base/mem.h"
#include "collect/client/endpoint.h"
#include "collect/clock.h"
#include "collect/interrupt.h"
#include "read/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { TEMPERATURE_COLUMN = 1, QUERY_TIMEOUT_S = 30 };

/* summarize.py reads the first six by position. Drivers before 535 know the fifth by this name
 * only, and later ones still take it. */
static const char query[] = "--query-gpu=timestamp,temperature.gpu,power.draw,clocks.sm,"
                            "clocks_throttle_reasons.active,utilization.gpu,index,memory.used,name";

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
    struct strings words = strings_split("nvidia-smi -L", ' ');
    struct strings names = {0};
    struct listener listener = {
        .on_line = keep_name, .context = &names, .timeout_s = QUERY_TIMEOUT_S};
    struct error ignored = {0};
    process_run(&(struct launch){.words = &words}, &listener, &ignored);
    bool unlike = names.count > 1;
    strings_free(&names);
    strings_free(&words);
    return unlike;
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
    if (devices && !of_all) {
        strings_add(&words, "-i");
        strings_add(&words, devices);
    }
    return words;
}

static bool is_sample(const char *line) {
    return isdigit((unsigned char)line[0]) && strchr(line, ',');
}

bool gpu_sampling_start(struct sampler *sampler, const char *path, const char *url,
                        const struct strings *env, struct attempt *attempt, struct error *error) {
    *sampler = (struct sampler){.path = mem_strdup(path)};
    struct strings words = query_words(env, false);
    bool ok = true;
    bool wanted = attempt->log_gpu && words.count && (!url || endpoint_is_this_machine(url));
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

static bool has_samples(const char *path) {
    FILE *stream = path ? fopen(path, "re") : NULL;
    bool found = false;
    char line[1024];
    while (stream && !found && fgets(line, sizeof line, stream)) {
        found = is_sample(line);
    }
    if (stream) {
        (void)fclose(stream);
    }
    return found;
}

bool gpu_sampling_finish(struct sampler *sampler, bool keep, struct attempt *attempt,
                         struct error *error) {
    bool gave_up = process_has_ended(&sampler->process) && sampler->process.status != 0;
    process_stop(&sampler->process);
    bool sampled = keep && has_samples(sampler->output.temporary);
    if (keep && gave_up) {
        attempt_note(attempt, sampled ? "nvidia-smi failed during the run, so its GPU log is short"
                                      : "nvidia-smi failed, so there will be no GPU logs");
        attempt->log_gpu = sampled;
    }
    bool ok = true;
    if (sampled) {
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
    struct strings words = query_words(env, of_all);
    struct listener listener = {
        .on_line = keep_hottest, .context = &hottest, .timeout_s = QUERY_TIMEOUT_S};
    struct error ignored = {0};
    bool ok = words.count && process_run(&(struct launch){.words = &words}, &listener, &ignored);
    strings_free(&words);
    return ok ? hottest : NAN;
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
