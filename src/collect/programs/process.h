/* Other programs, started without a shell. Each leads a process group of its own, so that stopping
 * it stops its workers too, and the whole group is stopped if benchdb is killed. */
#ifndef BENCHDB_COLLECT_PROGRAMS_PROCESS_H
#define BENCHDB_COLLECT_PROGRAMS_PROCESS_H

#include "collect/attempt.h"

#include <sys/types.h>

struct launch {
    const struct strings *words; /* the program, then its arguments */
    const struct strings *env;   /* NAME=VALUE, over benchdb's own; may be NULL */
    const char *folder;          /* to start in; may be NULL */
    int input;                   /* the descriptor for its standard input; 0 for none */
};

struct process {
    pid_t id; /* 0 if none was started, and once it is stopped */
    bool ended;
    int status;   /* as waitpid() gives it */
    pid_t keeper; /* stops the group once `lifeline` closes; 0 if there is none */
    int lifeline;
};

/* The variable's value in `env` (which may be NULL), else in benchdb's environment, else NULL. */
const char *process_getenv(const struct strings *env, const char *name);

bool process_exists(const char *program, const struct strings *env);

/* benchdb's own absolute path, which the caller frees; NULL on failure. */
char *process_own_path(struct error *error);

/* Standard output and error both go to the descriptor `output`. */
bool process_start(struct process *process, const struct launch *launch, int output,
                   struct error *error);
bool process_has_ended(struct process *process);

/* Sets the error to how the process ended: "NAME exited with status 3". Returns false. */
bool process_blame(const struct process *process, const char *name, struct error *error);

/* SIGTERM to the group, then SIGKILL to whatever is left after a while or at a further Ctrl-C. */
void process_stop(struct process *process);

/* Where the output of a program that is waited for goes. */
struct listener {
    void (*on_line)(void *context, const char *line);
    void (*on_wait)(void *context); /* several times a second; may be NULL */
    void *context;
    double timeout_s; /* 0 for none */
    bool is_cleanup;  /* runs to its end even after an interrupt */
};

/* Runs a program to its end. False unless it exits with 0. */
bool process_run(const struct launch *launch, const struct listener *listener, struct error *error);

/* The same, passing each line on to the user as it comes. */
bool process_run_aloud(const struct launch *launch, struct attempt *attempt, struct error *error);

/* The same, showing only the last lines, and only if it fails. */
bool process_run_quietly(const struct launch *launch, const struct attempt *attempt,
                         struct error *error);

/* Shows the last lines of a log file, if it can be read. */
void process_show_log(const char *path, const struct attempt *attempt);

#endif
