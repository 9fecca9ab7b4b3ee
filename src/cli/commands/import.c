#include "cli/commands/import.h"

#include "analysis/grouping.h"
#include "base/mem.h"
#include "cli/curves.h"
#include "cli/say.h"
#include "importers/srt/recipe.h"
#include "importers/telemetry/gpu_layout.h"
#include "ingest/ingest.h"

#include <sched.h>
#include <stdint.h>

/* One writer can't keep more readers than this busy. */
enum { MOST_DEFAULT_JOBS = 8, MOST_NAMED = 3, MOST_NOTES = 3 };

struct messages {
    bool verbose;
    struct text unrecognized;
    size_t unrecognized_count;
    struct strings notes; /* the text of each note so far, to hold back a flood of the same one */
    size_t held_back;
};

static void tell_note(struct messages *messages, const char *path, const char *message) {
    size_t same = 0;
    for (size_t i = 0; i < messages->notes.count && same < MOST_NOTES; i++) {
        same += text_equal(messages->notes.items[i], message);
    }
    if (same == MOST_NOTES && !messages->verbose) {
        messages->held_back++;
        return;
    }
    strings_add(&messages->notes, message);
    say("benchdb: %s %s", path, message);
}

static void on_event(void *context, enum ingest_event event, const char *path,
                     const char *message) {
    struct messages *messages = context;
    if (event == INGEST_FILE) {
        say("%s: %s", path, message);
    } else if (event == INGEST_NOTE) {
        tell_note(messages, path, message);
    } else if (event == INGEST_REJECTED) {
        say("benchdb: %s", message);
    } else if (messages->unrecognized_count++ < MOST_NAMED) {
        text_join(&messages->unrecognized, ", ", path);
    }
}

static void tell_totals(const struct ingest_options *options, const struct ingest_counts *counts,
                        const struct messages *messages) {
    if (messages->held_back) {
        say("benchdb: %zu more note%s like these; --verbose shows all", messages->held_back,
            say_plural(messages->held_back));
    }
    if (messages->unrecognized_count && !messages->verbose) {
        size_t more = messages->unrecognized_count > MOST_NAMED
                          ? messages->unrecognized_count - MOST_NAMED
                          : 0;
        say(more ? "benchdb: skipped as no known format: %s and %zu more"
                 : "benchdb: skipped as no known format: %s",
            messages->unrecognized.data, more);
    }
    if (!counts->recognized && !counts->rejected) {
        say("benchdb: found no benchmark results; \"benchdb import --help\" lists the formats");
    }
    struct text line = {0};
    text_addf(&line, "%zu run%s %s", counts->added, say_plural(counts->added),
              options->dry_run ? "would be added" : "added");
    if (counts->gpu_logs) {
        text_addf(&line, " (and %zu GPU log%s)", counts->gpu_logs, say_plural(counts->gpu_logs));
    }
    text_addf(&line, ", %zu already known", counts->known);
    if (counts->joined) {
        text_addf(&line, ", %zu joined to a run from another file", counts->joined);
    }
    if (counts->superseded) {
        text_addf(&line, ", %zu superseded", counts->superseded);
    }
    if (counts->removed) {
        text_addf(&line, ", %zu removed earlier (--force brings them back)", counts->removed);
    }
    say("%s; %zu file%s skipped, %zu rejected", line.data, counts->skipped,
        say_plural(counts->skipped), counts->rejected);
    text_free(&line);
}

static void tell_grouping(const struct ingest_options *options,
                          const struct ingest_counts *counts) {
    const struct census *census = &counts->census;
    curves_tell(census, "", options->dry_run);
    if (census_is_scattered(census)) {
        struct strings sentences = grouping_explain(&census->list, &counts->roots);
        for (size_t i = 0; i < sentences.count; i++) {
            say("  %s", sentences.items[i]);
        }
        strings_free(&sentences);
    }
    say_warnings(options->dry_run ? 0 : census->warnings, census->warned_runs);
}

static enum exit_status run_import(struct ingest_options *options) {
    cpu_set_t cpus;
    size_t available = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 1;
    struct messages messages = {.verbose = options->describe};
    options->jobs = options->jobs                   ? options->jobs
                    : available < MOST_DEFAULT_JOBS ? available
                                                    : MOST_DEFAULT_JOBS;
    options->on_event = on_event;
    options->on_progress = say_progress;
    options->context = &messages;
    struct ingest_counts counts = {0};
    struct error error = {0};
    bool ok = ingest(options, &counts, &error);
    if (ok) {
        tell_totals(options, &counts, &messages);
        tell_grouping(options, &counts);
    } else {
        say_failure(&error);
    }
    text_free(&messages.unrecognized);
    strings_free(&messages.notes);
    strings_free(&counts.roots);
    rows_free(&counts.census.list);
    return ok && counts.recognized && !counts.rejected ? EXIT_DONE : EXIT_FAILED;
}

