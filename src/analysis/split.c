#include "analysis/split.h"

#include "base/mem.h"
#include "base/order.h"

/* The first of several that do equally well is taken. */
static const struct {
    const char *column;
    const char *noun;
    bool is_length;
} factors[] = {{"model", "model", false},
               {"workload", "workload", false},
               {"input_length", "input length", true},
               {"depth", "depth", true},
               {"output_length", "output length", true}};

struct mark {
    const char *text;
    double length;
    size_t bout;
    size_t winner;
};

static int by_value(const void *left, const void *right) {
    const struct mark *a = left;
    const struct mark *b = right;
    int order = order_texts(a->text, b->text);
    return order ? order : order_numbers(a->length, b->length);
}

/* Where the marks are best cut in two, for the two set-ups that win most; 0 if nowhere. */
static size_t find_cut(const struct mark *marks, size_t count) {
    double whole = 0;
    for (size_t i = 0; i < count; i++) {
        whole += (marks[i].winner == 0) - (marks[i].winner == 1);
    }
    size_t cut = 0;
    double below = 0;
    double most = fabs(whole);
    for (size_t i = 1; i < count && !isnan(marks->length); i++) {
        below += (marks[i - 1].winner == 0) - (marks[i - 1].winner == 1);
        if (by_value(&marks[i - 1], &marks[i]) && fabs(below) + fabs(whole - below) > most) {
            most = fabs(below) + fabs(whole - below);
            cut = i;
        }
    }
    return cut;
}

/* Gives a group its favourite, and returns that one's wins. `wins` is all 0, before and after. */
static size_t settle(const struct mark *marks, size_t count, size_t *wins, size_t *favourites) {
    size_t favourite = NOBODY;
    size_t most = 0;
    for (const struct mark *mark = marks; mark < marks + count; mark++) {
        size_t own = mark->winner == NOBODY ? 0 : ++wins[mark->winner];
        favourite = own > most || (own && own == most && mark->winner < favourite) ? mark->winner
                                                                                   : favourite;
        most = own > most ? own : most;
    }
    for (const struct mark *mark = marks; mark < marks + count; mark++) {
        favourites[mark->bout] = favourite;
        if (mark->winner != NOBODY) {
            wins[mark->winner] = 0;
        }
    }
    return most;
}

/* Returns how many wins go to the favourite of their group, less a quarter for each group past two;
 * 0 if the groups are too small to show a pattern. */
static double try_factor(const struct league *league, size_t factor, struct split *split) {
    size_t count = league->bout_count;
    bool is_length = factors[factor].is_length;
    struct mark *marks = mem_zeroed(count, sizeof *marks);
    size_t *wins = mem_zeroed(league->score_count, sizeof *wins);
    for (size_t i = 0; i < count; i++) {
        const struct contest *contest = &league->bouts[i].contest;
        marks[i] =
            (struct mark){is_length ? NULL : contest_text(contest, contest->first, split->column),
                          is_length ? contest_number(contest, contest->first, split->column) : NAN,
                          i, league->bouts[i].winner};
    }
    qsort(marks, count, sizeof *marks, by_value);
    size_t cut = is_length ? find_cut(marks, count) : 0;
    split->cut = cut ? marks[cut - 1].length : NAN;
    size_t explained = 0;
    size_t groups = 0;
    bool is_thin = false;
    for (size_t first = 0, end = 0; first < count; first = end, groups++) {
        while (end < count &&
               (is_length ? first || !cut || end < cut : !by_value(&marks[first], &marks[end]))) {
            end++;
        }
        size_t own = settle(marks + first, end - first, wins, split->favourites);
        explained += own;
        is_thin |= is_length && own < 2;
    }
    free(wins);
    free(marks);
    is_thin |= groups > MOST_NAMED && 2 * groups > count;
    return is_thin ? 0 : (double)explained - fmax((double)groups - 2, 0) / 4;
}

struct split split_find(const struct league *league) {
    size_t decided = 0;
    for (size_t i = 0; i < league->score_count; i++) {
        decided += league->scores[i].wins;
    }
    /* A factor has to account for over half of the wins that are not the leader's. */
    double most = (double)(decided + league->scores->wins) / 2;
    struct split best = {0};
    for (size_t i = 0; i < COUNT(factors); i++) {
        struct split split = {factors[i].column, factors[i].noun, NAN,
                              mem_zeroed(league->bout_count, sizeof(size_t))};
        double explained = try_factor(league, i, &split);
        if (explained > most) {
            free(best.favourites);
            best = split;
            most = explained;
        } else {
            free(split.favourites);
        }
    }
    return best;
}
