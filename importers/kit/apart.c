/* Runs of one file that have the same labels and load would be pooled as repeats. Where nothing
 * shows that they are, what surrounds them in the file, or else their position, keeps them apart.
 */
#include "base/map.h"
#include "base/order.h"
#include "importers/kit/reading.h"
#include "model/hardware.h"

struct entry {
    struct run *run;
    uint64_t curve;
    uint64_t load;
    long previous; /* the record before it at the same point; else 0 */
    size_t turn;   /* how many are before it there */
};

static struct entry entry_of(struct run *run) {
    struct entry entry = {.run = run};
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        struct key key = {.low = column};
        const char *text = run_text(run, column);
        char *label = column == RUN_HARDWARE && text ? hardware_short_name(text) : NULL;
        key_add_text(&key, label ? label : text); /* as the curves will have it */
        free(label);
        key_add_number(&key, run_number(run, column));
        entry.curve += columns[column].role & IN_SERIES ? key.low : 0;
        entry.load += columns[column].role & IN_POINT ? key.low : 0;
    }
    for (size_t i = 0; i < run->evidence.count; i++) {
        struct key key = {0};
        key_add_text(&key, run->evidence.items[i].key);
        key_add_text(&key, run->evidence.items[i].value.text);
        entry.curve += key.low;
    }
    return entry;
}

static int by_position(const void *a, const void *b) {
    return ORDER(((const struct entry *)a)->run->record, ((const struct entry *)b)->run->record);
}

static int by_point(const void *a, const void *b) {
    const struct entry *first = a;
    const struct entry *second = b;
    int order = ORDER(first->curve, second->curve);
    order = order ? order : ORDER(first->load, second->load);
    return order ? order : by_position(a, b);
}

/* Whether the entry is a further run at the point of the one before it. */
static bool collides(const struct entry *entry) {
    return entry->load == entry[-1].load && entry->run->hash.low != entry[-1].run->hash.low;
}

static const char *surrounding(const struct entry *entry, size_t level) {
    const struct strings *list = &entry->run->surroundings;
    return level < list->count ? list->items[level] : "";
}

/* Whether two runs that are still at one point differ at that level. If so, it parts the points. */
static bool parts_points(const struct entry *entries, size_t count, size_t level,
                         struct key *points) {
    struct map firsts = {0};
    bool parts = false;
    for (size_t i = 0; i < count && !parts; i++) {
        const struct entry *first =
            &entries[map_default(&firsts, points[i].low, (int64_t)i + 1) - 1];
        parts = first->run->hash.low != entries[i].run->hash.low &&
                !text_equal(surrounding(first, level), surrounding(&entries[i], level));
    }
    for (size_t i = 0; i < count && parts; i++) {
        key_add_text(&points[i], surrounding(&entries[i], level));
    }
    map_free(&firsts);
    return parts;
}

/* Takes the outermost surroundings that tell runs apart, since inner ones often name the load. */
static void add_surroundings(struct entry *entries, size_t count) {
    bool levels[MOST_SURROUNDINGS] = {false};
    struct key *points = mem_zeroed(count, sizeof *points);
    size_t depth = 0;
    for (size_t i = 0; i < count; i++) {
        points[i].low = entries[i].load;
        depth =
            entries[i].run->surroundings.count > depth ? entries[i].run->surroundings.count : depth;
    }
    for (size_t level = 0; level < depth && level < MOST_SURROUNDINGS; level++) {
        levels[level] = parts_points(entries, count, level, points);
    }
    free(points);
    for (size_t i = 0; i < count; i++) {
        struct text name = {0};
        for (size_t level = 0; level < MOST_SURROUNDINGS; level++) {
            if (levels[level] && *surrounding(&entries[i], level)) {
                text_join(&name, "/", surrounding(&entries[i], level));
            }
        }
        evidence_setting(&entries[i].run->evidence, RANK_RECORD, "section", name.data);
        text_free(&name);
    }
}

/* Blocks that all have their arguments are numbered by those. */
static void number_by_arguments(struct entry *entries, size_t count) {
    size_t kinds = 0;
    size_t *firsts = mem_zeroed(count, sizeof *firsts);
    for (size_t i = 0; i < count; i++) {
        size_t kind = 0;
        while (kind < kinds && entries[firsts[kind]].run->arguments != entries[i].run->arguments) {
            kind++;
        }
        firsts[kind] = kind == kinds ? i : firsts[kind];
        kinds += kind == kinds;
        entries[i].turn = kind;
    }
    free(firsts);
}

/* Sweeps follow each other, and the next begins where a load comes again. But where a load comes
 * twice in a row, the set-ups took turns at each load. */
static void number_by_position(struct entry *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (entries[i].previous == entries[i - 1].run->record) {
            return;
        }
    }
    long start = entries[0].run->record;
    for (size_t i = 0, sweep = 0; i < count; i++) {
        if (entries[i].previous >= start) {
            start = entries[i].run->record;
            sweep++;
        }
        entries[i].turn = sweep;
    }
}

static void add_positions(struct entry *entries, size_t count) {
    bool needed = false;
    bool all_have_arguments = entries[0].run->arguments;
    for (size_t i = 1; i < count; i++) {
        uint64_t arguments = entries[i].run->arguments;
        bool again = collides(&entries[i]);
        needed = needed || (again && (!arguments || arguments != entries[i - 1].run->arguments));
        all_have_arguments = all_have_arguments && arguments;
        entries[i].previous = again ? entries[i - 1].run->record : 0;
        entries[i].turn = entries[i].load == entries[i - 1].load ? entries[i - 1].turn + again : 0;
    }
    if (needed) {
        qsort(entries, count, sizeof *entries, by_position);
        (all_have_arguments ? number_by_arguments : number_by_position)(entries, count);
    }
    for (size_t i = 0; needed && i < count; i++) {
        evidence_variant_number(&entries[i].run->evidence, RANK_RECORD, "block",
                                (double)entries[i].turn + 1);
    }
}

static void for_each_curve(struct reading *reading, size_t first,
                           void (*apply)(struct entry *entries, size_t count)) {
    size_t count = reading->runs.count - first;
    struct entry *entries = mem_zeroed(count, sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        entries[i] = entry_of(reading->runs.items[first + i]);
    }
    qsort(entries, count, sizeof *entries, by_point);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && entries[end].curve == entries[start].curve) {
            end++;
        }
        apply(entries + start, end - start);
    }
    free(entries);
}

void reading_keep_apart(struct reading *reading, size_t first, bool by_position_too) {
    for_each_curve(reading, first, add_surroundings);
    if (by_position_too) {
        for_each_curve(reading, first, add_positions);
    }
}
