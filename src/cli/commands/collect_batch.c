/* `benchdb collect batch`. */
#include "cli/commands/collect.h"

#include "base/mem.h"
#include "cli/say.h"
#include "collect/programs/batch.h"

/* The program reads numbers with atoi(), and drops or changes a bad one without a word. So they are
 * checked here, and passed on as plain digits. Leaves `digits` empty if the flag wasn't given. */
static bool read_numbers(const struct args *args, const char *flag, const struct range *range,
                         bool is_list, struct text *digits, struct error *error) {
    const char *value = args_text(args, flag + 2, NULL);
    struct number_list numbers = {0};
    bool ok = !value || (is_list ? number_list_parse(&numbers, range, flag, value, error)
                                 : range_parse(range, flag, value, LIST_PUSH(&numbers), error));
    for (size_t i = 0; ok && i < numbers.count; i++) {
        text_addf(digits, "%s%.0f", i ? "," : "", numbers.items[i]);
    }
    free(numbers.items);
    return ok;
}

static enum exit_status run(const struct args *args) {
    static const struct range positive = {1, 1000000, true};
    struct error error = {0};
    struct text sizes = {0};
    struct text iters = {0};
    struct text threads = {0};
    const char *out = collect_read_out(args, &error);
    bool ok = out && collect_check_settings(args, &error) &&
              (args_has(args, "model") || FAIL(&error, "collect batch needs -m MODEL.gguf")) &&
              read_numbers(args, "--batch-sizes", &positive, true, &sizes, &error) &&
              read_numbers(args, "--iters", &positive, false, &iters, &error) &&
              read_numbers(args, "--threads", &range_of_counts, false, &threads, &error);
    enum exit_status status;
    if (ok) {
        struct batch_sweep sweep = {.program = args_text(args, "program", "transcribe-batch-bench"),
                                    .model = args_text(args, "model", NULL),
                                    .clip = args->operands.items[0],
                                    .out = out,
                                    .backend = args_text(args, "backend", NULL),
                                    .batch_sizes = sizes.data,
                                    .iters = iters.data,
                                    .threads = threads.data};
        struct attempt attempt = collect_begin(args);
        batch_run(&sweep, &attempt, &error);
        status = collect_end(args, &attempt, args_text(args, "profile", NULL), &error);
    } else {
        status = say_misuse(args, &error);
    }
    text_free(&sizes);
    text_free(&iters);
    text_free(&threads);
    return status;
}

static const struct option options[] = {
    {"model", "FILE", "the GGUF model; its name becomes the runs' model", 'm'},
    {"backend", "auto|cpu|cpu_accel|metal|vulkan|cuda|rocm", "where to run (default: auto)", 0},
    {"batch-sizes", "LIST", "copies of the clip in a batch (default: 1,2,4,8,16,32)", 0},
    {"iters", "N", "timed runs of each size (default: 3)", 0},
    {"threads", "N", "threads (default: the program's choice)", 0},
    {"program", "FILE", "the benchmark program (default: transcribe-batch-bench)", 0},
    {"profile", "NAME", "the machine's label", 0},
    {"out", "DIR", "the folder for the report (default: results)", 0},
    {0},
};

const struct command collect_batch_command = {
    .name = "collect batch",
    .operands = "CLIP.wav",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Sweep batch sizes with transcribe.cpp's batch benchmark.",
    .details = "Runs transcribe-batch-bench, adds the model's name to its report, and imports it.",
    .example = "benchdb collect batch -m parakeet.gguf clip.wav --batch-sizes 1,4,16",
    .options = {options, collect_options},
    .run = run,
};
