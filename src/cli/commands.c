/* The one list of commands. */
#include "cli/command.h"

/* clang-format off */
#define COMMANDS(X)                                                                                \
    X(brief_command)                                                                               \
    X(import_command)                                                                              \
    X(report_command)                                                                              \
    X(best_command)                                                                                \
    X(pivot_command)                                                                               \
    X(history_command)                                                                             \
    X(sql_command)                                                                                 \
    X(compare_command)                                                                             \
    X(export_summary_command)                                                                      \
    X(export_scenarios_command)                                                                    \
    X(export_agg_command)                                                                          \
    X(agg_command)                                                                                 \
    X(collect_http_command)                                                                        \
    X(collect_aiperf_command)                                                                      \
    X(collect_batch_command)                                                                       \
    X(collect_run_command)                                                                         \
    X(slo_command)                                                                                 \
    X(price_command)                                                                               \
    X(label_command)                                                                               \
    X(remove_command)                                                                              \
    X(merge_command)                                                                               \
    X(help_topic_command)
/* clang-format on */

#define DECLARE(name) extern const struct command name;
#define ADDRESS(name) &(name),

COMMANDS(DECLARE)

const struct command *const commands[] = {COMMANDS(ADDRESS) NULL};
