#include "model/run.h"

#include "base/mem.h"
#include "base/redact.h"

struct run *run_new_finished(void) {
    struct run *run = mem_resize(NULL, 1, sizeof *run);
    *run = (struct run){.rank = RANK_RECORD, .identity.grade = GRADE_ORIGINAL, .study = ""};
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        run->numbers[column] = NAN;
    }
    return run;
}

struct run *run_new(const char *tool, const char *kind) {
    struct run *run = run_new_finished();
    run->extra = cJSON_CreateObject();
    run_set_text(run, RUN_TOOL, tool);
    run_set_text(run, RUN_KIND, kind);
    return run;
}

void run_drop_bulk(struct run *run) {
    for (size_t i = 0; i < run->requests.count; i++) {
        free(run->requests.items[i].error);
    }
    free(run->requests.items);
    free(run->gaps.items);
    free(run->packed_gaps.bytes);
    free(run->server_samples.items);
    memset(&run->requests, 0, sizeof run->requests);
    memset(&run->gaps, 0, sizeof run->gaps);
    memset(&run->packed_gaps, 0, sizeof run->packed_gaps);
    memset(&run->server_samples, 0, sizeof run->server_samples);
}

void run_free(struct run *run) {
    if (!run) {
        return;
    }
    for (size_t slot = 0; slot < TEXT_SLOTS; slot++) {
        free(run->texts[slot]);
    }
    for (size_t i = 0; i < run->measures.count; i++) {
        free(run->measures.items[i].name);
    }
    free(run->measures.items);
    evidence_free(&run->evidence);
    cJSON_Delete(run->extra);
    free(run->extra_text);
    cJSON_Delete(run->settings);
    free(run->settings_text);
    strings_free(&run->surroundings);
    free(run->figures.items);
    free(run->place.path);
    free(run->place.rest);
    run_drop_bulk(run);
    free(run);
}

double run_sent(const struct run *run) {
    return run_number(run, RUN_COMPLETED) + fmax(run_number(run, RUN_FAILED), 0);
}

void run_put(struct run *run, enum column column, struct value value) {
    size_t slot = text_slots[column];
    free(slot ? run->texts[slot] : value.text);
    run->texts[slot] = slot ? value.text : NULL;
    run->numbers[column] = slot ? NAN : value.number;
}

void run_clear(struct run *run, enum column column) {
    run_put(run, column, VALUE_NULL);
}

void run_set(struct run *run, enum column column, double number) {
    if (isfinite(number) && (number != 0 || columns[column].type != TYPE_SIZE)) {
        run->numbers[column] = number;
    }
}

void run_default(struct run *run, enum column column, double number) {
    if (isnan(run_number(run, column))) {
        run_set(run, column, number);
    }
}

void run_set_text(struct run *run, enum column column, const char *text) {
    if (text && *text) {
        char *clean = text_as_utf8(text);
        run_put(run, column, (struct value){NAN, clean});
        if (column == RUN_ERROR) {
            run_put(run, column, (struct value){NAN, redact_error(clean)});
        }
    }
}

void run_add_measure(struct run *run, const char *name, double value) {
    struct text clean = {0};
    text_add_utf8(&clean, name);
    bool wanted = isfinite(value) && clean.length;
    for (size_t i = 0; wanted && i < run->measures.count; i++) {
        wanted = !text_equal(run->measures.items[i].name, clean.data);
    }
    if (wanted) {
        *LIST_PUSH(&run->measures) = (struct measure){text_take(&clean), value};
    }
    text_free(&clean);
}

struct request *run_add_request(struct run *run) {
    struct request *request = LIST_PUSH(&run->requests);
    *request = (struct request){REQUEST_OK, 0, NULL, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    return request;
}

double run_add_gaps(struct run *run, const double *gaps, size_t count, double to_ms) {
    run->gaps.items =
        mem_reserve(run->gaps.items, &run->gaps.capacity, run->gaps.count + count, sizeof(double));
    double *kept = run->gaps.items + run->gaps.count;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += gaps[i];
        kept[i] = gaps[i] * to_ms;
    }
    run->gaps.count += count;
    struct request *request = &run->requests.items[run->requests.count - 1];
    request->gap_count = (unsigned)count;
    request->chunks = (double)count + 1;
    request->itl_mean_ms = count ? sum / (double)count * to_ms : NAN;
    return sum;
}

/* Moves the items of one list to the end of another, without a copy if that is empty. */
#define MOVE_ITEMS(to, from)                                                                       \
    do {                                                                                           \
        if (!(to)->count) {                                                                        \
            __typeof__(*(to)) empty = *(to);                                                       \
            *(to) = *(from);                                                                       \
            *(from) = empty;                                                                       \
        } else if ((from)->count) {                                                                \
            size_t size = sizeof *(to)->items;                                                     \
            (to)->items =                                                                          \
                mem_reserve((to)->items, &(to)->capacity, (to)->count + (from)->count, size);      \
            memcpy((to)->items + (to)->count, (from)->items, (from)->count * size);                \
            (to)->count += (from)->count;                                                          \
            (from)->count = 0;                                                                     \
        }                                                                                          \
    } while (0)

void run_take_requests(struct run *run, struct run *from) {
    MOVE_ITEMS(&run->requests, &from->requests);
    MOVE_ITEMS(&run->gaps, &from->gaps);
}

void request_fail(struct request *request, const char *cause) {
    request->status = REQUEST_FAILED;
    request->error = cause && *cause ? redact_error(cause) : NULL;
}
