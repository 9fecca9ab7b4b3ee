#include "analysis/brief.h"

#include "base/mem.h"
#include "cli/commands/import.h"
#include "cli/question.h"
#include "report/text/short_form.h"

#include <string.h>
#include <unistd.h>

enum { SCREEN_LINES = 44, FEWEST_SOLOS = 3 };

/* How many rows of the tables are shown, until all fits the screen. */
static const struct room {
    size_t lines; /* of winners and solos together */
    size_t solos; /* at least */
    size_t tallied;
} rooms[] = {{14, 4, 5}, {12, 3, 4}, {10, 3, 4}, {12, 3, 0}, {10, 3, 0},
             {8, 3, 0},  {8, 0, 0},  {6, 0, 0},  {4, 0, 0}};

static void write_item(struct text *out, const char *sentences, struct presentation how) {
    struct text lines = {0};
    how.width -= how.width > 20 ? 2 : 0;
    format_paragraph(&lines, sentences, &how);
    for (const char *at = text_string(&lines); *at; at += strcspn(at, "\n") + 1) {
        text_addf(out, "%s%.*s\n", at == lines.data ? "- " : "  ", (int)strcspn(at, "\n"), at);
    }
    text_free(&lines);
}

/* The sentences have the tally of up to three set-ups. */
static void write_tables(struct text *out, const struct standings *standings, struct room room,
                         const struct presentation *how) {
    size_t winners = rows_count(&standings->winners);
    size_t solos = rows_count(&standings->solos);
    size_t most = room.lines - (solos < room.solos ? solos : room.solos);
    winners = winners < most ? winners : most;
    short_form_winners(out, standings, winners, how);
    if (standings->leagues.count == 1 && standings->leagues.items->score_count > MOST_NAMED) {
        short_form_tally(out, standings, room.tallied, how);
    }
    short_form_solos(out, standings,
                     room.solos || room.lines - winners >= FEWEST_SOLOS ? room.lines - winners : 0,
                     how);
    text_truncate(out, out->length - 1);
}

static void write_brief(struct text *out, const struct brief *brief, struct room room,
                        const struct presentation *how) {
    bool markdown = how->format == FORMAT_MARKDOWN;
    format_paragraph(out, brief->scope, how);
    for (size_t part = 0; part < BRIEF_PART_COUNT; part++) {
        const struct strings *items = &brief->parts[part];
        bool has_tables = part == BRIEF_WINNERS && brief->is_short;
        if (items->count || has_tables) {
            text_addf(out, markdown ? "\n### %s\n" : "\n%s\n", brief_titles[part]);
        }
        for (size_t i = 0; i < items->count; i++) {
            write_item(out, items->items[i], *how);
        }
        if (has_tables) {
            text_add(out, items->count ? "\n" : "");
            write_tables(out, &brief->standings, room, how);
        }
    }
}

static size_t count_lines(const struct text *text) {
    size_t count = 0;
    for (size_t i = 0; i < text->length; i++) {
        count += text->data[i] == '\n';
    }
    return count;
}

static enum exit_status body(const struct args *args, struct store *store, struct error *error) {
    struct rows rows = {0};
    struct rows slo = {0};
    struct ranking ranking = {.rows = &rows, .slo = &slo};
    if (!question_ask(args, store, &ranking.question, error)) {
        return EXIT_USAGE;
    }
    struct brief brief = {0};
    bool ok =
        ranking_read(store, &rows, &slo, error) && brief_read(store, &ranking, NULL, &brief, error);
    if (ok) {
        struct text text = {0};
        struct presentation how = reader_presentation(args, TABLE_TIDY);
        for (size_t i = 0; i < COUNT(rooms) && (!i || count_lines(&text) > SCREEN_LINES); i++) {
            text_truncate(&text, 0);
            write_brief(&text, &brief, rooms[i], &how);
        }
        ok = reader_write(args, store, &text, error);
    }
    brief_free(&brief);
    rows_free(&rows);
    rows_free(&slo);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

static bool all_exist(const struct args *args) {
    bool exist = access(args_warehouse(args), F_OK) == 0;
    for (size_t i = 0; i < args->operands.count; i++) {
        exist = exist && access(args->operands.items[i], F_OK) == 0;
    }
    return exist;
}

/* A file that is rejected doesn't keep the others from their answer, but it shows in the status. */
static enum exit_status run(const struct args *args) {
    struct selection selection;
    struct error error = {0};
    if (!reader_parse_selection(args, &selection, &error) || !reader_check_output(args, &error)) {
        return say_misuse(args, &error);
    }
    enum exit_status imported = args->operands.count
                                    ? import_paths(args_warehouse(args), &args->operands, NULL)
                                    : EXIT_DONE;
    if (imported > EXIT_FAILED || (imported == EXIT_FAILED && !all_exist(args))) {
        return imported;
    }
    enum exit_status status = reader_run(args, NULL, body);
    return status == EXIT_DONE ? imported : status;
}

static const struct option options[] = {
    {"format", "table|markdown", "how to print it (default: by the suffix of -o, else table)", 0},
    {"output", "FILE", "write to FILE, which appears whole or not at all", 'o'},
    {0},
};

const struct command brief_command = {
    .name = "brief",
    .operands = "[PATH...]",
    .most_operands = SIZE_MAX,
    .summary = "Go from a folder of results to one screen of answers.",
    .details =
        "It imports the files and folders that it is given. Then it says, of all that the warehouse holds or the filters leave: "
        "who wins, what changed, what was varied, what to distrust, and what to measure next. Markdown suits a pull request.",
    .example = "benchdb brief results/\nbenchdb brief --slo-ttft-ms 500 --format markdown",
    .options = {options, question_options, filter_options, slo_options},
    .run = run,
};
