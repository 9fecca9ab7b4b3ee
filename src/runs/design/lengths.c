/* Where no lengths were asked for, runs whose measured ones lie far apart are never one curve. */
#include "base/order.h"
#include "runs/design/steps.h"

#define UNKNOWN_PIECE (-1.0) /* of a failed run among several workloads */

struct group {
    struct member **items;
    size_t count;
    enum length length;
    bool crossed; /* two runs of one load differ in it */
};

/* The length of a run that mostly failed says little, so it has no say. */
static double length_of(const struct member *member, enum length length) {
    double measured = member->measured[length];
    return member->mostly_failed ? NAN : measured < 1 ? 1 : measured;
}

static int by_length(const void *left, const void *right, void *length) {
    const struct member *a = *(struct member *const *)left;
    const struct member *b = *(struct member *const *)right;
    enum length i = *(enum length *)length;
    int order = order_numbers(length_of(a, i), length_of(b, i));
    order = order ? order : order_numbers(run_sent(a->run), run_sent(b->run));
    return order ? order : ORDER(a->form->hash, b->form->hash);
}

static int by_piece(const void *left, const void *right) {
    const struct member *a = *(struct member *const *)left;
    const struct member *b = *(struct member *const *)right;
    int order = order_numbers(a->piece[LENGTH_IN], b->piece[LENGTH_IN]);
    return order ? order : order_numbers(a->piece[LENGTH_OUT], b->piece[LENGTH_OUT]);
}

static double ratio(struct group group, size_t low, size_t high) {
    return length_of(group.items[high], group.length) / length_of(group.items[low], group.length);
}

static double length_at(const void *members, size_t index, enum length length) {
    return length_of(((struct member *const *)members)[index], length);
}

size_t widest_gap(const void *items, size_t count, enum length length,
                  double (*at)(const void *items, size_t index, enum length length)) {
    double least = at(items, 0, length);
    double quarter = pow(at(items, count - 1, length) / least, 0.25);
    size_t cut = 0;
    double widest = 1;
    for (size_t i = 1; i < count; i++) {
        double low = at(items, i - 1, length);
        double high = at(items, i, length);
        bool is_central = high >= least * quarter && low <= least * quarter * quarter * quarter;
        if (high / low > widest && (is_central || high / low > NEAR)) {
            widest = high / low;
            cut = i;
        }
    }
    return cut;
}

static bool is_crossed(struct group group) {
    struct map shortest = {0};
    bool crossed = false;
    for (size_t i = 0; i < group.count && !crossed; i++) {
        const struct member *member = group.items[i];
        uint64_t load = mix(member->load.hash, hash_number(unpaced_requests(member)));
        crossed = ratio(group, (size_t)map_default(&shortest, load, (int64_t)i + 1) - 1, i) > NEAR;
    }
    map_free(&shortest);
    return crossed;
}

/* From load to load, the mean of a few requests wobbles. Runs that their names tell apart need a
 * smaller gap. */
static size_t find_cut(struct group group) {
    size_t cut = widest_gap(group.items, group.count, group.length, length_at);
    double fewest = fmin(run_number(group.items[0]->run, RUN_COMPLETED),
                         run_number(group.items[group.count - 1]->run, RUN_COMPLETED));
    double limit = group.crossed ? FAR : FAR * (1 + 2 / sqrt(fewest));
    bool named_apart = cut && group.crossed && group.length == LENGTH_IN &&
                       ratio(group, cut - 1, cut) > NEAR &&
                       group.items[cut - 1]->form != group.items[cut]->form;
    return named_apart || ratio(group, 0, group.count - 1) >= limit ? cut : 0;
}

/* Names each piece by its median, to three digits. */
static void name_pieces(struct group group) {
    for (size_t cut; (cut = find_cut(group));) {
        struct group sides[] = {group, group};
        sides[0].count = cut;
        sides[1].items += cut;
        sides[1].count -= cut;
        bool larger = sides[1].count > cut;
        name_pieces(sides[!larger]);
        group = sides[larger];
    }
    double median = length_of(group.items[(group.count - 1) / 2], group.length);
    double step = fmax(pow(10, floor(log10(median)) - 2), 1);
    for (size_t i = 0; i < group.count; i++) {
        group.items[i]->piece[group.length] = round(median / step) * step;
    }
}

static double nearest_piece(struct group known, double measured) {
    size_t low = 0;
    size_t high = known.count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(length_of(known.items[middle], known.length) < measured ? &low : &high) = middle;
    }
    double between = sqrt(length_of(known.items[low], known.length) *
                          length_of(known.items[high], known.length));
    return isnan(measured) ? UNKNOWN_PIECE
                           : known.items[measured < between ? low : high]->piece[known.length];
}

static void part(struct member **members, size_t count, enum length length) {
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, length_of(members[i], length));
        most = fmax(most, length_of(members[i], length));
    }
    if (most <= least * NEAR || !isnan(run_number(members[0]->run, length ? RUN_OSL : RUN_ISL))) {
        return;
    }
    qsort_r(members, count, sizeof(void *), by_length, &length);
    struct group known = {members, count, length, false};
    for (; isnan(length_of(known.items[0], length)); known.items++) {
        known.count--;
    }
    known.crossed = is_crossed(known);
    if (find_cut(known)) {
        name_pieces(known);
        for (struct member **other = members; other < known.items; other++) {
            (*other)->piece[length] =
                (*other)->mostly_failed ? nearest_piece(known, (*other)->measured[length]) : 0;
        }
        qsort(members, count, sizeof(void *), by_piece);
    }
}

void part_by_lengths(struct member **members, size_t count, curve_step *next) {
    const struct run *run = members[0]->run;
    const char *load = members[0]->load.name;
    if (!isnan(run_number(run, RUN_BATCH_SIZE)) ||
        (load && !text_in(load, "concurrency request_rate requests"))) {
        next(members, count); /* such a load may change the lengths on purpose */
        return;
    }
    part(members, count, LENGTH_IN);
    for (size_t first = 0, end; first < count; first = end) {
        end = group_end((void **)members, first, count, by_piece);
        part(members + first, end - first, LENGTH_OUT);
    }
    for (size_t first = 0, end; first < count; first = end) {
        end = group_end((void **)members, first, count, by_piece);
        next(members + first, end - first);
    }
}
