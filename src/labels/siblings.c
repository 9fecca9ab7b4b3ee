/* Kin are parted in steps: by measured lengths, by whether their load is their number of requests,
 * and then by each kind of doubtful word. A step sees only the runs that those before left
 * together.
 */
#include "labels/siblings.h"

#include "base/mem.h"
#include "base/order.h"

#define FAR_APART 1.5    /* mean lengths that are never one curve */
#define OTHER_COUNT 1.05 /* request counts that differ by more than a few unreported failures */

struct group {
    struct sibling *items;
    size_t count;
};

typedef int order_of(const void *a, const void *b, void *context);

static void sort(struct group group, order_of *order, size_t context) {
    if (group.count > 1) {
        qsort_r(group.items, group.count, sizeof *group.items, order, &context);
    }
}

/* Takes the first runs that are equal in that order off a sorted group. */
static struct group take(struct group *group, order_of *order, size_t context) {
    struct group first = {group->items, group->count > 0};
    while (first.count < group->count && !order(first.items, &first.items[first.count], &context)) {
        first.count++;
    }
    *group = (struct group){group->items + first.count, group->count - first.count};
    return first;
}

const char *sibling_words(const struct sibling *sibling, size_t kind) {
    const char *words = sibling->doubts ? sibling->doubts : "";
    while (kind-- && *words) {
        words += strcspn(words, "\t");
        words += *words != '\0';
    }
    return words;
}

static int by_words(const void *left, const void *right, void *kind) {
    const char *a = sibling_words(left, *(size_t *)kind);
    const char *b = sibling_words(right, *(size_t *)kind);
    size_t length = strcspn(a, "\t");
    int order = order_numbers((double)length, (double)strcspn(b, "\t"));
    return order ? order : memcmp(a, b, length);
}

static int by_load(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct sibling *a = left;
    const struct sibling *b = right;
    int order = order_numbers(a->verdict.requests, b->verdict.requests);
    for (size_t i = 0; i < LOAD_PARTS && !order; i++) {
        order = order_numbers(a->load[i], b->load[i]);
    }
    return order;
}

static bool drops(const struct sibling *sibling, size_t kind) {
    return sibling->verdict.dropped >> kind & 1;
}

/* Runs whose words of this kind are dropped count as runs that have none. */
static int by_kept_words(const void *left, const void *right, void *kind) {
    static const struct sibling wordless;
    return by_words(drops(left, *(size_t *)kind) ? &wordless : left,
                    drops(right, *(size_t *)kind) ? &wordless : right, kind);
}

static void set_dropped(struct group group, size_t kind, bool dropped) {
    for (size_t i = 0; i < group.count; i++) {
        unsigned *set = &group.items[i].verdict.dropped;
        *set = (*set & ~(1U << kind)) | (unsigned)dropped << kind;
    }
}

static bool all_equal(struct group group, order_of *order, size_t context) {
    take(&group, order, context);
    return !group.count;
}

static bool may_drop(struct group same_words, size_t kind) {
    bool may = DOUBT_ORDER[kind] != DOUBT_FOLDER_ID || all_equal(same_words, by_load, 0);
    for (size_t i = 0; may && i < same_words.count; i++) {
        may = drops(&same_words.items[i], kind) &&
              !(DOUBT_ORDER[kind] == DOUBT_NUMBER && same_words.items[i].numbers_refuted);
    }
    return may;
}

/* A word stays if it is all that tells one of its runs from another of that load. The others go,
 * if that joins anything. */
static void decide_words(struct group group, size_t kind) {
    sort(group, by_load, 0);
    for (struct group rest = group; rest.count;) {
        struct group point = take(&rest, by_load, 0);
        set_dropped(point, kind, all_equal(point, by_words, kind));
    }
    sort(group, by_words, kind);
    size_t joined = 0;
    for (struct group rest = group; rest.count;) {
        struct group same = take(&rest, by_words, kind);
        bool dropped = may_drop(same, kind);
        set_dropped(same, kind, dropped && strcspn(sibling_words(same.items, kind), "\t"));
        joined += dropped;
    }
    if (joined < 2) {
        set_dropped(group, kind, false);
    }
}

static void settle_words(struct group group, size_t kind) {
    while (kind < DOUBT_KINDS && all_equal(group, by_words, kind)) {
        kind++;
    }
    if (kind < DOUBT_KINDS) {
        decide_words(group, kind);
        sort(group, by_kept_words, kind);
        while (group.count) {
            settle_words(take(&group, by_kept_words, kind), kind + 1);
        }
    }
}

static int by_x_name(const void *left, const void *right, void *unused) {
    (void)unused;
    return (((const struct sibling *)left)->verdict.requests > 0) -
           (((const struct sibling *)right)->verdict.requests > 0);
}

