#include "analysis/leagues.h"

#include "base/mem.h"
#include "base/order.h"

/* One set-up in one contest. */
struct entry {
    const char *name;
    size_t contest; /* its place among those with a rival */
    size_t row;
    size_t league;
};

struct field {
    struct {
        struct contest *items;
        size_t count;
        size_t capacity;
    } contests;
    struct {
        struct entry *items;
        size_t count;
        size_t capacity;
    } entries;
};

static struct field gather(const struct ranking *ranking) {
    struct field field = {0};
    EACH_CONTEST (contest, ranking) {
        if (!contest_count(&contest, contest_is_rival)) {
            continue;
        }
        for (size_t row = contest.first; row < contest.end; row++) {
            *LIST_PUSH(&field.entries) =
                (struct entry){contest_name(&contest, row), field.contests.count, row, 0};
        }
        *LIST_PUSH(&field.contests) = contest;
    }
    return field;
}

static int by_league_and_name(const void *left, const void *right) {
    const struct entry *a = left;
    const struct entry *b = right;
    int order = ORDER(a->league, b->league);
    order = order ? order : order_texts(a->name, b->name);
    return order ? order : ORDER(a->row, b->row);
}

static size_t root_of(size_t *parents, size_t item) {
    while (parents[item] != item) {
        item = parents[item] = parents[parents[item]];
    }
    return item;
}

/* Two contests are of one league if a set-up is in both. Sorts the entries by league. */
static void join_contests(struct field *field) {
    struct entry *entries = field->entries.items;
    size_t *parents = mem_zeroed(field->contests.count, sizeof *parents);
    for (size_t i = 0; i < field->contests.count; i++) {
        parents[i] = i;
    }
    qsort(entries, field->entries.count, sizeof *entries, by_league_and_name);
    for (size_t i = 1; i < field->entries.count; i++) {
        if (text_equal(entries[i].name, entries[i - 1].name)) {
            size_t root = root_of(parents, entries[i - 1].contest);
            parents[root_of(parents, entries[i].contest)] = root;
        }
    }
    for (size_t i = 0; i < field->entries.count; i++) {
        entries[i].league = root_of(parents, entries[i].contest);
    }
    qsort(entries, field->entries.count, sizeof *entries, by_league_and_name);
    free(parents);
}

/* Of entries that have one name. */
static struct score add_up(const struct field *field, const struct entry *entries, size_t count) {
    struct score score = {.name = entries->name, .entered = count};
    double logarithms = 0;
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        const struct contest *contest = &field->contests.items[entry->contest];
        double share = ranking_lead(contest->rows, entry->row, contest->first, contest->score);
        bool is_tied = contest_is_tied(contest, entry->row);
        score.ties += is_tied;
        score.wins += !is_tied && entry->row == contest->first;
        score.placed += share > 0;
        logarithms += share > 0 ? log(share) : 0;
    }
    score.share = exp(logarithms / (double)score.placed);
    return score;
}

static int by_wins(const void *left, const void *right) {
    const struct score *a = left;
    const struct score *b = right;
    int order = ORDER(b->wins, a->wins);
    order = order ? order : ORDER(b->ties, a->ties);
    order = order ? order : ORDER(b->placed, a->placed);
    order = order ? order : order_numbers(b->share, a->share);
    return order ? order : order_texts(a->name, b->name);
}

static int by_row(const void *left, const void *right) {
    return ORDER(((const struct bout *)left)->contest.first,
                 ((const struct bout *)right)->contest.first);
}

static struct league make_league(const struct field *field, const struct entry *entries,
                                 size_t count) {
    struct league league = {.bouts = mem_zeroed(count, sizeof *league.bouts),
                            .scores = mem_zeroed(count, sizeof *league.scores)};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && text_equal(entries[end].name, entries[first].name)) {
            end++;
        }
        league.scores[league.score_count++] = add_up(field, entries + first, end - first);
    }
    qsort(league.scores, league.score_count, sizeof *league.scores, by_wins);
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        const struct contest *contest = &field->contests.items[entry->contest];
        if (entry->row == contest->first) {
            size_t leader = 0; /* the scores of those that lead come first */
            while (!text_equal(league.scores[leader].name, entry->name)) {
                leader++;
            }
            league.bouts[league.bout_count++] =
                (struct bout){*contest, contest_is_tied(contest, entry->row) ? NOBODY : leader};
        }
    }
    qsort(league.bouts, league.bout_count, sizeof *league.bouts, by_row);
    return league;
}

static void league_free(struct league *league) {
    free(league->bouts);
    free(league->scores);
}

static int by_size(const void *left, const void *right) {
    const struct league *a = left;
    const struct league *b = right;
    return a->bout_count != b->bout_count ? ORDER(b->bout_count, a->bout_count)
                                          : by_row(a->bouts, b->bouts);
}

struct leagues leagues_find(const struct ranking *ranking) {
    struct leagues leagues = {0};
    struct field field = gather(ranking);
    const struct entry *entries = field.entries.items;
    if (!entries) {
        return leagues;
    }
    join_contests(&field);
    for (size_t first = 0, end = 0; first < field.entries.count; first = end) {
        while (end < field.entries.count && entries[end].league == entries[first].league) {
            end++;
        }
        struct league league = make_league(&field, entries + first, end - first);
        if (league.bout_count > 1) {
            *LIST_PUSH(&leagues) = league;
        } else {
            league_free(&league);
        }
    }
    if (leagues.count) {
        qsort(leagues.items, leagues.count, sizeof *leagues.items, by_size);
    }
    free(field.contests.items);
    free(field.entries.items);
    return leagues;
}

void leagues_free(struct leagues *leagues) {
    for (size_t i = 0; i < leagues->count; i++) {
        league_free(&leagues->items[i]);
    }
    free(leagues->items);
}

struct rows leagues_tally(const struct leagues *leagues, size_t most) {
    struct rows rows = {.names = strings_split("set-up,wins,ties,entered,placed,share", ',')};
    for (size_t i = 0; i < leagues->count; i++) {
        const struct league *league = &leagues->items[i];
        for (const struct score *score = league->scores;
             score < league->scores + league->score_count; score++) {
            if ((score->wins || score->ties || score->entered > 1) && rows_count(&rows) < most) {
                rows_add_text(&rows, score->name);
                rows_add_integer(&rows, (int64_t)score->wins);
                rows_add_integer(&rows, (int64_t)score->ties);
                rows_add_integer(&rows, (int64_t)score->entered);
                rows_add_integer(&rows, (int64_t)score->placed);
                rows_add_real(&rows, score->share);
            }
        }
    }
    return rows;
}
