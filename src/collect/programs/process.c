#include "collect/programs/process.h"

#include "base/files.h"
#include "base/mem.h"
#include "base/redact.h"
#include "collect/clock.h"
#include "collect/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_S = 20, KILL_WAIT_S = 10, TAIL_LINES = 15, MOST_LINE_BYTES = 2000, SPARE_FILES = 256 };

const char *process_getenv(const struct strings *env, const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; env && i < env->count; i++) {
        if (strncmp(env->items[i], name, length) == 0 && env->items[i][length] == '=') {
            return env->items[i] + length + 1;
        }
    }
    return getenv(name);
}

static char *absolute_if_runnable(const char *path) {
    struct stat status;
    bool runnable = stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
    return runnable ? path_absolute(path) : NULL;
}

/* The program's absolute path, which the caller frees; or NULL. */
static char *process_find(const char *program, const struct strings *env) {
    if (strchr(program, '/')) {
        return absolute_if_runnable(program);
    }
    const char *search = process_getenv(env, "PATH");
    struct strings folders = strings_split(search ? search : "/usr/bin:/bin", ':');
    char *found = NULL;
    for (size_t i = 0; i < folders.count && !found; i++) {
        char *path = path_join(folders.items[i], program);
        found = absolute_if_runnable(path);
        free(path);
    }
    strings_free(&folders);
    return found;
}

bool process_exists(const char *program, const struct strings *env) {
    char *path = process_find(program, env);
    bool found = path != NULL;
    free(path);
    return found;
}

char *process_own_path(struct error *error) {
    char *path = realpath("/proc/self/exe", NULL);
    if (!path) {
        error_set(error, 0, "can't find benchdb's own program: %s", strerror(errno));
    }
    return path;
}

/* Doesn't return. Writes errno to `report` if the program can't be started. */
static void become(const char *path, const struct launch *launch, int output, int report,
                   pid_t parent) {
    static const int reset[] = {SIGINT, SIGTERM, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < COUNT(reset); i++) {
        signal(reset[i], SIG_DFL);
    }
    char **argv = mem_zeroed(launch->words->count + 1, sizeof *argv);
    memcpy(argv, launch->words->items, launch->words->count * sizeof *argv);
    int input = launch->input ? launch->input : open("/dev/null", O_RDONLY | O_CLOEXEC);
    bool ok = setsid() >= 0 && prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == parent &&
              dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
              dup2(output, STDERR_FILENO) >= 0 && (!launch->folder || chdir(launch->folder) == 0);
    for (size_t i = 0; ok && launch->env && i < launch->env->count; i++) {
        ok = putenv(launch->env->items[i]) == 0;
    }
    if (ok) {
        execv(path, argv);
    }
    int cause = errno;
    (void)!write(report, &cause, sizeof cause);
    _exit(127);
}

/* Doesn't return. `lifeline` ends when benchdb does, however that comes about. */
static void keep_watch(pid_t group, int lifeline, int last_file) {
    (void)setsid();
    (void)prctl(PR_SET_NAME, "keeper");
    if (dup2(lifeline, STDIN_FILENO) < 0) {
        _exit(1);
    }
    for (int file = STDIN_FILENO + 1; file <= last_file; file++) {
        close(file);
    }
    char nothing;
    while (read(STDIN_FILENO, &nothing, 1) < 0 && errno == EINTR) {
    }
    (void)kill(-group, SIGTERM);
    double deadline = clock_now() + GRACE_S;
    while (kill(-group, clock_now() < deadline ? 0 : SIGKILL) == 0 && clock_now() < deadline + 1) {
        clock_sleep(0.05);
    }
    _exit(0);
}

/* The kernel tells only the leader of benchdb's death, and a wrapper script doesn't pass that on.
 * Returns errno, or 0. */
static int start_keeper(struct process *process) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return errno;
    }
    pid_t id = fork();
    if (id == 0) {
        keep_watch(process->id, ends[0], ends[1] + SPARE_FILES);
    }
    int cause = id < 0 ? errno : 0;
    close(ends[0]);
    if (cause) {
        close(ends[1]);
    } else {
        process->keeper = id;
        process->lifeline = ends[1];
    }
    return cause;
}

bool process_start(struct process *process, const struct launch *launch, int output,
                   struct error *error) {
    *process = (struct process){0};
    const char *program = launch->words->items[0];
    char *path = process_find(program, launch->env);
    if (!path) {
        return FAIL(error, "can't find the program %s", program);
    }
    /* Workers that outlive their parent become our children, so process_stop() can wait for them.
     */
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1);
    int report[2];
    int cause = pipe2(report, O_CLOEXEC) == 0 ? 0 : errno;
    if (!cause) {
        pid_t parent = getpid();
        pid_t id = fork();
        if (id == 0) {
            become(path, launch, output, report[1], parent);
        }
        cause = id < 0 ? errno : 0;
        close(report[1]);
        if (id > 0) {
            process->id = id;
            cause = start_keeper(process);
            cause = read(report[0], &cause, sizeof cause) < 0 ? errno : cause;
        }
        close(report[0]);
    }
    free(path);
    if (cause) {
        process_stop(process);
    }
    return !cause || FAIL(error, "can't start %s: %s", program, strerror(cause));
}

bool process_has_ended(struct process *process) {
    if (process->id && !process->ended) {
        process->ended = waitpid(process->id, &process->status, WNOHANG) != 0;
    }
    return process->ended;
}

