#include "analysis/brief.h"

#include "analysis/advice.h"
#include "analysis/findings.h"
#include "analysis/headline.h"
#include "analysis/history_tracks.h"
#include "analysis/sentences.h"
#include "base/files.h"
#include "base/mem.h"
#include "model/spell.h"

#include <math.h>

enum { MOST_TOLD = 2 /* contests */, MOST_LISTED = 3 };

const char *const brief_titles[] = {"Winners", "What changed", "What was varied",
                                    "What to distrust", "What to measure next"};

static bool read_query(struct store *store, const char *name, const char *sort, struct rows *rows,
                       struct error *error) {
    return store_read(
        store, &(struct view_request){.name = name, .embedded = true, .whole = true, .sort = sort},
        rows, error);
}

static void add_count(struct text *out, double count, const char *noun) {
    spell_figure(out, count);
    text_addf(out, " %s%s", noun, count == 1 ? "" : "s");
}

static char *tell_scope(const struct rows *scope, const struct ranking *ranking) {
    const char *first = rows_text(scope, 0, "first_day");
    const char *last = rows_text(scope, 0, "last_day");
    struct text out = {0};
    add_count(&out, rows_number(scope, 0, "runs"), "run");
    if (first) {
        text_addf(&out, text_equal(first, last) ? ", measured on %s" : ", measured from %s to %s",
                  first, last);
    }
    text_add(&out, ".");
    ranking_tell_slo(&out, ranking);
    return text_take(&out);
}

/* Those behind the first two, which the contest's own sentences name. */
static void tell_field(struct strings *part, const struct contest *contest) {
    struct text out = {0};
    size_t placed = 0;
    for (size_t row = contest->first + 1; row < contest->end; row++) {
        double share = ranking_lead(contest->rows, row, contest->first, contest->score);
        if (!isnan(share) && placed++ < MOST_NAMED) {
            text_addf(&out, "%s%s %.0f%%",
                      out.length ? ", " : "As a share of the leader: ", contest_name(contest, row),
                      100 * share);
        }
    }
    if (placed > MOST_NAMED) {
        text_addf(&out, ", and %zu more", placed - MOST_NAMED);
    }
    if (placed > 1 || (placed && !contest->within_slo)) {
        strings_adopt(part, text_format("%s.", out.data));
    }
    text_free(&out);
}

static void tell_winners(struct brief *brief, const struct ranking *ranking) {
    struct strings *part = &brief->parts[BRIEF_WINNERS];
    brief->is_short = brief->standings.contests > MOST_TOLD;
    if (brief->is_short) {
        headline_tell(part, &brief->standings);
        advice_on_rivals(&brief->parts[BRIEF_DOUBTS], &brief->standings);
        return;
    }
    if (!brief->standings.contests && ranking->question.requirement) {
        strings_add(part, "No point meets --require.");
    }
    EACH_CONTEST (contest, ranking) {
        strings_adopt(part, tell_contest(&contest, TELL_RESULT));
        tell_field(part, &contest);
    }
}

/* The rows that tell of one event: the same set-up on the same day. */
static bool is_same_event(const struct rows *changes, size_t a, size_t b) {
    return cell_equal(rows_cell(changes, a, "setup"), rows_cell(changes, b, "setup")) &&
           cell_equal(rows_cell(changes, a, "model"), rows_cell(changes, b, "model")) &&
           !strncmp(rows_text(changes, a, "measured_at"), rows_text(changes, b, "measured_at"),
                    strlen("YYYY-MM-DD"));
}

static char *tell_change(const struct rows *changes, size_t row, size_t others) {
    struct text out = {0};
    text_addf(&out, "On %.10s, %s got %s: ", rows_text(changes, row, "measured_at"),
              ranking_setup(changes, row), rows_text(changes, row, "verdict"));
    const struct column_info *metric = column_named(rows_text(changes, row, "metric"));
    for (const char *at = metric->heading; *at; at++) { /* each usual metric has one, and a unit */
        text_append(&out, *at == '\n' ? " " : at, 1);
    }
    ranking_add_load(&out, changes, row, "x");
    text_add(&out, " went from ");
    spell_figure(&out, rows_number(changes, row, "before"));
    text_add(&out, " to ");
    spell_figure(&out, rows_number(changes, row, "after"));
    text_addf(&out, " %s", metric->unit);
    if (others) {
        text_add(&out, ", along with ");
        add_count(&out, (double)others, "other figure");
    }
    text_add(&out, ".");
    if (rows_text(changes, row, "settings")) {
        text_addf(&out, " A setting changed then: %s.", rows_text(changes, row, "settings"));
    }
    if (!text_equal(rows_text(changes, row, "commit_id"),
                    rows_text(changes, row, "previous_commit_id")) &&
        rows_text(changes, row, "commit_id")) {
        text_addf(&out, " The first commit after it is %s.", rows_text(changes, row, "commit_id"));
    }
    return text_take(&out);
}

