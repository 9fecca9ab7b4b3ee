/* Runs in which one request ran at a time, so that tokens over time give a throughput. */
#ifndef BENCHDB_IMPORTERS_KIT_ONE_USER_H
#define BENCHDB_IMPORTERS_KIT_ONE_USER_H

#include "model/run.h"

/* The measure for prompt tokens/s. */
#define PREFILL_SPEED "prefill_tok_s"

/* Gives the run the throughputs that it lacks, as if those requests had followed each other with no
 * pause. Failed ones don't count. A request without e2e took its TTFT and its tokens' time. */
void run_set_one_user_speeds(struct run *run, const struct request *requests, size_t count);

/* Brings those throughputs up to date with the run's last request, which has just been added. */
void run_extend_one_user_speeds(struct run *run);

/* Takes from a run's requests what their times show: a load of 1 if it has none and no two overlap,
 * and its throughputs if its load is 1 or their starts cover it. Starts count only if it
 * `ran_alone`. */
void run_time_requests(struct run *run, bool ran_alone);

#endif
