#include "collect/client/slo.h"

#include <math.h>

enum { MOST_REQUESTS_TO_SHOW = 4000, FEWEST_SECONDS = 5, MOST_SECONDS = 120 };

unsigned slo_misses(const struct slo *slo, double ttft, double tpot, double e2e) {
    if (isnan(e2e) || ttft == 0) {
        return 1U << MISS_ERROR;
    }
    return (unsigned)(ttft * 1000 >= slo->ttft_ms) << MISS_TTFT |
           (unsigned)(tpot * 1000 >= slo->tpot_ms) << MISS_TPOT |
           (unsigned)(e2e * 1000 >= slo->e2e_ms) << MISS_E2E;
}

/* Whether random arrivals hardly ever make a run take so many times as long as its rate allows. */
static bool is_beyond_chance(double stretch, double sent) {
    return stretch > 1.1 + 2.5 / sqrt(sent);
}

enum pace slo_pace(struct served run) {
    double stretch = run.rate * run.duration_s / run.sent;
    double last_replies = run.rate * 2 * fmax(run.decoding_s, 0) / run.sent;
    return is_beyond_chance(stretch - last_replies, run.sent)     ? PACE_BEHIND
           : stretch > 1.5 && is_beyond_chance(stretch, run.sent) ? PACE_UNSURE
                                                                  : PACE_KEPT;
}

double slo_requests_to_show(const struct slo *slo) {
    const double z_squared = 3.8416;
    double requests = ceil(z_squared * slo->attainment / (1 - slo->attainment));
    return fmin(fmax(requests, 10), MOST_REQUESTS_TO_SHOW);
}

/* At a tenth over capacity the wait grows by a tenth of the time, so it takes ten times the limit
 * to reach it, and some more to hold enough requests. The server also has to fill up first. */
double slo_seconds_to_show(const struct slo *slo, double output_tokens) {
    double wait_ms = fmin(slo->ttft_ms, slo->e2e_ms);
    double reply_ms = fmin(slo->tpot_ms * output_tokens, slo->e2e_ms);
    double seconds = (15 * (isnan(wait_ms) ? 1000 : wait_ms) +
                      4 * (isnan(reply_ms) ? 100 * output_tokens : reply_ms)) /
                     1000;
    return fmin(fmax(seconds, FEWEST_SECONDS), MOST_SECONDS);
}