/* The latest events, each by its first metric. */
static void tell_changes(struct strings *part, const struct rows *changes) {
    size_t count = rows_count(changes);
    size_t left = count;
    bool *told = mem_zeroed(count + 1, sizeof *told);
    while (left && part->count < MOST_LISTED) {
        size_t latest = count;
        for (size_t row = 0; row < count; row++) {
            bool is_later = latest == count || strncmp(rows_text(changes, row, "measured_at"),
                                                       rows_text(changes, latest, "measured_at"),
                                                       strlen("YYYY-MM-DD")) > 0;
            latest = !told[row] && is_later ? row : latest;
        }
        size_t before = left;
        for (size_t row = 0; row < count; row++) {
            left -= is_same_event(changes, row, latest);
            told[row] = told[row] || is_same_event(changes, row, latest);
        }
        strings_adopt(part, tell_change(changes, latest, before - left - 1));
    }
    if (left) {
        strings_adopt(part, text_format("\"benchdb history\" lists %zu more.", left));
    }
    free(told);
}

static void tell_designs(struct strings *part, const struct rows *designs) {
    size_t most = rows_count(designs) > MOST_LISTED ? 1 : MOST_LISTED;
    for (size_t row = 0; row < rows_count(designs) && row < most; row++) {
        const char *summary = rows_text(designs, row, "summary");
        strings_adopt(
            part,
            rows_count(designs) == 1
                ? text_format("%s.", summary)
                : text_format("In %s: %s.", path_name(rows_text(designs, row, "study")), summary));
    }
    if (rows_count(designs) > MOST_LISTED) {
        strings_adopt(part, text_format("\"benchdb report factors\" has all %zu folders.",
                                        rows_count(designs)));
    }
}

static void tell_doubts(struct strings *part, const struct rows *warnings,
                        const struct standings *standings) {
    size_t most = MOST_LISTED - (part->count > 0);
    for (size_t row = 0; row < rows_count(warnings) && row < most; row++) {
        struct finding_kind kind = finding_kind_of(rows_text(warnings, row, "code"));
        double runs = rows_number(warnings, row, "runs");
        struct text out = {0};
        add_count(&out, runs, "run");
        text_add(&out, " with ");
        finding_add_names(&out, kind.code);
        text_addf(&out, "%s %s", runs > 1 ? ", such as" : ":", ranking_setup(warnings, row));
        standings_add_contest(&out, standings, warnings, row);
        ranking_add_load(&out, warnings, row, "x");
        finding_add_detail(&out, rows_text(warnings, row, "detail"));
        text_addf(&out, ". %s", kind.why ? kind.why : "");
        if (row + 1 == most && rows_count(warnings) > most) {
            text_add(&out, " \"benchdb report checks\" has ");
            add_count(&out, (double)(rows_count(warnings) - most), "more kind");
            text_add(&out, " of warning.");
        }
        strings_adopt(part, text_take(&out));
    }
}

bool brief_read(struct store *store, const struct ranking *ranking, const struct rows *changes,
                struct brief *brief, struct error *error) {
    *brief = (struct brief){.standings = standings_make(ranking)};
    struct rows scope = {0};
    struct rows designs = {0};
    struct rows warnings = {0};
    struct history history = {0};
    bool ok =
        read_query(store, "brief_scope", NULL, &scope, error) &&
        read_query(store, "brief_designs", "study", &designs, error) &&
        read_query(store, "brief_warnings", "-runs,code", &warnings, error) &&
        (changes || rows_number(&scope, 0, "times") < ENOUGH_OCCASIONS ||
         history_read(store, &(struct history_request){.fail_over_pct = NAN}, &history, error));
    if (ok) {
        brief->scope = tell_scope(&scope, ranking);
        tell_winners(brief, ranking);
        tell_changes(&brief->parts[BRIEF_CHANGES], changes ? changes : &history.changes);
        tell_designs(&brief->parts[BRIEF_DESIGN], &designs);
        tell_doubts(&brief->parts[BRIEF_DOUBTS], &warnings, &brief->standings);
        advice_on_runs(&brief->parts[BRIEF_STEPS], &brief->standings, MOST_LISTED);
    }
    history_free(&history);
    rows_free(&warnings);
    rows_free(&designs);
    rows_free(&scope);
    return ok;
}

void brief_free(struct brief *brief) {
    for (size_t i = 0; i < BRIEF_PART_COUNT; i++) {
        strings_free(&brief->parts[i]);
    }
    standings_free(&brief->standings);
    free(brief->scope);
}
