/* The rows of the ranking that compete: the curves of one model, workload and kind of run. */
#ifndef BENCHDB_ANALYSIS_CONTEST_H
#define BENCHDB_ANALYSIS_CONTEST_H

#include "analysis/ranking.h"

enum { MOST_NAMED = 3 /* in one sentence */ };

struct contest {
    const struct ranking *ranking;
    const struct rows *rows;
    size_t first; /* the leader, if there is one */
    size_t end;
    bool within_slo;   /* somebody has a rank; if not, the order without the SLO counts */
    const char *score; /* the column that gives that order */
    const char *load;  /* and that of the load at it */
};

typedef bool row_test(const struct contest *contest, size_t row);

/* The one that starts at that row. Past the last row, it is empty. */
struct contest contest_at(const struct ranking *ranking, size_t first);

#define EACH_CONTEST(contest, ranking)                                                             \
    for (struct contest contest = contest_at(ranking, 0); (contest).first < (contest).end;         \
         (contest) = contest_at(ranking, (contest).end))

static inline double contest_number(const struct contest *contest, size_t row, const char *column) {
    return rows_number(contest->rows, row, column);
}

static inline const char *contest_text(const struct contest *contest, size_t row,
                                       const char *column) {
    return rows_text(contest->rows, row, column);
}

static inline const char *contest_name(const struct contest *contest, size_t row) {
    return ranking_setup(contest->rows, row);
}

static inline bool contest_is_solo(const struct contest *contest) {
    return contest->first + 1 == contest->end;
}

row_test contest_meets, contest_is_ranked, contest_fails, contest_is_doubted;

/* The row has a place in the order that counts; and that, but no GPU count. */
row_test contest_is_placed, contest_lacks_gpus;

/* Its summary leaves the SLO open, and the estimate falls short of it. */
row_test contest_likely_fails;

/* With the leader; or, for the leader, with the next. */
row_test contest_is_tied;

/* The row meets the SLO at the highest load that was measured. */
row_test contest_has_room;

/* The row does best at the highest load that it ran, which is below the leader's. */
row_test contest_stops_early;

/* The row is a rival that the leader was held against on equal terms. One that never worked is
 * none, nor is one that may be better at a load that was not tried or not judged. */
row_test contest_is_rival;

size_t contest_count(const struct contest *contest, row_test *test);

/* The row that is best in a column, where `sign` is 1 if higher is better; `end` if none has it. */
size_t contest_best_in(const struct contest *contest, const char *column, double sign);

bool contest_is_served(const struct contest *contest);

/* Whether nobody is shown to meet the SLO, and somebody leads without it. */
bool contest_misses_slo(const struct contest *contest);

/* Whether the figure is an amount that a set-up serves, and so grows with the load. */
bool contest_is_amount(const struct contest *contest);

/* Whether the load in that column is one request at a time; and the same of the leader's figure. */
bool contest_is_one_user(const struct contest *contest, size_t row, const char *load);
bool contest_is_for_one_user(const struct contest *contest);

/* The score at the row's estimated limit; NaN if not one more user fits below that limit. */
double contest_estimated_score(const struct contest *contest, size_t row);

/* How many times as good the leader is as the next; NaN if that has no place. */
double contest_lead(const struct contest *contest);

/* Whether that lead is small, and one of the two has no repeat. */
bool contest_is_close(const struct contest *contest);

/* Whether the leader and a rival are known to differ in precision, and the question is only of
 * speed or cost. */
bool contest_mixes_precisions(const struct contest *contest);

/* One user gains nothing from a figure per GPU. Where that ranks rivals with different counts of
 * GPUs, this is the row with the most in all, or the leader if it is within 2%; else `end`. */
size_t contest_fastest_in_all(const struct contest *contest);
double contest_score_in_all(const struct contest *contest, size_t row);

/* Adds "BEFORE a, b and c" for the rows that pass, and then the ending for one or for several.
 * Returns how many they are. */
size_t contest_add_names(struct text *out, const struct contest *contest, row_test *test,
                         const char *before, const char *one, const char *several);

/* "BEFORE 950 output tokens/s at concurrency 8", from those two columns. */
void contest_add_result(struct text *out, const struct contest *contest, const char *before,
                        size_t row, const char *score, const char *load);

/* "a, b and c"; or, of more than MOST_NAMED, "a, b and 5 more", for which it reads only two. */
void contest_add_list(struct text *out, const char *const *names, size_t count);

#endif
