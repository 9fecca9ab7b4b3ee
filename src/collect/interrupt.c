#include "collect/interrupt.h"

#include "base/mem.h"

#include <signal.h>

static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static struct sigaction before[COUNT(signals)];
static volatile sig_atomic_t count;

static void take_signal(int number) {
    (void)number;
    count = count + 1;
}

void interrupt_catch(void) {
    for (size_t i = 0; i < COUNT(signals); i++) {
        sigaction(signals[i], NULL, &before[i]);
        bool under_nohup = signals[i] == SIGHUP && before[i].sa_handler == SIG_IGN;
        struct sigaction action = {.sa_flags = SA_RESTART};
        action.sa_handler = under_nohup || signals[i] == SIGPIPE ? SIG_IGN : take_signal;
        sigaction(signals[i], &action, NULL);
    }
}

void interrupt_release(void) {
    for (size_t i = 0; i < COUNT(signals); i++) {
        sigaction(signals[i], &before[i], NULL);
    }
}

int interrupt_count(void) {
    return count;
}

bool interrupt_check(struct error *error) {
    return !count || FAIL(error, "interrupted");
}