bool process_blame(const struct process *process, const char *name, struct error *error) {
    if (WIFSIGNALED(process->status)) {
        return FAIL(error, "%s was ended by signal %d (%s)", name, WTERMSIG(process->status),
                    strsignal(WTERMSIG(process->status)));
    }
    return FAIL(error, "%s exited with status %d", name, WEXITSTATUS(process->status));
}

static bool group_is_gone(struct process *process) {
    if (!process_has_ended(process)) {
        return false;
    }
    pid_t reaped;
    do {
        reaped = waitpid(-process->id, NULL, WNOHANG);
    } while (reaped > 0);
    return reaped < 0;
}

static void signal_group(struct process *process, int number, double patience_s) {
    if (group_is_gone(process)) {
        return;
    }
    (void)kill(-process->id, number);
    double deadline = clock_now() + patience_s;
    while (!group_is_gone(process) && clock_now() < deadline &&
           (number == SIGKILL || interrupt_count() < 2)) {
        clock_sleep(0.005);
    }
}

void process_stop(struct process *process) {
    if (process->id) {
        signal_group(process, SIGTERM, GRACE_S);
        signal_group(process, SIGKILL, KILL_WAIT_S);
        process->id = 0;
    }
    if (process->keeper) {
        (void)kill(process->keeper, SIGKILL);
        (void)waitpid(process->keeper, NULL, 0);
        close(process->lifeline);
        process->keeper = 0;
    }
}

static void end_line(struct text *line, const struct listener *listener) {
    if (line->length) {
        listener->on_line(listener->context, line->data);
        text_truncate(line, 0);
    }
}

/* Returns what read() did. */
static ssize_t read_lines(int input, struct text *line, const struct listener *listener) {
    char bytes[1 << 16];
    ssize_t length = read(input, bytes, sizeof bytes);
    for (ssize_t i = 0; i < length; i++) {
        if (bytes[i] == '\n' || bytes[i] == '\r') {
            end_line(line, listener);
        } else if (line->length < MOST_LINE_BYTES) {
            text_add_char(line, bytes[i]);
        }
    }
    return length;
}

bool process_run(const struct launch *launch, const struct listener *listener,
                 struct error *error) {
    const char *name = path_name(launch->words->items[0]);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return FAIL(error, "can't start %s: %s", name, strerror(errno));
    }
    struct process process;
    bool ok = process_start(&process, launch, ends[1], error);
    close(ends[1]);

    struct text line = {0};
    struct pollfd input = {.fd = ends[0], .events = POLLIN};
    double deadline = clock_now() + listener->timeout_s;
    while (ok && !process_has_ended(&process)) {
        if (poll(&input, 1, 100) > 0 && read_lines(input.fd, &line, listener) <= 0) {
            clock_sleep(0.005); /* it closed its output, and is probably about to exit */
        }
        if (listener->on_wait) {
            listener->on_wait(listener->context);
        }
        ok = (listener->is_cleanup || interrupt_check(error)) &&
             (listener->timeout_s == 0 || clock_now() < deadline ||
              FAIL(error, "%s didn't end within %g s", name, listener->timeout_s));
    }
    process_stop(&process);
    if (poll(&input, 1, 0) > 0) {
        read_lines(input.fd, &line, listener); /* one read empties a pipe */
    }
    end_line(&line, listener);
    text_free(&line);
    close(ends[0]);
    return ok && (process.status == 0 || process_blame(&process, name, error));
}

static void pass_on(void *attempt, const char *line) {
    ((const struct attempt *)attempt)->on_output(line);
}

bool process_run_aloud(const struct launch *launch, struct attempt *attempt, struct error *error) {
    return process_run(launch, &(struct listener){.on_line = pass_on, .context = attempt}, error);
}

struct tail {
    char *lines[TAIL_LINES];
    size_t seen;
};

static void keep_last(void *context, const char *line) {
    struct tail *tail = context;
    char **place = &tail->lines[tail->seen++ % TAIL_LINES];
    free(*place);
    *place = mem_strdup(line);
}

/* Shows the lines unless `attempt` is NULL, and frees them. */
static void flush_tail(struct tail *tail, const struct attempt *attempt) {
    for (size_t i = 0; i < TAIL_LINES; i++) {
        char *line = tail->lines[(tail->seen + i) % TAIL_LINES];
        if (line && attempt) {
            char *safe = redact_secrets(line);
            attempt->on_output(safe);
            free(safe);
        }
        free(line);
    }
}

bool process_run_quietly(const struct launch *launch, const struct attempt *attempt,
                         struct error *error) {
    struct tail tail = {0};
    bool ok =
        process_run(launch, &(struct listener){.on_line = keep_last, .context = &tail}, error);
    flush_tail(&tail, ok || interrupt_count() ? NULL : attempt);
    return ok;
}

void process_show_log(const char *path, const struct attempt *attempt) {
    int log = open(path, O_RDONLY | O_CLOEXEC);
    if (log < 0) {
        return;
    }
    (void)lseek(log, -(off_t)TAIL_LINES * MOST_LINE_BYTES, SEEK_END); /* a short log stays at 0 */
    struct tail tail = {0};
    struct text line = {0};
    struct listener listener = {.on_line = keep_last, .context = &tail};
    read_lines(log, &line, &listener);
    end_line(&line, &listener);
    flush_tail(&tail, attempt);
    text_free(&line);
    close(log);
}
