#include "cli/question.h"

#include "analysis/choices.h"
#include "base/mem.h"

#include <math.h>

const struct option question_options[] = {
    {"by", "FIGURE",
     "rank by throughput (the default), by cost, or by any figure of points, cost or measures; -FIGURE if lower is better, +FIGURE if higher is",
     0},
    {"require", "SQL", "only the points that meet this condition on those figures take part", 0},
    {"proven", NULL, "count only the loads that are proven to meet the SLO, and no likely ones", 0},
    {"demand-rps", "N", "size each deployment for N requests/s", 0},
    {0},
};

static bool choose_figure(const char *typed, const struct strings *figures,
                          struct question *question, struct error *error) {
    const char *name = typed + (*typed == '-' || *typed == '+');
    question->figure = text_equal(name, "cost") ? COST_FIGURE : name;
    question->lower_is_better =
        *typed == '-' || (*typed != '+' && choices_direction(question->figure) == LOWER);
    return choices_check("figure", question->figure, figures, error);
}

/* For a misspelt name, the message lists the right ones. */
static bool blame_requirement(const struct error *cause, const struct strings *figures,
                              struct error *error) {
    static const char unknown[] = "no such column: ";
    if (text_starts_with(cause->message, unknown)) {
        const char *name = cause->message + strlen(unknown);
        char *typed = mem_strndup(name, strcspn(name, ";"));
        (void)choices_check("figure", typed, figures, error);
        free(typed);
    }
    return FAIL(error, "--require: %s", cause->message);
}

bool question_ask(const struct args *args, struct store *store, struct question *question,
                  struct error *error) {
    *question = (struct question){.requirement = args_text(args, "require", NULL),
                                  .only_proven = args_has(args, "proven"),
                                  .demand_rps = NAN};
    if (!args_number(args, "demand-rps", 0, &question->demand_rps, error)) {
        return false;
    }
    if (question->demand_rps == 0 || question->demand_rps > 1e9) {
        return FAIL(error, "--demand-rps takes a number above 0, up to 1e9");
    }
    const char *by = args_text(args, "by", "throughput");
    bool is_usual = text_equal(by, "throughput");
    struct strings figures =
        is_usual && !question->requirement ? (struct strings){0} : store_figures(store, false);
    struct error cause = {0};
    bool ok =
        (is_usual || choose_figure(by, &figures, question, error)) &&
        (store_ask_ranking(store, question, &cause) || blame_requirement(&cause, &figures, error));
    strings_free(&figures);
    return ok;
}
