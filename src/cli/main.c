/* Parses the command line and runs the command that it names. */
#include "base/files.h"
#include "base/mem.h"
#include "cli/help/help.h"
#include "cli/say.h"
#include "store/store.h"

#include <signal.h>
#include <unistd.h>

#ifdef BENCHDB_MIMALLOC
#include <mimalloc.h>
#endif

static void out_of_memory(void) {
    static const char message[] = "benchdb: out of memory\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_FAILED);
}

static void tell_waiting(const char *warehouse) {
    say("benchdb: waiting for another program to finish with %s", warehouse);
}

#ifdef BENCHDB_MIMALLOC
/* They spare many runs or rows most of their page faults. But they are never given back, so one
 * large record would take a quarter more memory with them. */
static void use_large_pages(void) {
    mi_option_enable(mi_option_large_os_pages);
}
#endif

static void set_up_process(const char *first_word) {
    store_on_waiting = tell_waiting;
    mem_init(out_of_memory);
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a write error like any other */
#ifdef BENCHDB_MIMALLOC
    mem_on_many = use_large_pages;
    /* An import waits to see its files. The others can't, since the first allocation counts. */
    if (!text_equal(first_word, "import")) {
        use_large_pages();
    }
#else
    (void)first_word;
#endif
}

static enum exit_status explain(const struct args *args) {
    struct text out = {0};
    if (args_has(args, "version")) {
        text_add(&out, "benchdb " BENCHDB_VERSION "\n");
    } else if (args->command) {
        help_command(&out, args->command);
    } else {
        help_overview(&out, args->family);
    }
    struct error error = {0};
    enum exit_status status = EXIT_DONE;
    if (!args_has(args, "help") && !args_has(args, "version")) {
        fputs(out.data, stderr);
        status = EXIT_USAGE;
    } else if (!output_write(NULL, out.data, out.length, &error)) {
        status = say_failure(&error);
    }
    text_free(&out);
    return status;
}

int main(int argc, char **argv) {
    set_up_process(argv[1]);
    struct args args;
    struct error error = {0};
    enum exit_status status;
    if (!args_parse(&args, argc, argv, &error)) {
        status = say_misuse(&args, &error);
    } else if (!args.command || args_has(&args, "help") || args_has(&args, "version")) {
        status = explain(&args);
    } else {
        status = args.command->run(&args);
    }
    args_free(&args);
    return (int)status;
}
