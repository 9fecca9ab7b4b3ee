/* The questions that a `collect` can end with. The commands `report` and `compare` answer them, so
 * that asking again later gives the same. */
#include "cli/commands/collect.h"

#include "base/mem.h"
#include "cli/say.h"
#include "collect/sweep/search.h"
#include "collect/sweep/stable.h"
#include "store/query/query.h"

#include <math.h>
#include <unistd.h>

static const struct {
    const char *key; /* of the workload */
    const char *column;
    size_t offset;
} limits[] = {
    {"slo_ttft_ms", "ttft_ms", offsetof(struct slo, ttft_ms)},
    {"slo_tpot_ms", "tpot_ms", offsetof(struct slo, tpot_ms)},
    {"slo_e2e_ms", "e2e_ms", offsetof(struct slo, e2e_ms)},
    {NULL, "attainment", offsetof(struct slo, attainment)},
};

static bool read_slo(const char *warehouse, struct rows *rows, struct error *error) {
    struct store *store = store_open(warehouse, STORE_INSPECT, error);
    struct cursor *cursor = store ? store_open_sql(store, "SELECT * FROM main.slo", error) : NULL;
    if (cursor) {
        cursor_fetch(cursor, rows, 1);
        cursor_close(cursor);
    }
    bool ok = cursor && store_ok(store, error);
    store_close(store);
    return ok;
}

bool collect_adopt_slo(const struct args *args, struct sweep_plan *plan, struct error *error) {
    const char *warehouse = args_warehouse(args);
    bool ok = true;
    for (size_t i = 0; ok && i < plan->sweeps.count; i++) {
        struct workload *workload = &plan->sweeps.items[i].workload;
        struct rows slo = {0};
        ok = !workload->search || access(warehouse, F_OK) != 0 || read_slo(warehouse, &slo, error);
        for (size_t j = 0; slo.cells.count && j < COUNT(limits); j++) {
            double limit = rows_number(&slo, 0, limits[j].column);
            if (!workload_has(workload, limits[j].key)) {
                memcpy((char *)&workload->slo + limits[j].offset, &limit, sizeof limit);
            }
        }
        rows_free(&slo);
        if (workload->search && !api_streams(workload_api(workload))) {
            workload->slo.ttft_ms = workload->slo.tpot_ms = NAN;
            ok =
                ok &&
                (!isnan(workload->slo.e2e_ms) ||
                 FAIL(error,
                      "a search on %s needs a limit on the whole request, such as --slo-e2e-ms 200",
                      workload->endpoint));
        }
    }
    return ok;
}

/* The label that the job's runs have: --set overrules their folder. */
static const char *label_of(const struct args *args, const char *key, const char *folder) {
    const char *setting;
    for (size_t i = 0; (setting = args_nth(args, "set", i)); i++) {
        if (text_starts_with(setting, key) && setting[strlen(key)] == '=') {
            folder = setting + strlen(key) + 1;
        }
    }
    return folder;
}

/* Runs a command of benchdb on the job's sweep. Frees the words. */
static enum exit_status ask(const struct args *args, const struct jobs *jobs, const struct job *job,
                            struct strings *words) {
    strings_adopt(words,
                  text_format("--profile=%s", label_of(args, "profile", jobs->plan->profile)));
    strings_adopt(words, text_format("--sweep=%s", label_of(args, "sweep", job->sweep->name)));
    if (args_has(args, "db")) {
        strings_adopt(words, text_format("--db=%s", args_warehouse(args)));
    }
    struct text line = {0};
    for (size_t i = 0; i < words->count; i++) {
        text_join(&line, " ", words->items[i]);
    }
    say("\n%s", line.data);
    text_free(&line);
    struct args question;
    struct error error = {0};
    enum exit_status status = args_parse(&question, (int)words->count, words->items, &error)
                                  ? question.command->run(&question)
                                  : say_failure(&error);
    args_free(&question);
    strings_free(words);
    return status;
}

static enum exit_status ask_capacity(const struct args *args, const struct jobs *jobs,
                                     const struct job *job) {
    const struct workload *workload = &job->sweep->workload;
    struct strings words = strings_split("benchdb report capacity", ' ');
    for (size_t i = 0; i < COUNT(limits); i++) {
        if (workload_has(workload, limits[i].key)) {
            double limit;
            memcpy(&limit, (const char *)&workload->slo + limits[i].offset, sizeof limit);
            char *flag = workload_spell(limits[i].key, true);
            strings_adopt(&words, text_format("%s=%.15g", flag, limit));
            free(flag);
        }
    }
    return ask(args, jobs, job, &words);
}

static enum exit_status ask_comparison(const struct args *args, const struct jobs *jobs,
                                       const struct job *job) {
    struct strings words = strings_split("benchdb compare", ' ');
    strings_adopt(&words, text_format("config=%s", job->config->name));
    strings_adopt(&words, text_format("config=%s", job->sweep->rival));
    return ask(args, jobs, job, &words);
}

static void tell_unstable(const struct jobs *jobs) {
    for (size_t first = 0, count; first < jobs->count; first += count) {
        count = jobs_in_point(jobs, first);
        const struct job *point = &jobs->items[first];
        double percent = point->sweep->workload.stable;
        if (percent > 0 && !stable_is_reached(point, count)) {
            say("benchdb: %s/%s at %s is not stable within %g%% after %zu repeats",
                point->sweep->name, point->config->name, point->x_text, percent,
                jobs_count(point, count, JOB_FINISHED));
        }
    }
}

enum exit_status collect_conclude(const struct args *args, const struct jobs *jobs) {
    tell_unstable(jobs);
    bool imported = !args_has(args, "no-import");
    enum exit_status status = EXIT_DONE;
    for (size_t first = 0, count; !status && first < jobs->count; first += count) {
        count = jobs_in_group(jobs, first);
        const struct job *job = &jobs->items[first];
        bool ends_sweep = first + count == jobs->count || job[count].sweep != job->sweep;
        if (job->sweep->workload.search) {
            char *conclusion = search_conclusion(jobs, first);
            say("%s", conclusion);
            free(conclusion);
            status = imported && ends_sweep ? ask_capacity(args, jobs, job) : EXIT_DONE;
        } else if (job->sweep->rival && !job->config->rival_in && imported) {
            status = ask_comparison(args, jobs, job);
        }
    }
    return status;
}
