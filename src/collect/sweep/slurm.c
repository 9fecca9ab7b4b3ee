#include "collect/sweep/slurm.h"

#include "base/files.h"
#include "base/mem.h"
#include "collect/client/random.h"
#include "collect/clock.h"
#include "collect/interrupt.h"
#include "collect/programs/process.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { SCANCEL_TIMEOUT_S = 60, RECOUNT_S = 5 };

/* The command comes as the script's arguments, so no text of the user's is ever shell code. */
static const char script[] = "#!/bin/sh\n"
                             "exec \"$@\" --shard \"$SLURM_ARRAY_TASK_ID/%zu\"\n";

struct submission {
    const struct jobs *jobs;
    const struct attempt *attempt;
    size_t shards;
    char *name;   /* of the job; unique, so that it can be cancelled before its id is known */
    char *folder; /* for the script and the tasks' logs */
    char *id;
    size_t results;
    double counted_at;
};

/* Shards that share an address would load one server together, or fight for its port. */
static bool shares_an_address(const struct jobs *jobs) {
    for (size_t i = 0; i < jobs->count; i++) {
        if (sweep_plan_url(jobs->items[i].sweep, jobs->items[i].config)) {
            return true;
        }
    }
    return false;
}

static char *output_option(const char *folder) {
    struct text option = {0};
    text_add(&option, "--output=");
    for (; *folder; folder++) {
        text_append(&option, folder, 1);
        text_add(&option, *folder == '%' ? "%" : "");
    }
    text_add(&option, "/%A_%a.log");
    return text_take(&option);
}

static void on_sbatch_line(void *context, const char *line) {
    struct submission *submission = context;
    if (submission->id || !isdigit((unsigned char)*line)) {
        submission->attempt->on_output(line);
        return;
    }
    submission->id = mem_strndup(line, strcspn(line, ";"));
    attempt_note(submission->attempt, "submitted job %s as %zu shard%s; the logs are in %s",
                 submission->id, submission->shards, submission->shards == 1 ? "" : "s",
                 submission->folder);
}

static void on_wait(void *context) {
    struct submission *submission = context;
    const struct jobs *jobs = submission->jobs;
    if (clock_now() - submission->counted_at > RECOUNT_S) {
        submission->counted_at = clock_now();
        submission->results = 0;
        for (size_t i = 0; i < jobs->count; i++) {
            submission->results += access(jobs->items[i].path, F_OK) == 0;
        }
    }
    submission->attempt->on_progress("results", submission->results, jobs->count);
}

static bool submit(struct submission *submission, const struct sweep_plan *plan,
                   const char *script_path, const struct strings *task, struct error *error) {
    struct strings words = {0};
    strings_add(&words, "sbatch");
    for (size_t i = 0; i < plan->slurm_options.count; i++) {
        strings_add(&words, plan->slurm_options.items[i]);
    }
    strings_add(&words, "--parsable");
    strings_add(&words, "--wait");
    strings_adopt(&words, text_format("--job-name=%s", submission->name));
    strings_adopt(&words, text_format("--array=0-%zu%s", submission->shards - 1,
                                      shares_an_address(submission->jobs) ? "%1" : ""));
    strings_adopt(&words, output_option(submission->folder));
    strings_adopt(&words, text_format("%s%s", *script_path == '-' ? "./" : "", script_path));
    for (size_t i = 0; i < task->count; i++) {
        strings_add(&words, task->items[i]);
    }
    struct listener listener = {
        .on_line = on_sbatch_line, .on_wait = on_wait, .context = submission};
    bool ok = process_run(&(struct launch){.words = &words}, &listener, error);
    strings_free(&words);
    return ok;
}

static void cancel(struct submission *submission) {
    struct strings words = {0};
    strings_add(&words, "scancel");
    strings_adopt(&words, text_format("--name=%s", submission->name));
    struct listener listener = {.on_line = on_sbatch_line,
                                .context = submission,
                                .timeout_s = SCANCEL_TIMEOUT_S,
                                .is_cleanup = true};
    struct error error = {0};
    if (!process_run(&(struct launch){.words = &words}, &listener, &error)) {
        attempt_note(submission->attempt, "%s; the job may still run, so try scancel %s",
                     error.message, words.items[1]);
    }
    strings_free(&words);
}

/* Shows the end of the log of the first shard that left work undone. */
static bool blame_shard(const struct submission *submission, struct error *error) {
    const struct jobs *jobs = submission->jobs;
    size_t first = 0;
    while (first < jobs->count && jobs->items[first].state != JOB_PENDING) {
        first++;
    }
    if (first == jobs->count) {
        return FAIL(error, "a shard of job %s failed; the logs are in %s", submission->id,
                    submission->folder);
    }
    char *log = text_format("%s/%s_%zu.log", submission->folder, submission->id,
                            jobs->items[first].ticket % submission->shards);
    process_show_log(log, submission->attempt);
    error_set(error, 0, "job %s left %zu of %zu runs unfinished; see %s", submission->id,
              jobs_count(jobs->items, jobs->count, JOB_PENDING), jobs->count, log);
    free(log);
    return false;
}

bool slurm_run(const struct sweep_plan *plan, struct jobs *jobs, const struct strings *words,
               struct attempt *attempt, struct error *error) {
    if (!process_exists("sbatch", NULL)) {
        return FAIL(error, "can't find sbatch; --slurm works on a cluster's login node");
    }
    struct submission submission = {
        .jobs = jobs,
        .attempt = attempt,
        .shards = (size_t)fmin(plan->slurm_shards, (double)jobs->items[jobs->count - 1].ticket + 1),
        .name = text_format("benchdb-%012llx", (unsigned long long)(random_fresh_seed() >> 16)),
        .folder = path_join(plan->out, "slurm"),
    };
    char *script_path = text_format("%s/.%s.sh", submission.folder, submission.name);
    char *content = text_format(script, submission.shards);
    struct error failure = {0};
    bool ok = files_make_folders(submission.folder, &failure) &&
              output_write(script_path, content, strlen(content), &failure) &&
              submit(&submission, plan, script_path, words, &failure);
    (void)unlink(script_path); /* Slurm has its own copy */
    if (!ok && (interrupt_count() || submission.id)) {
        cancel(&submission); /* sbatch may have given up waiting while tasks still run */
    }
    struct error stale = {0}; /* such a result stays unfinished, which is reported below */
    jobs_mark_finished(jobs, &stale);
    if (submission.id && !interrupt_count() &&
        (!ok || jobs_count(jobs->items, jobs->count, JOB_PENDING))) {
        ok = blame_shard(&submission, error);
    }
    free(content);
    free(script_path);
    free(submission.name);
    free(submission.folder);
    free(submission.id);
    return ok || FAIL(error, "%s", failure.message);
}
