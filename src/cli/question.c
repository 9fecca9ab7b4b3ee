#include "cli/question.h"

#include <math.h>

const struct option question_options[] = {
    {"by", "throughput|cost",
     "rank by output tokens/s per GPU (the default), or by dollars per token", 0},
    {"demand-rps", "N", "size each deployment for N requests/s", 0},
    {0},
};

bool question_ask(const struct args *args, struct store *store, struct ranking *ranking,
                  struct error *error) {
    ranking->by_cost = text_equal(args_text(args, "by", ""), "cost");
    ranking->demand_rps = NAN;
    if (!args_number(args, "demand-rps", 0, &ranking->demand_rps, error)) {
        return false;
    }
    if (ranking->demand_rps == 0 || ranking->demand_rps > 1e9) {
        return FAIL(error, "--demand-rps takes a number above 0, up to 1e9");
    }
    store_ask_ranking(store, ranking->by_cost, ranking->demand_rps);
    return true;
}
