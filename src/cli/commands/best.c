#include "analysis/headline.h"
#include "analysis/sentences.h"
#include "base/mem.h"
#include "cli/question.h"
#include "report/text/short_form.h"
#include "report/text/table.h"

#include <math.h>

/* What people see under each sentence. The last is no column of the view. */
static const char brief_columns[] =
    "setup,hardware,gpus,rank,x_name,x,score,output_tput_per_cluster_gpu,output_throughput,request_throughput,"
    "usd_per_m_output_tokens,replicas,gpus_needed,usd_per_hour,estimated_x,free_score,basis,warnings,verdict,unsure_x,remark";

enum { MOST_IN_LONG_FORM = 3 /* contests */, MOST_TALLIED = 20 /* set-ups */ };

struct answer {
    struct ranking ranking;
    const struct rows *shown; /* those of its rows that pass --where */
    struct presentation how;
};

static void copy_rows(struct rows *out, const struct answer *answer, size_t first, size_t end) {
    const struct rows *rows = answer->shown;
    size_t *places = mem_zeroed(out->names.count, sizeof *places);
    for (size_t i = 0; i < out->names.count; i++) {
        places[i] = rows_find(rows, out->names.items[i]);
    }
    struct ranking remarks = answer->ranking;
    remarks.rows = rows;
    for (size_t row = first; row < end; row++) {
        for (size_t i = 0; i < out->names.count; i++) {
            if (places[i] < rows->names.count) {
                rows_add_copy(out, rows_at(rows, row, places[i]));
            } else {
                char *remark = ranking_remark(&remarks, row);
                rows_add_text(out, remark);
                free(remark);
            }
        }
    }
    free(places);
}

/* The remark tells the verdict. The score has the heading of its figure, unless that has a column.
 * What it is without the SLO is shown where somebody misses that. */
static void write_brief(struct text *out, const struct rows *brief, const char *figure,
                        struct presentation how) {
    struct display displays[MOST_COLUMNS];
    struct display of_figure = display_of(figure ? figure : "score");
    bool all_meet = true;
    bool names_have_hardware = true;
    for (size_t row = 0; row < rows_count(brief); row++) {
        const char *hardware = rows_text(brief, row, "hardware");
        all_meet = all_meet && ranking_meets(brief, row);
        names_have_hardware =
            names_have_hardware && (!hardware || strstr(ranking_setup(brief, row), hardware));
    }
    for (size_t i = 0; i < brief->names.count; i++) {
        const char *name = brief->names.items[i];
        displays[i] = display_of(name);
        displays[i].stays = text_equal(name, "setup");
        bool hidden = text_in(name, "verdict unsure_x") ||
                      (names_have_hardware && text_equal(name, "hardware"));
        if (text_in(name, "score free_score")) {
            bool is_score = text_equal(name, "score");
            displays[i].unit = of_figure.unit;
            displays[i].rank = is_score ? displays[i].rank : display_of("estimated_x").rank;
            displays[i].heading = !is_score           ? "without\nthe SLO"
                                  : of_figure.heading ? of_figure.heading
                                                      : figure;
            hidden = is_score ? !figure || strings_contain(&brief->names, figure) : all_meet;
        }
        displays[i].role = hidden ? DISPLAY_HIDDEN : displays[i].role;
    }
    how.displays = displays;
    (void)format_rows(out, brief, &how, 0, true, &(struct error){0}); /* text can't fail */
}

static bool in_one_contest(const struct rows *a, size_t a_row, const struct rows *b, size_t b_row) {
    return b_row < rows_count(b) &&
           text_equal(rows_text(a, a_row, "model"), rows_text(b, b_row, "model")) &&
           text_equal(rows_text(a, a_row, "workload"), rows_text(b, b_row, "workload")) &&
           text_equal(rows_text(a, a_row, "kind"), rows_text(b, b_row, "kind"));
}

/* People get each sentence above its rows. For programs the sentences go to `sentences`. */
static void write_contests(struct text *out, struct strings *sentences,
                           const struct answer *answer) {
    const struct rows *rows = answer->ranking.rows;
    size_t shown = 0;
    EACH_CONTEST (contest, &answer->ranking) {
        if (!in_one_contest(rows, contest.first, answer->shown, shown)) {
            continue;
        }
        size_t shown_end = ranking_contest_end(answer->shown, shown);
        strings_adopt(sentences, tell_contest(&contest, TELL_ALL));
        if (format_is_for_people(answer->how.format)) {
            struct rows brief = {.names = strings_split(brief_columns, ',')};
            copy_rows(&brief, answer, shown, shown_end);
            text_add(out, out->length ? "\n" : "");
            format_paragraph(out, sentences->items[sentences->count - 1], &answer->how);
            text_add_char(out, '\n');
            write_brief(out, &brief, rows_text(rows, contest.first, "figure"), answer->how);
            rows_free(&brief);
        }
        shown = shown_end;
    }
}

static void write_short_form(struct text *out, const struct answer *answer,
                             const struct standings *standings) {
    struct strings paragraphs = {0};
    struct text slo = {0};
    ranking_tell_slo(&slo, &answer->ranking);
    if (slo.length) {
        strings_add(&paragraphs, slo.data);
    }
    headline_tell(&paragraphs, standings);
    for (size_t i = 0; i < paragraphs.count; i++) {
        format_paragraph(out, paragraphs.items[i], &answer->how);
        text_add_char(out, '\n');
    }
    short_form_winners(out, standings, SIZE_MAX, &answer->how);
    short_form_tally(out, standings, MOST_TALLIED, &answer->how);
    short_form_solos(out, standings, SIZE_MAX, &answer->how);
    format_paragraph(
        out, "--all gives each workload's sentences and table, as does a filter that leaves three.",
        &answer->how);
    strings_free(&paragraphs);
    text_free(&slo);
}

