#include "analysis/headline.h"

#include "analysis/split.h"
#include "base/mem.h"
#include "model/spell.h"

#include <math.h>

enum { MOST_LEAGUES = 3, ENOUGH_CHARACTERS = 300 };

/* The bouts that a sentence speaks of: all, or those where one set-up is the favourite. */
struct part {
    const struct league *league;
    const size_t *favourites;
    size_t setup;
};

static bool holds(struct part part, size_t bout) {
    return !part.favourites || part.favourites[bout] == part.setup;
}

/* A model without its folder, and a workload with a word on what a length of 0 means. */
static char *spell_value(const struct contest *contest, const char *column) {
    const char *value = contest_text(contest, contest->first, column);
    if (!value) {
        return text_format("an unknown %s", column);
    }
    return text_equal(column, "model")
               ? mem_strdup(standings_short_model(value))
               : text_format("%s%s", value,
                             text_starts_with(value, "0/") ? " (generating)"
                             : text_ends_with(value, "/0") ? " (reading prompts)"
                                                           : "");
}

/* Each value once. The caller frees them. */
static struct strings values_in(struct part part, const char *column) {
    struct strings values = {0};
    for (size_t i = 0; i < part.league->bout_count; i++) {
        char *value = holds(part, i) ? spell_value(&part.league->bouts[i].contest, column) : NULL;
        if (value && !strings_contain(&values, value)) {
            strings_add(&values, value);
        }
        free(value);
    }
    return values;
}

static void add_values(struct text *out, const char *before, const struct strings *values) {
    text_add(out, before);
    contest_add_list(out, (const char *const *)values->items, values->count);
}

/* Both ends of a split by length name the same cut. */
static void add_place(struct text *out, struct part part, const struct split *split) {
    if (isnan(split->cut)) {
        struct strings values = values_in(part, split->column);
        add_values(out, " on ", &values);
        strings_free(&values);
        return;
    }
    size_t bout = 0;
    while (!holds(part, bout)) {
        bout++;
    }
    const struct contest *contest = &part.league->bouts[bout].contest;
    bool is_above = contest_number(contest, contest->first, split->column) > split->cut;
    ranking_add_number(out, is_above ? " above " : " up to ", round(split->cut), " tokens");
}

/* " NAME wins 3 of 4 cases PLACE, by 20% on average." Returns those wins. */
static size_t tell_wins(struct text *out, struct part part, const struct split *split,
                        const char *noun) {
    const struct score *score = &part.league->scores[part.setup];
    size_t bouts = 0;
    size_t wins = 0;
    size_t measured = 0;
    double logarithms = 0;
    for (size_t i = 0; i < part.league->bout_count; i++) {
        bool is_won = holds(part, i) && part.league->bouts[i].winner == part.setup;
        double lead = is_won ? contest_lead(&part.league->bouts[i].contest) : NAN;
        bouts += holds(part, i);
        wins += is_won;
        measured += lead > 0;
        logarithms += lead > 0 ? log(lead) : 0;
    }
    if (!wins) {
        return 0;
    }
    text_addf(out, " %s wins", score->name);
    if (!split->column && score->entered == 1) {
        text_addf(out, " the one %s that it ran", noun);
    } else if (!split->column && score->entered < bouts) {
        text_addf(out, " %zu of the %zu %ss that it ran", wins, score->entered, noun);
    } else if (bouts > 1) {
        text_addf(out, " %zu of %zu %ss", wins, bouts, noun);
    }
    if (split->column) {
        add_place(out, part, split);
    }
    bool is_mixed = measured && measured < wins;
    if (is_mixed) {
        text_addf(out, ": %zu", measured);
    }
    if (measured) {
        text_add(out, is_mixed ? " by " : ", by ");
        standings_add_lead(out, exp(logarithms / (double)measured));
        text_add(out, measured > 1 ? " on average" : "");
    }
    if (is_mixed) {
        text_addf(out, ", and %zu", wins - measured);
    }
    text_add(out, measured < wins ? " where no rival is shown to meet the SLO." : ".");
    return wins;
}

static void tell_ties(struct text *out, const struct league *league, size_t ties,
                      const char *noun) {
    const char *names[MOST_NAMED];
    size_t count = 0;
    for (size_t i = 0; i < league->score_count; i++) {
        if (league->scores[i].ties && count++ < MOST_NAMED) {
            names[count - 1] = league->scores[i].name;
        }
    }
    if (noun) {
        text_addf(out, " %zu of %zu %ss are ties%s", ties, league->bout_count, noun,
                  count > 2 ? ", among " : " between ");
        contest_add_list(out, names, count);
        text_add(out, ".");
    } else if (ties) {
        text_addf(out, ties == 1 ? " %zu is a tie." : " %zu are ties.", ties);
    }
}