enum exit_status import_paths(const char *warehouse, const struct strings *paths,
                              const struct strings *settings) {
    struct ingest_options options = {
        .warehouse = warehouse, .paths = paths, .limit = INPUT_DEFAULT_LIMIT};
    struct error error = {0};
    bool ok = true;
    for (size_t i = 0; ok && settings && i < settings->count; i++) {
        ok = evidence_from_setting(&options.evidence, RANK_FLAG, settings->items[i], &error);
    }
    enum exit_status status = ok ? run_import(&options) : say_failure(&error);
    evidence_free(&options.evidence);
    return status;
}

static bool read_flags(const struct args *args, struct ingest_options *options,
                       struct error *error) {
    const char *setting;
    for (size_t i = 0; (setting = args_nth(args, "set", i)); i++) {
        if (!evidence_from_setting(&options->evidence, RANK_FLAG, setting, error)) {
            return false;
        }
    }
    for (size_t i = 0; (setting = args_nth(args, "pattern", i)); i++) {
        if (!path_patterns_add(&options->patterns, setting, 0, error)) {
            return false;
        }
    }
    const char *profile = args_text(args, "profile", NULL);
    long jobs = 0;
    long limit_mib = INPUT_DEFAULT_LIMIT >> 20;
    bool ok = (!profile ||
               evidence_from_user(&options->evidence, RANK_FLAG, "profile", profile, error)) &&
              (!options->gpu_columns || gpu_layout_check_names(options->gpu_columns, error)) &&
              args_integer(args, "jobs", 1, &jobs, error) &&
              args_integer(args, "max-record-mib", 1, &limit_mib, error);
    options->jobs = (size_t)jobs;
    options->limit = (size_t)limit_mib << 20;
    return ok;
}

static bool read_recipe(const char *selector, struct evidence *evidence, struct error *error) {
    cJSON *recipe = srt_recipe_select(selector, error);
    if (recipe) {
        srt_recipe_evidence(recipe, evidence);
    }
    cJSON_Delete(recipe);
    return recipe != NULL;
}

static enum exit_status run(const struct args *args) {
    struct ingest_options options = {
        .warehouse = args_warehouse(args),
        .paths = &args->operands,
        .gpu_columns = args_text(args, "gpu-columns", NULL),
        .force = args_has(args, "force"),
        .relabel = args_has(args, "relabel"),
        .dry_run = args_has(args, "dry-run"),
        .describe = args_has(args, "dry-run") || args_has(args, "verbose"),
    };
    const char *recipe = args_text(args, "recipe", NULL);
    struct error error = {0};
    enum exit_status status = !read_flags(args, &options, &error) ? say_misuse(args, &error)
                              : recipe && !read_recipe(recipe, &options.evidence, &error)
                                  ? say_failure(&error)
                                  : run_import(&options);
    path_patterns_free(&options.patterns);
    evidence_free(&options.evidence);
    return status;
}

static const struct option flags[] = {
    {"profile", "NAME", "give the runs this profile", 0},
    {"set", "KEY=VALUE",
     "set a label, such as gpus=8; any other key goes into variant. May be repeated", 0},
    {"pattern", "PATTERN",
     "take labels from paths below the folder, as in '{model}/tp{tp}_*.json'. May be repeated", 0},
    {"relabel", NULL, "work out the labels of stored runs again; what you have set stays", 0},
    {"recipe", "FILE[:VARIANT]", "take the topology from an srt-slurm recipe", 0},
    {"gpu-columns", "LIST",
     "name the columns of GPU logs that have no header, as for nvidia-smi --query-gpu", 0},
    {"dry-run", NULL, "show what each file would become and the curves, and change nothing", 'n'},
    {"verbose", NULL, "show what each file became", 'v'},
    {"force", NULL, "read unchanged files again, and bring back removed runs", 0},
    {"jobs", "N", "read N files at once (default: one for each core, up to 8)", 'j'},
    {"max-record-mib", "N", "the most that one unpacked record may take (default: 1024)", 0},
    {0},
};

const struct command import_command = {
    .name = "import",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Read result files and folders into the warehouse.",
    .details =
        "Files are recognised by their content: vLLM, SGLang, aiperf, genai-perf, srt-slurm, InferenceX, "
        "transformers, transcribe-batch-bench, llama-bench, guidellm and LLMPerf results, and GPU logs. "
        "Importing again adds only what is new, and never deletes a run.",
    .example = "benchdb import results/\nbenchdb import sweep.jsonl --profile lab --set gpus=8",
    .options = {flags},
    .run = run,
};
