#include "analysis/history_tracks.h"

#include "base/mem.h"
#include "base/order.h"
#include "model/columns.h"
#include "model/variant.h"

#include <ctype.h>

#define HALF_HOUR (0.5 / 24) /* days */

enum { SHORT_HASH = 7 };

/* How many bytes at `at` are the word `name`, or a hash that starts like it. */
static size_t spells(const char *at, const char *name) {
    size_t length = strlen(name);
    if (length > 2 && !strncmp(at, name, length) && !isalnum((unsigned char)at[length])) {
        return length;
    }
    size_t hash = strspn(at, "0123456789abcdef");
    return hash >= SHORT_HASH && length >= SHORT_HASH &&
                   !strncmp(at, name, hash < length ? hash : length)
               ? hash
               : 0;
}

void tracks_add_timeless(struct text *out, const char *label, const struct rows *points,
                         size_t point) {
    const char *names[] = {rows_text(points, point, "commit_id"),
                           rows_text(points, point, "framework_version")};
    size_t start = out->length;
    for (const char *at = label; *at;) {
        size_t skipped = 0;
        bool starts = at == label || !isalnum((unsigned char)at[-1]);
        for (size_t i = 0; starts && i < COUNT(names) && !skipped; i++) {
            size_t v = *at == 'v';
            skipped = names[i] ? spells(at, names[i]) : 0;
            skipped = !skipped && v && names[i] && spells(at + v, names[i])
                          ? v + spells(at + v, names[i])
                          : skipped;
        }
        text_append(out, at, !skipped);
        at += skipped ? skipped : 1;
        while (skipped && out->length > start && strchr("@ _-/", out->data[out->length - 1])) {
            text_truncate(out, out->length - 1);
        }
        at += skipped && out->length == start ? strspn(at, " _-/") : 0;
    }
}

struct keyed {
    char *key;
    size_t point;
};

static int by_key(const void *a, const void *b) {
    return order_texts(((const struct keyed *)a)->key, ((const struct keyed *)b)->key);
}

/* Returns the track of each point, numbered in the order of their labels. */
static size_t *find_tracks(const struct rows *points, bool by_settings) {
    size_t count = rows_count(points);
    struct keyed *keyed = mem_zeroed(count, sizeof *keyed);
    enum { PLAIN, TIMELESS, STATED, LEFT_OUT } use[MOST_COLUMNS];
    for (size_t column = 0; column < points->names.count; column++) {
        const char *name = points->names.items[column];
        use[column] = text_in(name, "point_id commit_id framework_version setup") ? LEFT_OUT
                      : text_in(name, "profile sweep config")                     ? TIMELESS
                      : text_equal(name, "variant") ? (by_settings ? STATED : LEFT_OUT)
                                                    : PLAIN;
    }
    for (size_t point = 0; point < count; point++) {
        struct text key = {0};
        for (size_t column = 0; column < points->names.count; column++) {
            const struct cell *cell = rows_at(points, point, column);
            if (use[column] == STATED && cell->type == CELL_TEXT) {
                struct text stated = {0};
                variant_add_stated(&stated, cell->text);
                tracks_add_timeless(&key, text_string(&stated), points, point);
                text_free(&stated);
            } else if (use[column] == TIMELESS && cell->type == CELL_TEXT) {
                tracks_add_timeless(&key, cell->text, points, point);
            } else if (use[column] != LEFT_OUT) {
                cell_write(&key, cell);
            }
            text_add_char(&key, '\x1F');
        }
        keyed[point] = (struct keyed){text_take(&key), point};
    }
    qsort(keyed, count, sizeof *keyed, by_key);
    size_t *tracks = mem_zeroed(count, sizeof *tracks);
    for (size_t i = 1; i < count; i++) {
        tracks[keyed[i].point] =
            tracks[keyed[i - 1].point] + !text_equal(keyed[i].key, keyed[i - 1].key);
    }
    for (size_t i = 0; i < count; i++) {
        free(keyed[i].key);
    }
    free(keyed);
    return tracks;
}

