#include "base/mem.h"
#include "cli/question.h"
#include "report/text/table.h"

#include <math.h>

/* What people see under each sentence. The last is no column of the view. */
static const char brief_columns[] =
    "setup,hardware,gpus,rank,x_name,x,output_tput_per_cluster_gpu,output_throughput,request_throughput,"
    "usd_per_m_output_tokens,replicas,gpus_needed,usd_per_hour,basis,warnings,verdict,unsure_x,remark";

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

/* The remark tells the verdict. */
static void write_brief(struct text *out, const struct rows *brief, struct presentation how) {
    struct display displays[MOST_COLUMNS];
    for (size_t i = 0; i < brief->names.count; i++) {
        displays[i] = display_of(brief->names.items[i]);
        displays[i].role =
            text_in(brief->names.items[i], "verdict unsure_x") ? DISPLAY_HIDDEN : displays[i].role;
        displays[i].stays = text_equal(brief->names.items[i], "setup");
    }
    how.displays = displays;
    (void)format_rows(out, brief, &how, 0, true, &(struct error){0}); /* text can't fail */
}

static bool in_one_contest(const struct rows *a, size_t a_row, const struct rows *b, size_t b_row) {
    return b_row < rows_count(b) &&
           text_equal(rows_text(a, a_row, "model"), rows_text(b, b_row, "model")) &&
           text_equal(rows_text(a, a_row, "workload"), rows_text(b, b_row, "workload"));
}

/* People get each sentence above its rows. For programs the sentences go to `sentences`. */
static void write_contests(struct text *out, struct strings *sentences,
                           const struct answer *answer) {
    const struct rows *rows = answer->ranking.rows;
    for (size_t first = 0, end, shown = 0; first < rows_count(rows); first = end) {
        end = ranking_contest_end(rows, first);
        if (!in_one_contest(rows, first, answer->shown, shown)) {
            continue;
        }
        size_t shown_end = ranking_contest_end(answer->shown, shown);
        strings_adopt(sentences, ranking_tell(&answer->ranking, first, end));
        if (format_is_for_people(answer->how.format)) {
            struct rows brief = {.names = strings_split(brief_columns, ',')};
            copy_rows(&brief, answer, shown, shown_end);
            text_add(out, out->length ? "\n" : "");
            format_paragraph(out, sentences->items[sentences->count - 1], &answer->how);
            text_add_char(out, '\n');
            write_brief(out, &brief, answer->how);
            rows_free(&brief);
        }
        shown = shown_end;
    }
}

static bool print(const struct args *args, struct store *store, const struct answer *answer,
                  struct error *error) {
    struct text text = {0};
    struct strings sentences = {0};
    write_contests(&text, &sentences, answer);
    bool ok;
    if (format_is_for_people(answer->how.format)) {
        ok = reader_write(args, store, &text, error);
    } else {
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
static void give_hints(const struct answer *answer, const struct rows *others) {
    const struct rows *rows = answer->shown;
    bool sized = answer->ranking.by_cost || !isnan(answer->ranking.demand_rps);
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
        say("benchdb: no GPU count for %zu set-up%s; give it with \"benchdb label gpus=N\" and a filter",
            uncounted, say_plural(uncounted));
    }
    if (unpriced) {
        say("benchdb: no price for %zu set-up%s; set one with \"benchdb price HARDWARE=USD\"",
            unpriced, say_plural(unpriced));
    }
    if (unsure) {
        say("benchdb: a load of %zu set-up%s is neither proven nor refuted; \"benchdb report capacity\" says what to run next",
            unsure, say_plural(unsure));
    }
    size_t offline = (size_t)rows_number(others, 0, "offline");
    if (offline) {
        say("benchdb: the SLO is about serving runs, so %zu other curve%s left out; \"benchdb pivot\" sets any side by side",
            offline, offline == 1 ? " is" : "s are");
    } else if (!rows_count(rows)) {
        say("benchdb: no rows");
    }
}

static enum exit_status body(const struct args *args, struct store *store, struct error *error) {
    struct rows rows = {0};
    struct rows shown = {0};
    struct rows assumed = {0};
    struct answer answer = {
        {.rows = &rows, .slo = &assumed}, &rows, reader_presentation(args, TABLE_TIDY)};
    if (!question_ask(args, store, &answer.ranking, error)) {
        return EXIT_USAGE;
    }
    struct view_request request = {
        .name = RANKING_VIEW, .whole = true, .for_people = true, .sort = RANKING_ORDER};
    bool ok =
        store_read(store, &request, &rows, error) &&
        store_read(store,
                   &(struct view_request){.name = "ranking_scope", .embedded = true, .whole = true},
                   &assumed, error);
    if (ok && store_where_tests_rows(store)) {
        request.whole = false;
        answer.shown = &shown;
        ok = store_read(store, &request, &shown, error);
    }
    if ((ok = ok && print(args, store, &answer, error))) {
        give_hints(&answer, &assumed);
    }
    rows_free(&rows);
    rows_free(&shown);
    rows_free(&assumed);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status run(const struct args *args) {
    return reader_run(args, RANKING_VIEW, body);
}

const struct command best_command = {
    .name = "best",
    .summary = "Say what to deploy: the best set-up within the SLO.",
    .details =
        "Each set-up stands at its best load that is proven to meet the SLO, among those of one model and "
        "workload. A sentence names the winner, its margin and what is uncertain; with CSV, TSV, JSON and "
        "xlsx it goes to standard error. The filters choose who takes part.",
    .example =
        "benchdb best --slo-ttft-ms 500 --slo-tpot-ms 50\nbenchdb best --by cost --demand-rps 120",
    .options = {question_options, output_options, filter_options, slo_options},
    .run = run,
};
