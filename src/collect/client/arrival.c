#include "collect/client/arrival.h"

#include "collect/clock.h"

#include <math.h>
#include <string.h>
#include <sys/socket.h>

enum { MOST_WAITING_BYTES = 1 << 20 };

/* The two clocks run at one speed, even while NTP adjusts it. */
static const double least_jump_s = 100e-6;

void stamp_clock_check(struct stamp_clock *clock) {
    double before = clock_now();
    double wall = clock_unix();
    double after = clock_now();
    double offset = wall - (before + after) / 2;
    /* Readings that were interrupted can show a large jump, but not measure it. */
    bool is_sharp = after - before < least_jump_s / 2;
    if (fabs(offset - clock->offset) > least_jump_s + (after - before)) {
        clock->offset = is_sharp ? offset : clock->offset;
        clock->set_at = after;
    }
}

double stamp_clock_convert(const struct stamp_clock *clock, double stamp, double since) {
    return clock->set_at <= since ? stamp - clock->offset : NAN;
}

void arrival_ask_for_stamps(int socket) {
    (void)setsockopt(socket, SOL_SOCKET, SO_TIMESTAMPNS, &(int){1}, sizeof(int));
}

struct arrival arrival_peek(int socket, struct stamp_clock *clock, double since) {
    static char unwritten[MOST_WAITING_BYTES]; /* with MSG_TRUNC, TCP counts and copies nothing */
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct timespec))];
    struct msghdr message = {.msg_iov = &(struct iovec){unwritten, sizeof unwritten},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    ssize_t bytes = recvmsg(socket, &message, MSG_PEEK | MSG_TRUNC | MSG_DONTWAIT);
    const struct cmsghdr *header = bytes > 0 ? CMSG_FIRSTHDR(&message) : NULL;
    if (!header || header->cmsg_level != SOL_SOCKET || header->cmsg_type != SCM_TIMESTAMPNS) {
        return (struct arrival){0, NAN};
    }
    struct timespec stamp;
    memcpy(&stamp, CMSG_DATA(header), sizeof stamp);
    stamp_clock_check(clock);
    return (struct arrival){(size_t)bytes, stamp_clock_convert(clock, clock_seconds(stamp), since)};
}
