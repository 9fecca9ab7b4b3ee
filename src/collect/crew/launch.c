#include "collect/crew/launch.h"

#include "base/mem.h"
#include "collect/clock.h"
#include "collect/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { SINFO_TIMEOUT_S = 60 };

static void add_count(void *sum, const char *line) {
    *(size_t *)sum += strtoul(line, NULL, 10);
}

/* A job for more nodes than there are would wait for ever. */
static size_t count_nodes(size_t wanted) {
    size_t nodes = 0;
    const char *allocated = getenv("SLURM_JOB_NUM_NODES");
    if (allocated) {
        add_count(&nodes, allocated);
    } else {
        struct strings words = strings_split("sinfo --noheader --format=%D", ' ');
        struct listener listener = {
            .on_line = add_count, .context = &nodes, .timeout_s = SINFO_TIMEOUT_S};
        process_run(&(struct launch){.words = &words}, &listener, &(struct error){0});
        strings_free(&words);
    }
    return nodes && nodes < wanted ? nodes : wanted;
}

static void add_srun(struct strings *words, size_t clients, const struct strings *options) {
    strings_add(words, "srun");
    strings_adopt(words, text_format("--nodes=%zu", count_nodes(clients)));
    strings_add(words, "--job-name=benchdb-clients");
    for (size_t i = 0; i < options->count; i++) {
        strings_add(words, options->items[i]);
    }
    strings_adopt(words, text_format("--ntasks=%zu", clients));
    strings_add(words, "--input=all");
    strings_add(words, "--kill-on-bad-exit=1");
}

/* Adds to the words, and frees them. */
static bool start_child(struct launched *launched, struct strings *words, const char *self,
                        const char *number, int output, struct error *error) {
    const char *const own[] = {self, "collect", "http", "--as-client", number};
    for (size_t i = 0; i < COUNT(own); i++) {
        strings_add(words, own[i]);
    }
    int ends[2];
    bool ok =
        pipe2(ends, O_CLOEXEC) == 0 || FAIL(error, "can't start a client: %s", strerror(errno));
    if (ok) {
        struct child *child = &launched->children[launched->count++];
        child->input = ends[1];
        ok = process_start(&child->process, &(struct launch){.words = words, .input = ends[0]},
                           output, error);
        close(ends[0]);
    }
    strings_free(words);
    return ok;
}

bool launch_clients(struct launched *launched, size_t clients, const struct strings *slurm_options,
                    struct error *error) {
    if (slurm_options && !process_exists("srun", NULL)) {
        return FAIL(error, "can't find srun; --slurm works on a cluster's login node");
    }
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return FAIL(error, "can't start the clients: %s", strerror(errno));
    }
    *launched =
        (struct launched){.children = mem_zeroed(clients, sizeof(struct child)), .output = ends[0]};
    char *self = process_own_path(error);
    bool ok = self != NULL;
    for (size_t i = 0; ok && i < (slurm_options ? 1 : clients); i++) {
        struct strings words = {0};
        if (slurm_options) {
            add_srun(&words, clients, slurm_options);
        }
        char *number = text_format("%zu", i);
        ok = start_child(launched, &words, self, slurm_options ? "slurm" : number, ends[1], error);
        free(number);
    }
    close(ends[1]);
    free(self);
    return ok;
}

void launch_close(struct launched *launched, double patience_s) {
    for (size_t i = 0; i < launched->count; i++) {
        close(launched->children[i].input);
    }
    double deadline = clock_now() + patience_s;
    for (size_t i = 0; i < launched->count; i++) {
        struct process *process = &launched->children[i].process;
        while (process->id && !process_has_ended(process) && clock_now() < deadline &&
               interrupt_count() < 2) {
            char unwanted[1 << 16]; /* a client can't leave while its last words are stuck */
            if (poll(&(struct pollfd){launched->output, POLLIN, 0}, 1, 5) > 0 &&
                read(launched->output, unwanted, sizeof unwanted) <= 0) {
                clock_sleep(0.005);
            }
        }
        process_stop(process);
    }
    if (launched->output) {
        close(launched->output);
    }
    free(launched->children);
    *launched = (struct launched){0};
}
