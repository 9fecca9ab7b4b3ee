#include "cli/curves.h"

#include "base/mem.h"
#include "cli/say.h"

enum { MOST_LISTED = 60, MOST_DESIGNS = 4, MOST_DOUBTS = 2 };

static char *heading_of(const struct rows *curves, size_t row) {
    const char *model = rows_text(curves, row, "model");
    const char *workload = rows_text(curves, row, "workload");
    return text_format("%s, %s", model ? model : "no model", workload ? workload : "no workload");
}

static void list_curves(const struct rows *curves) {
    char *last = NULL;
    for (size_t row = 0; row < rows_count(curves) && row < MOST_LISTED; row++) {
        char *heading = heading_of(curves, row);
        if (!text_equal(heading, last)) {
            say("  %s", heading);
        }
        free(last);
        last = heading;
        size_t points = (size_t)rows_number(curves, row, "points");
        size_t runs = (size_t)rows_number(curves, row, "runs");
        const char *setup = rows_text(curves, row, "setup");
        say("    %s: %zu point%s, %zu run%s", setup ? setup : "default", points, say_plural(points),
            runs, say_plural(runs));
    }
    free(last);
    if (rows_count(curves) > MOST_LISTED) {
        say("  and %zu more", rows_count(curves) - MOST_LISTED);
    }
}

static void tell_designs(const struct census *census) {
    for (size_t i = 0; i < census->designs.count && i < MOST_DESIGNS; i++) {
        bool several = census->designs.count > 1;
        say("  %s%s%s", several ? census->studies.items[i] : "", several ? ": " : "",
            census->designs.items[i]);
    }
    if (census->designs.count > MOST_DESIGNS) {
        say("  and %zu more folders", census->designs.count - MOST_DESIGNS);
    }
    for (size_t i = 0; i < census->doubts.count && i < MOST_DOUBTS; i++) {
        const struct doubt *doubt = &census->doubts.items[i];
        if (text_equal(doubt->other_role, "setup")) {
            say("  %s (%s) keeps set-ups from being rivals, though %s.", doubt->factor,
                doubt->examples, doubt->reason);
            say("  To rank them together, write in benchdb.yaml:  roles: {%s: setup}",
                doubt->factor);
            continue;
        }
        say("  %s (%s) counts as set-up: %s.", doubt->factor, doubt->examples, doubt->reason);
        say("  If it is %s %s, write in benchdb.yaml:  roles: {%s: %s}",
            text_equal(doubt->other_role, "repeat") ? "a" : "the", doubt->other_role, doubt->factor,
            doubt->other_role);
    }
}

void curves_tell(const struct census *census, const char *lead, bool with_list) {
    if (!census->curves) {
        return;
    }
    char *single = text_format(", %zu of one point", census->single);
    say("%s%zu run%s on %zu curve%s%s%s", lead, census->runs, say_plural(census->runs),
        census->curves, say_plural(census->curves), census->single ? single : "",
        with_list ? ":" : "");
    free(single);
    if (with_list) {
        list_curves(&census->list);
    }
    tell_designs(census);
}