static int by_track_and_time(const void *left, const void *right) {
    const struct entry *a = left;
    const struct entry *b = right;
    int order = order_numbers((double)a->track, (double)b->track);
    order = order ? order : order_numbers(a->day, b->day);
    return order ? order : order_numbers((double)a->point, (double)b->point);
}

/* Whether the entries, in the order of time, are of settings that replaced one another: each was
 * the only one for some days. Settings that were tried side by side, or in one sitting, are not. */
static bool follow_one_another(const struct entry *entries, size_t count, const size_t *settings) {
    size_t days = 1;
    for (size_t i = 1; i < count; i++) {
        bool is_later = entries[i].day - entries[i - 1].day >= 0.5;
        if (settings[entries[i].point] == settings[entries[i - 1].point]) {
            days += is_later;
        } else if (is_later && days >= CHANGES_LEAST_RUN) {
            days = 1;
        } else {
            return false;
        }
    }
    return true;
}

/* The entries come in groups that differ only in their settings. Each gets the track of its own
 * settings, or the one that the group began with. */
static void part_by_settings(struct entry *entries, size_t count, const size_t *settings) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end].track == entries[first].track) {
            end++;
        }
        bool is_one = follow_one_another(entries + first, end - first, settings);
        for (size_t i = first; i < end; i++) {
            entries[i].track = settings[entries[is_one ? first : i].point];
        }
    }
}

/* `entries` has room for every run. Returns how many are dated. */
static size_t list_entries(const struct rows *points, const struct rows *runs,
                           struct entry *entries) {
    size_t *tracks = find_tracks(points, false);
    size_t id_column = rows_find(runs, "point_id");
    size_t day_column = rows_find(runs, "day");
    size_t count = 0;
    size_t point = 0;
    for (size_t run = 0; run < rows_count(runs); run++) {
        const struct cell *id = rows_at(runs, run, id_column);
        if (!run || !cell_equal(id, rows_at(runs, run - 1, id_column))) {
            point = rows_search(points, "point_id", cell_number(id));
        }
        entries[count] =
            (struct entry){tracks[point], cell_number(rows_at(runs, run, day_column)), point, run};
        count += isnan(entries[count].day) ? 0 : 1;
    }
    free(tracks);
    qsort(entries, count, sizeof *entries, by_track_and_time);
    size_t *settings = find_tracks(points, true);
    part_by_settings(entries, count, settings);
    free(settings);
    qsort(entries, count, sizeof *entries, by_track_and_time);
    return count;
}

/* Runs that share one time stamp, as a date without a time gives them, can't be put in order. */
static struct track gather(const struct entry *entries, size_t count, double days_apart) {
    struct track track = {0};
    for (size_t i = 0; i < count; i++) {
        struct occasion *last = i ? &track.items[track.count - 1] : NULL;
        if (last && (entries[i].day == last->first->day ||
                     (entries[i].point == last->first->point &&
                      entries[i].day - last->first->day < days_apart))) {
            last->count++;
        } else {
            *LIST_PUSH(&track) = (struct occasion){&entries[i], 1};
        }
    }
    return track;
}

/* An occasion is a night where there are enough of them, and else half an hour. */
static struct track make_track(const struct entry *entries, size_t count) {
    struct track track = gather(entries, count, 0.5);
    if (track.count < ENOUGH_OCCASIONS) {
        free(track.items);
        track = gather(entries, count, HALF_HOUR);
    }
    return track;
}

struct tracks tracks_make(const struct rows *points, const struct rows *runs) {
    struct tracks tracks = {.entries = mem_zeroed(rows_count(runs) + 1, sizeof(struct entry))};
    tracks.dated = list_entries(points, runs, tracks.entries);
    for (size_t first = 0, end = 0; first < tracks.dated; first = end) {
        while (end < tracks.dated && tracks.entries[end].track == tracks.entries[first].track) {
            end++;
        }
        *LIST_PUSH(&tracks) = make_track(tracks.entries + first, end - first);
    }
    return tracks;
}

void tracks_free(struct tracks *tracks) {
    for (size_t i = 0; i < tracks->count; i++) {
        free(tracks->items[i].items);
    }
    free(tracks->items);
    free(tracks->entries);
}