/* Who won the bouts that no sentence has told. */
static void tell_rest(struct text *out, const struct league *league, const size_t *told) {
    const char *names[MOST_NAMED];
    size_t count = 0;
    size_t wins = 0;
    for (size_t i = 0; i < league->score_count; i++) {
        wins += league->scores[i].wins - told[i];
        if (league->scores[i].wins > told[i] && count++ < MOST_NAMED) {
            names[count - 1] = league->scores[i].name;
        }
    }
    if (count) {
        text_addf(out, wins == 1 ? " %zu more goes to " : " %zu more go to ", wins);
        contest_add_list(out, names, count);
        text_add(out, ".");
    }
}

/* Names at most `most` winners, and counts the others. */
static void tell_winners(struct text *out, const struct league *league, const struct split *split,
                         size_t most, const char *noun) {
    size_t *told = mem_zeroed(league->score_count, sizeof *told);
    for (size_t i = 0; i < league->score_count && league->scores[i].wins && most; i++) {
        told[i] = tell_wins(out, (struct part){league, split->favourites, i}, split, noun);
        most -= told[i] > 0;
    }
    tell_rest(out, league, told);
    free(told);
}

/* Where one set-up has all the wins: who is second in most of them. */
static void tell_runner_up(struct text *out, const struct league *league) {
    for (size_t i = 1; i < league->score_count && i <= MOST_NAMED && !league->scores[1].wins; i++) {
        size_t seconds = 0;
        for (const struct bout *bout = league->bouts; bout < league->bouts + league->bout_count;
             bout++) {
            seconds += bout->winner == 0 &&
                       text_equal(contest_name(&bout->contest, bout->contest.first + 1),
                                  league->scores[i].name);
        }
        if (2 * seconds > league->scores->wins) {
            text_addf(out, " The runner-up is %s.", league->scores[i].name);
            return;
        }
    }
}

static void tell_league(struct text *out, const struct league *league,
                        const struct standings *standings) {
    size_t ties = 0;
    size_t foremost = 0; /* the wins of those that a paragraph can name */
    for (size_t i = 0; i < league->bout_count; i++) {
        ties += league->bouts[i].winner == NOBODY;
        foremost += league->bouts[i].winner < MOST_NAMED;
    }
    bool mostly_ties = 2 * ties > league->bout_count;
    bool is_scattered = 2 * foremost < league->bout_count - ties;
    struct split split = mostly_ties || is_scattered ? (struct split){0} : split_find(league);
    struct strings models = values_in((struct part){.league = league}, "model");
    if (models.count < standings->rival_models && !text_equal(split.column, "model")) {
        add_values(out, " On ", &models);
        text_add(out, ":");
    }
    if (mostly_ties) {
        tell_ties(out, league, ties, standings->noun);
        tell_winners(out, league, &split, 1, standings->noun);
    } else if (is_scattered) {
        text_addf(out, " %co set-up wins more than %zu of %zu %ss.", out->length ? 'n' : 'N',
                  league->scores->wins, league->bout_count, standings->noun);
        tell_ties(out, league, ties, NULL);
    } else {
        if (split.column) {
            text_addf(out, " %che winner differs by %s.", out->length ? 't' : 'T', split.noun);
        }
        tell_winners(out, league, &split, MOST_NAMED, standings->noun);
        tell_ties(out, league, ties, NULL);
        tell_runner_up(out, league);
    }
    free(split.favourites);
    strings_free(&models);
}

static size_t count_contested(const struct standings *standings) {
    size_t count = 0;
    EACH_CONTEST (contest, standings->ranking) {
        count += contest_count(&contest, contest_is_rival) > 0;
    }
    return count;
}

/* The largest leagues, as far as there is room. */
static void tell_leagues(struct strings *paragraphs, const struct standings *standings) {
    size_t untold = count_contested(standings);
    size_t length = 0;
    bool is_last = !standings->leagues.count;
    if (is_last && untold > 1) {
        strings_adopt(paragraphs,
                      text_format("Each %s has rivals of its own, so no set-up wins overall.",
                                  standings->noun));
    }
    for (size_t i = 0; !is_last; i++) {
        struct text out = {0};
        tell_league(&out, &standings->leagues.items[i], standings);
        untold -= standings->leagues.items[i].bout_count;
        length += out.length;
        is_last = i + 1 == standings->leagues.count || i + 1 == MOST_LEAGUES ||
                  length > ENOUGH_CHARACTERS;
        if (is_last && untold) {
            text_addf(&out, " Other rivals meet in %zu more %s%s.", untold, standings->noun,
                      untold == 1 ? "" : "s");
        }
        strings_add(paragraphs, text_string(&out) + (out.length > 0));
        text_free(&out);
    }
}

