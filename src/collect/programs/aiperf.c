#include "collect/programs/aiperf.h"

#include "base/mem.h"
#include "collect/interrupt.h"
#include "collect/programs/file_clock.h"
#include "collect/programs/gpu.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void aiperf_default_concurrencies(struct number_list *concurrencies,
                                  const struct attempt *attempt) {
    const char *variable = getenv("CONCURRENCIES");
    struct strings pieces =
        strings_split(variable && *variable ? variable : DEFAULT_CONCURRENCIES, ',');
    struct error error = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < pieces.count; i++) {
        ok = range_parse(&range_of_concurrencies, "it", pieces.items[i], LIST_PUSH(concurrencies),
                         &error);
    }
    strings_free(&pieces);
    if (!ok) {
        attempt_note(attempt, "WARNING: Invalid CONCURRENCIES environment variable: %s; using %s",
                     error.message, DEFAULT_CONCURRENCIES);
        concurrencies->count = 0;
        number_list_parse(concurrencies, &range_of_concurrencies, "", DEFAULT_CONCURRENCIES,
                          &error);
    }
    qsort(concurrencies->items, concurrencies->count, sizeof *concurrencies->items, ascending);
}

double aiperf_default_request_count(const struct attempt *attempt) {
    const char *variable = getenv("REQUEST_COUNT");
    struct error error = {0};
    double count = 0;
    if (variable && *variable && !range_parse(&range_of_counts, "it", variable, &count, &error)) {
        attempt_note(attempt, "WARNING: Invalid REQUEST_COUNT environment variable: %s",
                     error.message);
        return 0;
    }
    return count;
}

static struct strings command_line(const struct aiperf_sweep *sweep, double concurrency,
                                   size_t requests, const char *folder) {
    const struct workload *workload = &sweep->workload;
    const struct {
        const char *flag;
        char *value; /* NULL for none */
    } options[] = {
        {"aiperf", mem_strdup("profile")},
        {"-m", mem_strdup(workload->model)},
        {"--endpoint-type", mem_strdup("chat")},
        {"--streaming", NULL},
        {"-u", mem_strdup(workload->url)},
        {"--synthetic-input-tokens-mean", text_format("%.0f", workload->isl)},
        {"--synthetic-input-tokens-stddev", text_format("%.0f", workload->stddev)},
        {"--concurrency", text_format("%.0f", concurrency)},
        {"--request-count", text_format("%zu", requests)},
        {"--output-tokens-mean", text_format("%.0f", workload->osl)},
        {"--extra-inputs", text_format("max_tokens:%.0f", workload->osl)},
        {"--extra-inputs", text_format("min_tokens:%.0f", workload->osl)},
        {"--extra-inputs", mem_strdup("ignore_eos:true")},
        {"--tokenizer", mem_strdup(workload->model)},
        {"--artifact-dir", mem_strdup(folder)},
    };
    struct strings words = {0};
    for (size_t i = 0; i < COUNT(options); i++) {
        strings_add(&words, options[i].flag);
        if (options[i].value) {
            strings_adopt(&words, options[i].value);
        }
    }
    for (size_t i = 0; i < sweep->more->count; i++) {
        strings_add(&words, sweep->more->items[i]);
    }
    return words;
}

struct artifacts {
    struct strings summaries; /* those just written */
    bool has_news;
    bool has_leftovers;
};

/* The summary's name and depth vary with aiperf's version and flags. */
static struct artifacts find_artifacts(char *folder, struct timespec mark) {
    struct artifacts artifacts = {0};
    FTS *walk =
        fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        bool is_json = text_ends_with(entry->fts_name, ".json");
        if (!is_json && !text_ends_with(entry->fts_name, ".jsonl")) {
            continue;
        }
        bool is_new = file_clock_written_since(entry->fts_path, mark);
        artifacts.has_leftovers |= !is_new;
        artifacts.has_news |= is_new && is_json && !text_equal(entry->fts_name, "inputs.json");
        if (is_new && text_ends_with(entry->fts_name, "_aiperf.json")) {
            strings_add(&artifacts.summaries, entry->fts_path);
        }
    }
    if (walk) {
        fts_close(walk);
    }
    return artifacts;
}

static void add_finished(const struct artifacts *artifacts, const char *folder,
                         struct attempt *attempt) {
    if (!artifacts->has_leftovers || !artifacts->summaries.count) {
        strings_add(&attempt->finished, folder);
        return;
    }
    for (size_t i = 0; i < artifacts->summaries.count; i++) {
        strings_add(&attempt->finished, artifacts->summaries.items[i]);
    }
}

static bool run_level(const struct aiperf_sweep *sweep, double concurrency, char *folder,
                      struct gpu_owner *owner, struct attempt *attempt, struct error *error) {
    const struct workload *workload = &sweep->workload;
    size_t requests = workload_requests(workload, (struct level){.concurrency = concurrency});
    if ((double)requests < concurrency) {
        attempt_note(attempt,
                     "WARNING: request_count (%zu) < concurrency (%.0f), so at most %zu will be in "
                     "flight",
                     requests, concurrency, requests);
    }
    attempt_note(attempt, "running aiperf with isl %.0f, osl %.0f, concurrency %.0f, %zu requests",
                 workload->isl, workload->osl, concurrency, requests);
    struct timespec mark;
    if (!file_clock_now(folder, &mark, error)) {
        return false;
    }
    struct strings words = command_line(sweep, concurrency, requests, folder);
    char *log_path = path_join(folder, "profile_export_aiperf.gpu.csv");
    struct sampler sampler;
    bool ok =
        gpu_sampling_start(&sampler, log_path, owner, NULL, attempt, error) &&
        process_run_aloud(&(struct launch){.words = &words, .folder = folder}, attempt, error);
    struct artifacts artifacts = find_artifacts(folder, mark);
    ok = ok && (artifacts.has_news || FAIL(error, "aiperf wrote no result in %s", folder));
    ok = gpu_sampling_finish(&sampler, ok, attempt, error) && ok;
    if (ok) {
        add_finished(&artifacts, folder, attempt);
    }
    strings_free(&artifacts.summaries);
    strings_free(&words);
    free(log_path);
    return ok;
}

bool aiperf_run(const struct aiperf_sweep *sweep, struct attempt *attempt, struct error *error) {
    if (!process_exists("aiperf", NULL)) {
        return FAIL(error, "can't find aiperf; install it with `pip install aiperf`, or use "
                           "`benchdb collect http`, which needs no other program");
    }
    if (!files_make_folders(sweep->out, error)) {
        return false;
    }
    for (size_t i = 0; sweep->concurrencies.count > 1 && i < sweep->more->count; i++) {
        if (text_starts_with(sweep->more->items[i], "--random-seed")) {
            attempt_note(attempt, "WARNING: --random-seed gives every level the same prompts, so a "
                                  "prefix cache will serve the later levels");
        }
    }
    char *out = path_absolute(sweep->out); /* aiperf runs inside each level's folder */
    bool ok = out || FAIL(error, "%s: %s", sweep->out, strerror(errno));
    struct strings urls = {0};
    strings_add(&urls, sweep->workload.url);
    struct gpu_owner owner = gpu_owner_of(&urls, false);
    strings_free(&urls);
    for (size_t i = 0; ok && i < sweep->concurrencies.count; i++) {
        double concurrency = sweep->concurrencies.items[i];
        char *folder = text_format("%s/c%.0f", out, concurrency);
        ok =
            interrupt_check(error) && run_level(sweep, concurrency, folder, &owner, attempt, error);
        free(folder);
    }
    free(out);
    return ok;
}