static void settle_requests(struct group group) {
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < group.count; i++) {
        double sent = group.items[i].mostly_failed ? NAN : group.items[i].unpaced;
        least = fmin(least, sent);
        most = fmax(most, sent);
    }
    if (most > least * OTHER_COUNT) {
        for (size_t i = 0; i < group.count; i++) {
            group.items[i].verdict.requests = fmax(group.items[i].unpaced, 0);
        }
        sort(group, by_x_name, 0);
    }
    while (group.count) {
        settle_words(take(&group, by_x_name, 0), 0);
    }
}

/* The length of a run that mostly failed says little, so it has no say. */
static double length_of(const struct sibling *sibling, size_t length) {
    return sibling->mostly_failed ? NAN : sibling->lengths[length];
}

static int by_length(const void *left, const void *right, void *length) {
    return order_numbers(length_of(left, *(size_t *)length), length_of(right, *(size_t *)length));
}

static int by_settled_length(const void *left, const void *right, void *length) {
    return order_numbers(((const struct sibling *)left)->verdict.lengths[*(size_t *)length],
                         ((const struct sibling *)right)->verdict.lengths[*(size_t *)length]);
}

static double spread(const struct sibling *low, const struct sibling *high, size_t length) {
    return fmax(high->lengths[length], 1) / fmax(low->lengths[length], 1);
}

/* Parts a sorted group at its widest gap until no piece spreads too far, and names each piece by
 * its median, to three digits. */
static void name_lengths(struct group group, size_t length) {
    while (spread(group.items, &group.items[group.count - 1], length) >= FAR_APART) {
        size_t cut = 1;
        for (size_t i = 2; i < group.count; i++) {
            bool wider = spread(&group.items[i - 1], &group.items[i], length) >
                         spread(&group.items[cut - 1], &group.items[cut], length);
            cut = wider ? i : cut;
        }
        struct group pieces[] = {{group.items, cut}, {group.items + cut, group.count - cut}};
        bool larger = pieces[1].count > pieces[0].count;
        name_lengths(pieces[!larger], length);
        group = pieces[larger];
    }
    double median = fmax(group.items[(group.count - 1) / 2].lengths[length], 1);
    double step = fmax(pow(10, floor(log10(median)) - 2), 1);
    for (size_t i = 0; i < group.count; i++) {
        group.items[i].verdict.lengths[length] = round(median / step) * step;
    }
}

/* A run that mostly failed joins the piece nearest to what it measured, or else the middle one. */
static double nearest_length(struct group known, const struct sibling *failed, size_t length) {
    size_t low = 0;
    size_t high = known.count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(known.items[middle].lengths[length] < failed->lengths[length] ? &low : &high) = middle;
    }
    size_t nearest =
        isnan(failed->lengths[length]) ? known.count / 2
        : spread(&known.items[low], failed, length) < spread(failed, &known.items[high], length)
            ? low
            : high;
    return known.items[nearest].verdict.lengths[length];
}

static void settle_lengths(struct group group, size_t length) {
    if (length == MEASURED_LENGTHS) {
        settle_requests(group);
        return;
    }
    sort(group, by_length, length);
    struct group known = group;
    struct group others = {0};
    if (isnan(length_of(group.items, length))) {
        others = take(&known, by_length, length);
    }
    if (known.count && spread(known.items, &known.items[known.count - 1], length) >= FAR_APART) {
        name_lengths(known, length);
        for (struct sibling *other = others.items; others.count--; other++) {
            other->verdict.lengths[length] =
                other->mostly_failed ? nearest_length(known, other, length) : 0;
        }
        sort(group, by_settled_length, length);
    }
    while (group.count) {
        settle_lengths(take(&group, by_settled_length, length), length + 1);
    }
}

static int by_kin(const void *left, const void *right, void *unused) {
    (void)unused;
    return strcmp(((const struct sibling *)left)->kin, ((const struct sibling *)right)->kin);
}

void siblings_settle(struct sibling *siblings, size_t count) {
    struct group all = {siblings, count};
    sort(all, by_kin, 0);
    while (all.count) {
        settle_lengths(take(&all, by_kin, 0), 0);
    }
}

bool verdicts_equal(const struct verdict *a, const struct verdict *b) {
    return a->dropped == b->dropped && a->requests == b->requests &&
           a->lengths[MEASURED_INPUT] == b->lengths[MEASURED_INPUT] &&
           a->lengths[MEASURED_OUTPUT] == b->lengths[MEASURED_OUTPUT];
}

void verdict_apply(const struct verdict *verdict, struct evidence *evidence) {
    static const char *const keys[MEASURED_LENGTHS] = {"input", "output"};
    evidence_drop(evidence, rank_is_siblings);
    doubts_drop(evidence, verdict->dropped);
    if (verdict->requests > 0) {
        evidence_text(evidence, RANK_SIBLINGS, RUN_X_NAME, "requests");
        evidence_number(evidence, RANK_SIBLINGS, RUN_X_VALUE, verdict->requests);
    }
    for (size_t i = 0; i < MEASURED_LENGTHS; i++) {
        if (verdict->lengths[i] > 0) {
            evidence_put(evidence, RANK_SIBLINGS, keys[i],
                         (struct value){NAN, text_format("~%.0f", verdict->lengths[i])});
        }
    }
}
