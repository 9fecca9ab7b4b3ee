#include "model/gpu_log.h"

#include "base/mem.h"

#include <math.h>

enum { IDLE_UP_TO_PCT = 10 };

struct gpu_sample *gpu_log_add(struct gpu_log *log) {
    struct gpu_sample *sample = LIST_PUSH(log);
    sample->time.seconds = NAN;
    for (size_t i = 0; i < GPU_FIELD_COUNT; i++) {
        sample->values[i] = NAN;
    }
    return sample;
}

void gpu_log_name(struct gpu_log *log, const char *name) {
    /* Two are enough to know that the log doesn't name one kind of hardware. */
    if (name && *name && log->names.count < 2 && !strings_contain(&log->names, name)) {
        strings_add(&log->names, name);
    }
}

double gpu_log_index(struct gpu_log *log, const char *id, double wanted) {
    if (!id || !*id) {
        return wanted;
    }
    for (size_t i = 0; i < log->ids.count; i++) {
        if (text_equal(log->ids.items[i], id)) {
            return (double)i;
        }
    }
    size_t index = wanted >= 0 && wanted < GPU_MOST_INDEXES ? (size_t)wanted : 0;
    while (index < log->ids.count && log->ids.items[index]) {
        index++;
    }
    if (index >= GPU_MOST_INDEXES) {
        return NAN;
    }
    while (log->ids.count <= index) {
        strings_adopt(&log->ids, NULL);
    }
    log->ids.items[index] = mem_strdup(id);
    return (double)index;
}

/* A sampler that starts and stops with the run may miss either end by a tick or so, and
 * a log that misses a little more still tells the run from the idle time around it. */
static bool covers(const struct gpu_log *log, double start_s, double end_s) {
    double first = NAN;
    double last = NAN;
    size_t ticks = 0;
    bool any_inside = false;
    for (size_t i = 0; i < log->count; i++) {
        double time = log->items[i].time.seconds;
        first = fmin(first, time);
        last = fmax(last, time);
        ticks += !(log->items[i].values[GPU_INDEX] > log->items[0].values[GPU_INDEX]);
        any_inside = any_inside || (time >= start_s && time <= end_s);
    }
    double slack = 1 + (last - first) / (double)(ticks > 1 ? ticks - 1 : 1);
    return any_inside &&
           fmin(last, end_s) - fmax(first, start_s) + 2 * slack >= 0.8 * (end_s - start_s);
}

void gpu_log_mark(struct gpu_log *log, double start_s, double end_s) {
    enum { UNSEEN, IDLE, BUSY };
    unsigned char states[GPU_MOST_INDEXES] = {UNSEEN};
    bool windowed = covers(log, start_s, end_s);
    for (size_t i = 0; i < log->count; i++) {
        struct gpu_sample *sample = &log->items[i];
        double index = sample->values[GPU_INDEX];
        double use = sample->values[GPU_UTILIZATION_PCT];
        sample->counted =
            !windowed || (sample->time.seconds >= start_s && sample->time.seconds <= end_s);
        if (sample->counted && index < GPU_MOST_INDEXES && !isnan(use) &&
            states[(size_t)index] != BUSY) {
            states[(size_t)index] = use > IDLE_UP_TO_PCT ? BUSY : IDLE;
        }
    }
    for (size_t i = 0; i < log->count; i++) {
        double index = log->items[i].values[GPU_INDEX];
        if (index < GPU_MOST_INDEXES && states[(size_t)index] == IDLE) {
            log->items[i].counted = false;
        }
    }
}

void gpu_log_key(const struct gpu_log *log, char key[KEY_TEXT_SIZE]) {
    struct key hash = {0};
    for (size_t i = 0; i < log->count; i++) {
        key_add_number(&hash, log->items[i].time.seconds);
        for (size_t field = 0; field < GPU_FIELD_COUNT; field++) {
            key_add_number(&hash, log->items[i].values[field]);
        }
    }
    key_to_text(&hash, key);
}

void gpu_log_free(struct gpu_log *log) {
    free(log->items);
    strings_free(&log->names);
    strings_free(&log->ids);
    *log = (struct gpu_log){0};
}
