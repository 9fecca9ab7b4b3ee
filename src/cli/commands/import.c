#include "cli/commands/import.h"

#include "base/files.h"
#include "base/mem.h"
#include "base/parallel.h"
#include "cli/commands/import_messages.h"
#include "cli/say.h"
#include "importers/custom/custom.h"
#include "importers/srt/recipe.h"
#include "importers/telemetry/gpu_layout.h"
#include "ingest/ingest.h"

#include <errno.h>
#include <stdint.h>

static enum exit_status run_import(struct ingest_options *options) {
    struct import_messages messages = {.verbose = options->describe};
    parallel_limit(options->jobs);
    options->jobs = parallel_jobs();
    options->on_event = import_messages_take;
    options->on_progress = say_progress;
    options->context = &messages;
    struct ingest_counts counts = {0};
    struct error error = {0};
    bool ok = ingest(options, &counts, &error);
    if (ok) {
        import_messages_end(&messages, options, &counts);
    } else {
        say_failure(&error);
    }
    import_messages_free(&messages);
    census_free(&counts.census);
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
    for (size_t i = 0; (setting = args_nth(args, "exclude", i)); i++) {
        strings_add(&options->excluded, setting);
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

static enum exit_status suggest(const struct strings *paths) {
    struct text yaml = {0};
    struct error error = {0};
    text_add(
        &yaml,
        "# Save this as benchdb.yaml in the folder of the files. Where a comment names a figure that you\n"
        "# want, take out its # and fill in the column and the unit.\nformats:\n");
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        ok = custom_suggest(paths->items[i], path_name(paths->items[i]), &yaml, &error);
    }
    ok = ok && output_write(NULL, yaml.data, yaml.length, &error);
    text_free(&yaml);
    return ok ? EXIT_DONE : say_failure(&error);
}

/* A file is read several times, so standard input goes into a temporary one, which has no name and
 * ends with the process. */
static enum exit_status import_with_pipe(struct ingest_options *options) {
    FILE *copy = tmpfile();
    char bytes[1 << 16];
    bool ok = copy != NULL;
    for (size_t count; ok && (count = fread(bytes, 1, sizeof bytes, stdin));) {
        ok = fwrite(bytes, 1, count, copy) == count;
    }
    struct error error = {0};
    ok = (ok && !ferror(stdin) && fflush(copy) == 0) ||
         FAIL(&error, "standard input: %s", strerror(errno));
    char *path = ok ? text_format("/dev/fd/%d", fileno(copy)) : NULL;
    options->piped = path;
    enum exit_status status = ok ? run_import(options) : say_failure(&error);
    options->piped = NULL;
    free(path);
    if (copy) {
        (void)fclose(copy); /* all that it held has been read */
    }
    return status;
}

static enum exit_status run(const struct args *args) {
    if (args_has(args, "suggest")) {
        return suggest(&args->operands);
    }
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
                              : strings_contain(options.paths, "-") ? import_with_pipe(&options)
                                                                    : run_import(&options);
    path_patterns_free(&options.patterns);
    strings_free(&options.excluded);
    evidence_free(&options.evidence);
    return status;
}

static const struct option flags[] = {
    {"profile", "NAME", "give the runs this profile", 0},
    {"set", "KEY=VALUE",
     "set a label, such as gpus=8; any other key goes into variant. May be repeated", 0},
    {"pattern", "PATTERN",
     "take labels from paths below the folder, as in '{model}/tp{tp}_*.json'. May be repeated", 0},
    {"exclude", "GLOB",
     "leave out what matches below the folder, as in 'attic/**'. May be repeated", 0},
    {"suggest", NULL,
     "print a benchdb.yaml that maps the columns of these files, and change nothing", 0},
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
        "Files are recognised by their content: the results of vLLM, SGLang, aiperf, genai-perf, srt-slurm, "
        "InferenceX, transformers, transcribe-batch-bench, llama.cpp, llama-benchy, guidellm, LLMPerf, "
        "trtllm-bench, gptManagerBenchmark, inference-perf, llm-d, genai-bench, evalscope, Locust, MLPerf, "
        "Ollama, mlx_lm, lmdeploy and ais_bench; what these tools print, in logs, Markdown or notebooks; "
        "your own CSV, JSON or .xlsx; and GPU logs. They may lie inside zip and tar archives. "
        "A PATH of - is standard input. Importing again adds only what is new, and never deletes a run.",
    .example =
        "benchdb import results/\nbenchdb import sweep.jsonl --profile lab --set gpus=8\n"
        "vllm bench serve --model m | benchdb import -\nbenchdb import --suggest results/mine.csv",
    .options = {flags},
    .run = run,
};
