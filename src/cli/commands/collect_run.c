/* `benchdb collect run`. */
#include "cli/commands/collect.h"

#include "base/files.h"
#include "base/mem.h"
#include "cli/say.h"
#include "collect/programs/process.h"
#include "collect/sweep/slurm.h"
#include "collect/sweep/sweep.h"

#include <errno.h>
#include <string.h>

static bool describe(const struct jobs *jobs, struct attempt *attempt, struct error *error) {
    struct error missing = {0};
    if (!jobs_check_programs(jobs, &missing)) { /* the plan may be for another machine */
        attempt_note(attempt, "%s", missing.message);
    }
    struct text out = {0};
    sweep_describe(&out, jobs);
    bool ok = output_write(NULL, text_string(&out), out.length, error);
    text_free(&out);
    return ok;
}

static bool submit(const struct args *args, const struct sweep_plan *plan, struct jobs *jobs,
                   struct attempt *attempt, struct error *error) {
    static const char *const passed_on[] = {"--force", "--no-gpu-log"};
    struct strings words = {0};
    char *self = process_own_path(error);
    char *path = self ? path_absolute(plan->path) : NULL;
    bool ok = path || FAIL(error, "can't find the paths to give to Slurm: %s", strerror(errno));
    if (ok) {
        const char *const always[] = {self, "collect", "run", path, "--no-import"};
        for (size_t i = 0; i < COUNT(always); i++) {
            strings_add(&words, always[i]);
        }
        for (size_t i = 0; i < COUNT(passed_on); i++) {
            if (args_has(args, passed_on[i] + 2)) {
                strings_add(&words, passed_on[i]);
            }
        }
        if (args_has(args, "db")) { /* a search takes its SLO from there */
            strings_adopt(&words, text_format("--db=%s", args_warehouse(args)));
        }
        ok = slurm_run(plan, jobs, &words, attempt, error);
    }
    strings_free(&words);
    free(path);
    free(self);
    return ok;
}

static void carry_out(const struct args *args, const struct sweep_plan *plan, struct jobs *jobs,
                      struct shard shard, struct attempt *attempt, struct error *error) {
    size_t pending = jobs_count(jobs->items, jobs->count, JOB_PENDING);
    size_t finished = jobs_count(jobs->items, jobs->count, JOB_FINISHED);
    if (!jobs->count) {
        attempt_note(attempt, "this shard has no runs");
    } else if (finished) {
        attempt_note(attempt, "%zu of %zu run%s already finished; --force measures all again",
                     finished, finished + pending, say_plural(finished + pending));
    }
    if (pending && args_has(args, "slurm") && !plan->places_clients) {
        submit(args, plan, jobs, attempt, error);
    } else {
        sweep_run(jobs, shard, attempt, error);
    }
    jobs_add_finished(jobs, &attempt->finished);
}

enum exit_status collect_plan(const struct args *args, struct sweep_plan *plan,
                              struct shard shard) {
    struct error error = {0};
    struct attempt attempt = collect_begin(args);
    struct jobs jobs = jobs_list(plan, shard);
    bool ok = (!args_has(args, "slurm") || sweep_plan_use_slurm(plan, &error)) &&
              collect_adopt_slo(args, plan, &error) &&
              sweep_plan_load_datasets(plan, &attempt, &error) &&
              (args_has(args, "force") || jobs_mark_finished(&jobs, &error));
    bool is_dry = args_has(args, "dry-run");
    if (ok && is_dry) {
        describe(&jobs, &attempt, &error);
    } else if (ok) {
        carry_out(args, plan, &jobs, shard, &attempt, &error);
    }
    enum exit_status status = collect_end(args, &attempt, NULL, &error);
    status = status || is_dry ? status : collect_conclude(args, &jobs);
    jobs_free(&jobs);
    return status;
}

static bool read_shard(const struct args *args, struct shard *shard, struct error *error) {
    if (args_has(args, "shard") && args_has(args, "slurm")) {
        return FAIL(error, "--slurm runs every shard, so it takes no --shard");
    }
    const char *value = args_text(args, "shard", "0/1");
    struct strings parts = strings_split(value, '/');
    struct error vague = {0};
    double index = 0;
    double count = 0;
    bool ok = parts.count == 2 &&
              range_parse(&range_of_counts, "", parts.items[0], &index, &vague) &&
              range_parse(&range_of_counts, "", parts.items[1], &count, &vague) && index < count;
    strings_free(&parts);
    if (ok) {
        *shard = (struct shard){(size_t)index, (size_t)count};
    }
    return ok || FAIL(error, "--shard takes I/N with I from 0 to N-1, not \"%s\"", value);
}

static enum exit_status run(const struct args *args) {
    struct error error = {0};
    struct shard shard;
    if (!read_shard(args, &shard, &error) || !collect_check_settings(args, &error)) {
        return say_misuse(args, &error);
    }
    struct sweep_plan plan;
    enum exit_status status = sweep_plan_load(&plan, args->operands.items[0], &error)
                                  ? collect_plan(args, &plan, shard)
                                  : say_failure(&error);
    sweep_plan_free(&plan);
    return status;
}

static const struct option options[] = {
    {"dry-run", NULL, "check the plan, and list what it would start and measure", 0},
    {"shard", "I/N", "take every Nth run, from the Ith on; I counts from 0", 0},
    {"slurm", NULL,
     "run the shards as a Slurm job array; or, if a sweep has clients, those on as many nodes", 0},
    {"force", NULL, "measure finished runs again, and replace their files", 0},
    {0},
};

const struct command collect_run_command = {
    .name = "collect run",
    .operands = "PLAN.yaml",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Carry out a plan: start each server, sweep it, and stop it.",
    .details = "A plan is a YAML file of configs (servers) and sweeps (loads, and the client that "
               "applies them). Every sweep runs against every config, once for each seed. A run "
               "whose result file exists is finished, so the same command resumes a stopped plan.",
    .example = "benchdb collect run plan.yaml --dry-run\n"
               "benchdb collect run plan.yaml\n"
               "benchdb collect run plan.yaml --slurm",
    .options = {options, collect_options},
    .run = run,
};