static void tell_division(struct strings *paragraphs, const struct standings *standings) {
    size_t divided = 0;
    size_t overtaken = 0;
    const char *total = "output_throughput";
    struct strings fastest = {0};
    EACH_CONTEST (contest, standings->ranking) {
        size_t row = contest_fastest_in_all(&contest);
        divided += row < contest.end;
        if (row < contest.end &&
            text_equal(contest_text(&contest, row, "figure"), "tput_per_gpu")) {
            total = "total_throughput";
        }
        if (row < contest.end && row != contest.first) {
            overtaken++;
            if (!strings_contain(&fastest, contest_name(&contest, row))) {
                strings_add(&fastest, contest_name(&contest, row));
            }
        }
    }
    if (overtaken) {
        struct text out = {0};
        text_addf(
            &out,
            "One user's speed is divided by the GPUs here. In total, another set-up is faster in %zu of %zu %ss",
            overtaken, divided, standings->noun);
        add_values(&out, ": ", &fastest);
        text_addf(&out, ". \"--by %s\" ranks by that.", total);
        strings_adopt(paragraphs, text_take(&out));
    }
    strings_free(&fastest);
}

static void tell_waiver(struct strings *paragraphs, const struct standings *standings) {
    size_t winners = count_contested(standings);
    size_t waived = 0;
    EACH_CONTEST (contest, standings->ranking) {
        waived += contest_misses_slo(&contest) && contest_count(&contest, contest_is_rival);
    }
    if (waived && waived == winners) {
        strings_add(paragraphs,
                    "No winner is shown to meet the SLO, so its limits on latency are left out.");
    } else if (waived) {
        strings_adopt(
            paragraphs,
            text_format(
                "For %zu of the %zu winners, the SLO's limits on latency are left out, since nobody is shown to meet them.",
                waived, winners));
    }
}

/* The first thing that keeps a contest from having any order. */
static void tell_lack(struct strings *paragraphs, const struct standings *standings) {
    const char *lack = NULL;
    size_t count = 0;
    EACH_CONTEST (contest, standings->ranking) {
        if (!contest_is_placed(&contest, contest.first) && contest_meets(&contest, contest.first)) {
            lack = lack ? lack : ranking_lack(contest.rows, contest.first);
            count += text_equal(lack, ranking_lack(contest.rows, contest.first));
        }
    }
    if (lack) {
        strings_adopt(paragraphs,
                      text_format("In %zu of %zu %ss, no %s is known, so nothing can be ranked.%s",
                                  count, standings->contests, standings->noun, lack,
                                  text_equal(lack, "price")
                                      ? " Set one with \"benchdb price HARDWARE=USD\"."
                                  : text_equal(lack, "GPU count")
                                      ? " Give it with \"benchdb label gpus=N\" and a filter."
                                      : ""));
    }
}

static void add_end(struct text *out, const char *before, const struct contest *contest) {
    char *workload = spell_value(contest, "workload");
    text_add(out, before);
    ranking_add_score(out, contest->rows, contest->first, contest->score);
    text_addf(out, " on %s", workload);
    free(workload);
}

/* The ends of one model's figure, which a table that is cut short may lack. */
static void tell_range(struct text *out, const struct standings *standings) {
    struct contest ends[2] = {0};
    double least = INFINITY;
    double most = -INFINITY;
    EACH_CONTEST (contest, standings->ranking) {
        double score = contest_number(&contest, contest.first, contest.score);
        if (standings->has_models || !text_equal(contest_text(&contest, contest.first, "figure"),
                                                 contest_text(&contest, 0, "figure"))) {
            return;
        }
        ends[0] = score < least ? contest : ends[0];
        ends[1] = score > most ? contest : ends[1];
        least = fmin(least, score);
        most = fmax(most, score);
    }
    if (least < most) {
        add_end(out, " The results range from ", &ends[0]);
        add_end(out, " to ", &ends[1]);
        text_add(out, ".");
    }
}

void headline_tell(struct strings *paragraphs, const struct standings *standings) {
    size_t before = paragraphs->count;
    tell_leagues(paragraphs, standings);
    tell_division(paragraphs, standings);
    tell_waiver(paragraphs, standings);
    tell_lack(paragraphs, standings);
    if (standings->contests && paragraphs->count == before && !count_contested(standings)) {
        struct text out = {0};
        text_add(
            &out,
            rows_count(&standings->winners)
                ? "Wherever set-ups meet, none has a load that counts, so none is the winner."
                : "No set-up met a rival on the same model, workload and loads, so none is the winner.");
        tell_range(&out, standings);
        strings_adopt(paragraphs, text_take(&out));
    }
}
