#include "cli/reader.h"

static enum exit_status body(const struct args *args, struct store *store, struct error *error) {
    struct cursor *cursor = store_open_sql(store, args->operands.items[0], error);
    return reader_print(args, store, cursor, TABLE_PLAIN, NULL, NULL, error) ? EXIT_DONE
                                                                             : EXIT_FAILED;
}

static enum exit_status run(const struct args *args) {
    return reader_run(args, NULL, body);
}

const struct command sql_command = {
    .name = "sql",
    .operands = "STATEMENT",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Run one read-only query.",
    .details =
        "Beyond the stock shell it has median(X), percentile(X, P) with P from 0 to 100, the population "
        "stddev(X), and the table function gaps(run_id) with the columns seq, position and gap_ms.",
    .example =
        "benchdb sql 'SELECT config, percentile(gap_ms, 99.9) FROM runs, gaps(run_id) GROUP BY 1'",
    .options = {output_options, slo_options},
    .run = run,
};
