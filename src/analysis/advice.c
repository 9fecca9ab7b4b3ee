#include "analysis/advice.h"

#include "analysis/sentences.h"
#include "base/mem.h"

#include <ctype.h>
#include <math.h>

/* So many wins without a loss come by chance once in sixteen times. */
enum { CONVINCING_WINS = 5 };

struct advice {
    bool (*applies)(const struct contest *contest);
    const char *what;
    const char *remedy;
};

static bool lacks_model(const struct contest *contest) {
    return !contest_text(contest, contest->first, "model") &&
           contest_count(contest, contest_is_rival);
}

static bool lacks_gpus(const struct contest *contest) {
    return contest_is_amount(contest) && !contest_is_for_one_user(contest) &&
           contest_count(contest, contest_is_rival) && contest_count(contest, contest_lacks_gpus);
}

static bool is_unjudged(const struct contest *contest) {
    return contest_misses_slo(contest) && contest_text(contest, contest->first, "unjudged");
}

static bool misses(const struct contest *contest) {
    return contest_misses_slo(contest) && !is_unjudged(contest);
}

static bool has_room(const struct contest *contest) {
    return contest_is_served(contest) && contest_has_room(contest, contest->first);
}

static void advise(struct strings *paragraphs, const struct standings *standings,
                   struct advice advice) {
    size_t count = 0;
    EACH_CONTEST (contest, standings->ranking) {
        count += advice.applies(&contest);
    }
    if (count == standings->contests && count) {
        strings_adopt(paragraphs, text_format("%c%s. %s", toupper((unsigned char)*advice.what),
                                              advice.what + 1, advice.remedy));
    } else if (count) {
        strings_adopt(paragraphs,
                      text_format("In %zu of %zu %ss, %s. %s", count, standings->contests,
                                  standings->noun, advice.what, advice.remedy));
    }
}

void advice_on_rivals(struct strings *paragraphs, const struct standings *standings) {
    static const struct advice doubts[] = {
        {lacks_model, "the rivals don't record their model", "They may not be comparable."},
        {lacks_gpus, "GPU counts are unknown", "A larger deployment may win by its size alone."},
        {contest_mixes_precisions, "the rivals differ in precision",
         "Speed says nothing of quality."}};
    for (size_t i = 0; i < COUNT(doubts); i++) {
        advise(paragraphs, standings, doubts[i]);
    }
}

/* The first contest whose winner may change. */
static void advise_on_upset(struct strings *paragraphs, const struct standings *standings) {
    struct text upset = {0};
    EACH_CONTEST (contest, standings->ranking) {
        tell_upset(&upset, &contest);
        if (upset.length) {
            struct text out = {0};
            text_add(&out, "The winner");
            standings_add_contest(&out, standings, contest.rows, contest.first);
            text_addf(&out, " may change.%s", upset.data);
            strings_adopt(paragraphs, text_take(&out));
            break;
        }
    }
    text_free(&upset);
}

static void advise_on_unjudged(struct strings *paragraphs, const struct standings *standings) {
    struct text codes = {0};
    EACH_CONTEST (contest, standings->ranking) {
        text_add(&codes,
                 is_unjudged(&contest) ? contest_text(&contest, contest.first, "unjudged") : "");
    }
    struct text what = {0};
    struct text remedy = {0};
    text_add(&what, "the SLO can't be judged, since the files tell no ");
    ranking_add_latencies(&what, text_string(&codes));
    ranking_add_waiver(&remedy, text_string(&codes));
    advise(paragraphs, standings, (struct advice){is_unjudged, what.data, remedy.data});
    text_free(&remedy);
    text_free(&what);
    text_free(&codes);
}

/* One set-up wins often and never loses, so its small leads bear one another out. */
static bool is_settled(const struct leagues *leagues) {
    return leagues->count == 1 && leagues->items->scores[0].wins >= CONVINCING_WINS &&
           !(leagues->items->score_count > 1 && leagues->items->scores[1].wins);
}

void advice_on_runs(struct strings *paragraphs, const struct standings *standings, size_t most) {
    advise_on_upset(paragraphs, standings);
    advise(paragraphs, standings,
           (struct advice){
               misses, "nothing is shown to meet the SLO",
               "If these limits are not yours, set them: benchdb slo ttft_ms=N tpot_ms=N"});
    advise_on_unjudged(paragraphs, standings);
    if (!is_settled(&standings->leagues)) {
        advise(paragraphs, standings,
               (struct advice){contest_is_close, "the lead is under 10% and rests on one run",
                               "Repeat the first two set-ups three times."});
    }
    advise(paragraphs, standings,
           (struct advice){has_room, "the SLO is still met at the highest load measured",
                           "Find the limit: benchdb collect http --url URL --search concurrency"});
    while (paragraphs->count > most) {
        free(paragraphs->items[--paragraphs->count]);
    }
}
