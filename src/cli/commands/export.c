/* `benchdb export summary`, `scenarios` and `agg`. */
#include "base/files.h"
#include "base/mem.h"
#include "cli/reader.h"
#include "cli/spool.h"
#include "read/json.h"
#include "report/export/exports.h"

#include <string.h>

static struct text document(const cJSON *value, int indent) {
    struct text text = {0};
    json_write(&text, value, indent);
    text_add_char(&text, '\n');
    return text;
}

static bool write_summary_files(const char *folder, const cJSON *summaries, struct error *error) {
    bool ok = files_make_folders(folder, error);
    for (const cJSON *summary = summaries->child; ok && summary; summary = summary->next) {
        char *path = text_format("%s/%s.json", folder, json_string(json_get(summary, "profile")));
        for (char *at = path + strlen(folder) + 1; (at = strchr(at, '/'));) {
            *at = '_'; /* a profile's name can't lead out of the folder */
        }
        struct text text = document(summary, 1);
        if ((ok = output_write(path, text.data, text.length, error))) {
            say("wrote %s", path);
        }
        text_free(&text);
        free(path);
    }
    return ok;
}

static enum exit_status summary_body(const struct args *args, struct store *store,
                                     struct error *error) {
    cJSON *summaries = export_summaries(store, error);
    enum exit_status status = EXIT_FAILED;
    if (!summaries || !summaries->child) {
        error_set(error, 0, "there are no serving runs to summarise");
    } else if (args_has(args, "out")) {
        status = write_summary_files(args_text(args, "out", NULL), summaries, error) ? EXIT_DONE
                                                                                     : EXIT_FAILED;
    } else if (summaries->child->next) {
        struct text names = {0};
        for (const cJSON *summary = summaries->child; summary; summary = summary->next) {
            text_join(&names, ", ", json_string(json_get(summary, "profile")));
        }
        error_set(
            error, 0,
            "a summary is of one profile: choose with --profile from %s, or write them all with --out FOLDER",
            names.data);
        text_free(&names);
        status = EXIT_USAGE;
    } else {
        struct text text = document(summaries->child, 1);
        status = reader_write(args, store, &text, error) ? EXIT_DONE : EXIT_FAILED;
    }
    cJSON_Delete(summaries);
    return status;
}

static enum exit_status print_objects(const struct args *args, struct store *store,
                                      const struct flat_export *export, const char *usual_format,
                                      struct error *error) {
    struct presentation how = reader_presentation(args, TABLE_PLAIN);
    how.format = format_named(reader_format(args, usual_format));
    struct spool spool;
    struct export_counts counts = {0};
    bool ok = spool_open(&spool, args_text(args, "output", NULL), error) &&
              export_flat(store, export, &how, spool.stream, &counts, error) &&
              spool_commit(&spool, store, error);
    spool_discard(&spool);
    if (ok && !counts.written) {
        say("benchdb: no such runs");
    }
    if (ok && counts.left_out) {
        say("benchdb: left out %zu run%s that failed; see \"benchdb report checks\"",
            counts.left_out, say_plural(counts.left_out));
    }
    return ok ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status scenarios_body(const struct args *args, struct store *store,
                                       struct error *error) {
    return print_objects(args, store, &export_of_scenarios, "csv", error);
}

static enum exit_status agg_body(const struct args *args, struct store *store,
                                 struct error *error) {
    return print_objects(args, store, &export_of_agg_rows, "json", error);
}

static enum exit_status run_summary(const struct args *args) {
    return reader_run(args, NULL, summary_body);
}

static enum exit_status run_scenarios(const struct args *args) {
    return reader_run(args, NULL, scenarios_body);
}

static enum exit_status run_agg(const struct args *args) {
    return reader_run(args, NULL, agg_body);
}

static const struct option summary_options[] = {
    {"out", "FOLDER", "write FOLDER/<profile>.json for each profile", 0},
    {"format", "json", "the only format of a summary", 0},
    {"output", "FILE", "write one profile's summary to FILE", 'o'},
    {0},
};

static const struct option row_options[] = {
    {"format", "table|csv|tsv|json|markdown|xlsx",
     "how to print the rows (default: csv for scenarios, json for agg)", 0},
    {"output", "FILE", "write to FILE, which appears whole or not at all", 'o'},
    {0},
};

const struct command export_summary_command = {
    .name = "export summary",
    .summary = "Print a profile's sweeps as summarize.py's JSON.",
    .example = "benchdb export summary --profile l4\nbenchdb export summary --out summary/",
    .options = {summary_options, filter_options, slo_options},
    .run = run_summary,
};

const struct command export_scenarios_command = {
    .name = "export scenarios",
    .summary = "Print transformers scenarios as one flat table.",
    .example = "benchdb export scenarios --format json",
    .options = {row_options, filter_options},
    .run = run_scenarios,
};

const struct command export_agg_command = {
    .name = "export agg",
    .summary = "Print serving runs as InferenceX's processed rows.",
    .example = "benchdb export agg --profile b200",
    .options = {row_options, filter_options},
    .run = run_agg,
};
