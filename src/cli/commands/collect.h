/* What the forms of `benchdb collect` share. */
#ifndef BENCHDB_CLI_COMMANDS_COLLECT_H
#define BENCHDB_CLI_COMMANDS_COLLECT_H

#include "cli/args.h"
#include "collect/attempt.h"
#include "collect/sweep/jobs.h"

/* For every form. */
extern const struct option collect_options[];

/* For the forms that send requests: http and aiperf. */
extern const struct option collect_request_options[];

/* Applies those of the workload's flags that were given. --url must be one. */
bool collect_read_workload(const struct args *args, struct workload *workload, struct error *error);

/* --out, which mustn't be empty; NULL if it is. */
const char *collect_read_out(const struct args *args, struct error *error);

/* Refuses a bad --set now, not after hours of measuring. */
bool collect_check_settings(const struct args *args, struct error *error);

/* Catches signals until collect_end(). */
struct attempt collect_begin(const struct args *args);

/* Says why the attempt stopped, if `error` is set; imports what it finished, under `profile` unless
 * that is NULL; and releases it. */
enum exit_status collect_end(const struct args *args, struct attempt *attempt, const char *profile,
                             const struct error *error);

/* All of `collect run` from the plan on, which is also all of `collect http`. */
enum exit_status collect_plan(const struct args *args, struct sweep_plan *plan, struct shard shard);

/* Gives each search the limits that it doesn't name, from the warehouse if there is one. */
bool collect_adopt_slo(const struct args *args, struct sweep_plan *plan, struct error *error);

/* Answers what the finished jobs were made for: the searches, and the comparisons. */
enum exit_status collect_conclude(const struct args *args, const struct jobs *jobs);

#endif
