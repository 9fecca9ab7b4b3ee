#include "cli/spool.h"

#include "base/mem.h"
#include "store/query/query.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Past this the query waits after all, so that an endless one can't fill the disk. */
#define MOST_BACKLOG ((off_t)1 << 30)

/* Whether PIPE_BUF bytes can be written without waiting, or will fail at once. */
static bool is_ready(const struct spool *spool) {
    return poll(&(struct pollfd){fileno(spool->output.stream), POLLOUT, 0}, 1, 0) != 0;
}

static bool pass_on(struct spool *spool, const char *bytes, size_t length) {
    return fwrite(bytes, 1, length, spool->output.stream) == length &&
           !fflush(spool->output.stream);
}

static bool send_backlog(struct spool *spool, bool waiting) {
    char block[PIPE_BUF];
    while (spool->sent < spool->stored && (waiting || is_ready(spool))) {
        size_t wanted = spool->stored - spool->sent < PIPE_BUF
                            ? (size_t)(spool->stored - spool->sent)
                            : PIPE_BUF;
        ssize_t length = pread(fileno(spool->backlog), block, wanted, spool->sent);
        if (length <= 0 || !pass_on(spool, block, (size_t)length)) {
            return false;
        }
        spool->sent += length;
    }
    if (spool->sent == spool->stored) {
        spool->sent = spool->stored = 0;
    }
    return true;
}

static bool keep(struct spool *spool, const char *bytes, size_t length) {
    spool->backlog = spool->backlog ? spool->backlog : tmpfile();
    bool kept = spool->backlog && spool->stored < MOST_BACKLOG &&
                pwrite(fileno(spool->backlog), bytes, length, spool->stored) == (ssize_t)length;
    spool->stored += kept ? (off_t)length : 0;
    return kept;
}

/* Without room for a backlog, it waits. */
static ssize_t take(void *cookie, const char *bytes, size_t length) {
    struct spool *spool = cookie;
    bool ok = send_backlog(spool, false);
    size_t done = 0;
    while (ok && done < length && !spool->stored && is_ready(spool)) {
        size_t part = length - done < PIPE_BUF ? length - done : PIPE_BUF;
        ok = pass_on(spool, bytes + done, part);
        done += part;
    }
    if (ok && done < length && !keep(spool, bytes + done, length - done)) {
        ok = send_backlog(spool, true) && pass_on(spool, bytes + done, length - done);
    }
    return ok ? (ssize_t)length : 0;
}

bool spool_open(struct spool *spool, const char *path, struct error *error) {
    *spool = (struct spool){0};
    if (!output_open(&spool->output, path, error)) {
        return false;
    }
    struct stat status;
    int descriptor = fileno(spool->output.stream);
    bool may_wait = !fstat(descriptor, &status) &&
                    (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) || isatty(descriptor));
    spool->stream = may_wait
                        ? mem_check(fopencookie(spool, "w", (cookie_io_functions_t){.write = take}))
                        : spool->output.stream;
    return true;
}

bool spool_commit(struct spool *spool, struct store *store, struct error *error) {
    store_release(store);
    if (spool->stream != spool->output.stream &&
        (fflush(spool->stream) || ferror(spool->stream) || !send_backlog(spool, true))) {
        return FAIL(error, "can't write the output: %s", strerror(errno));
    }
    spool->stream = spool->stream == spool->output.stream ? NULL : spool->stream;
    return store_ok(store, error) && output_commit(&spool->output, error);
}

void spool_discard(struct spool *spool) {
    /* Nothing that is still to be written matters now. */
    if (spool->stream && spool->stream != spool->output.stream) {
        (void)fclose(spool->stream);
    }
    if (spool->backlog) {
        (void)fclose(spool->backlog);
    }
    output_discard(&spool->output);
    *spool = (struct spool){0};
}