/* With a demand, or a --where on its rows, it is the long form that holds the answer. */
static void write_for_people(struct text *out, struct strings *sentences,
                             const struct answer *answer, bool all) {
    struct standings standings = standings_make(&answer->ranking);
    all =
        all || answer->shown != answer->ranking.rows || !isnan(answer->ranking.question.demand_rps);
    if (!all && standings.contests > MOST_IN_LONG_FORM) {
        write_short_form(out, answer, &standings);
    } else {
        write_contests(out, sentences, answer);
        if (!all && standings.models_vary) {
            text_add_char(out, '\n');
            short_form_solos(out, &standings, SIZE_MAX, &answer->how);
            text_truncate(out, out->length - 1);
        }
    }
    standings_free(&standings);
}

static bool print(const struct args *args, struct store *store, const struct answer *answer,
                  struct error *error) {
    struct text text = {0};
    struct strings sentences = {0};
    bool ok;
    if (format_is_for_people(answer->how.format)) {
        write_for_people(&text, &sentences, answer, args_has(args, "all"));
        ok = reader_write(args, store, &text, error);
    } else {
        write_contests(&text, &sentences, answer);
        struct rows rows = {.names = strings_split(RANKING_COLUMNS, ',')};
        copy_rows(&rows, answer, 0, rows_count(answer->shown));
        ok = reader_print_rows(args, store, &rows, &answer->how, error);
        for (size_t i = 0; ok && i < sentences.count; i++) {
            say("%s", sentences.items[i]);
        }
        rows_free(&rows);
    }
    strings_free(&sentences);
    return ok;
}

/* The commands that would fill what is missing. */
static void give_hints(const struct answer *answer) {
    const struct rows *rows = answer->shown;
    bool sized =
        ranking_is_by_cost(&answer->ranking) || !isnan(answer->ranking.question.demand_rps);
    size_t uncounted = 0;
    size_t unpriced = 0;
    size_t unsure = 0;
    for (size_t row = 0; row < rows_count(rows); row++) {
        bool serves = !isnan(rows_number(rows, row, "output_throughput"));
        uncounted += serves && isnan(rows_number(rows, row, "gpus"));
        unpriced += serves && sized && isnan(rows_number(rows, row, "usd_per_gpu_hour"));
        unsure += text_equal(rows_text(rows, row, "verdict"), "unsure") ||
                  !isnan(rows_number(rows, row, "unsure_x"));
    }
    if (uncounted) {
        say("benchdb: no GPU count for %zu curve%s; give it with \"benchdb label gpus=N\" and a filter",
            uncounted, say_plural(uncounted));
    }
    if (unpriced) {
        say("benchdb: no price for %zu curve%s; set one with \"benchdb price HARDWARE=USD\"",
            unpriced, say_plural(unpriced));
    }
    if (unsure) {
        say("benchdb: a load of %zu curve%s is neither proven nor refuted; \"benchdb report capacity\" says what to run next",
            unsure, say_plural(unsure));
    }
    if (!rows_count(rows)) {
        say(answer->ranking.question.requirement ? "benchdb: no point meets --require"
                                                 : "benchdb: no rows");
    }
}

static enum exit_status body(const struct args *args, struct store *store, struct error *error) {
    struct rows rows = {0};
    struct rows shown = {0};
    struct rows assumed = {0};
    struct answer answer = {
        {.rows = &rows, .slo = &assumed}, &rows, reader_presentation(args, TABLE_TIDY)};
    if (!question_ask(args, store, &answer.ranking.question, error)) {
        return EXIT_USAGE;
    }
    bool ok = ranking_read(store, &rows, &assumed, error);
    if (ok && store_where_tests_rows(store)) {
        struct view_request request = {
            .name = RANKING_VIEW, .for_people = true, .sort = RANKING_ORDER};
        answer.shown = &shown;
        ok = store_read(store, &request, &shown, error);
    }
    if ((ok = ok && print(args, store, &answer, error))) {
        give_hints(&answer);
    }
    rows_free(&rows);
    rows_free(&shown);
    rows_free(&assumed);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status run(const struct args *args) {
    return reader_run(args, RANKING_VIEW, body);
}

static const struct option options[] = {
    {"all", NULL, "print each workload's sentences and table, also past three workloads", 0},
    {0},
};

const struct command best_command = {
    .name = "best",
    .summary = "Say what to deploy: the best set-up within the SLO.",
    .details =
        "Each set-up stands as it is now, at its best load that meets the SLO or likely does, among those of one model and "
        "workload. Runs that can't be believed don't count. A sentence names the winner, its margin and what is uncertain; with CSV, TSV, JSON and "
        "xlsx it goes to standard error. Past three workloads, each gets one line. The filters choose who takes part.",
    .example =
        "benchdb best --slo-ttft-ms 500 --slo-tpot-ms 50\nbenchdb best --by cost --demand-rps 120\n"
        "benchdb best --by p99_ttft_ms --require 'output_throughput > 500'",
    .options = {question_options, options, output_options, filter_options, slo_options},
    .run = run,
};
