#include "collect/dataset/dataset.h"

#include "base/mem.h"
#include "base/order.h"
#include "collect/interrupt.h"
#include "read/json.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

enum { MOST_KEPT = 1000000, MOST_KEPT_MB = 1024 };

/* The state of one pass through the file. */
struct scan {
    struct dataset *dataset;
    bool keeps;
    bool timed;
    double origin; /* the time of the first entry */
    size_t bytes;
};

static void limit_turns(const struct workload *workload, struct dialog *dialog) {
    if (workload_has(workload, "turns")) {
        dialog_cut(dialog, (size_t)workload->turns);
    }
}

static uint32_t add_to_digest(uint32_t digest, const void *bytes, size_t length) {
    return length ? (uint32_t)XXH3_64bits_withSeed(bytes, length, digest) : digest;
}

static void note_length(struct dataset *dataset, const struct dialog *dialog) {
    const struct workload *workload = dataset->workload;
    double input = 0;
    for (size_t i = 0; i < dialog->turns.count; i++) {
        const struct turn *turn = &dialog->turns.items[i];
        bool has_own =
            turn->output_tokens > 0 && (workload->trace || !workload_has(workload, "osl"));
        double output = !api_streams(workload_api(workload)) ? 0
                        : has_own                            ? turn->output_tokens
                                                             : workload->osl;
        input += turn->words + turn->input_tokens;
        if (input + output > dataset->longest) {
            dataset->longest = input + output;
            dataset->longest_line = dialog->line;
        }
    }
}

static void count_dialog(struct dataset *dataset, const struct dialog *dialog) {
    note_length(dataset, dialog);
    dataset->count++;
    dataset->requests += dialog->turns.count;
    uint32_t digest = dataset->digest;
    for (size_t i = 0; i < dialog->turns.count; i++) {
        const struct turn *turn = &dialog->turns.items[i];
        const double numbers[] = {(double)i, turn->input_tokens, turn->output_tokens,
                                  fmax(turn->at, -1), turn->delay};
        digest = add_to_digest(digest, numbers, sizeof numbers);
        digest = add_to_digest(digest, turn->blocks.items, turn->blocks.count * sizeof(double));
        digest = add_to_digest(digest, turn->text, turn->text ? strlen(turn->text) : 0);
        dataset->has_text |= turn->form != TURN_LENGTH;
        dataset->has_output_lengths |= turn->output_tokens > 0;
    }
    if (dialog->members) {
        struct text members = {0};
        json_write(&members, dialog->members, 0);
        digest = add_to_digest(digest, members.data, members.length);
        text_free(&members);
    }
    dataset->digest = digest;
}

static double start_of(const struct dialog *dialog) {
    return dialog->turns.items[0].at;
}

/* An entry without a time is a later turn, and follows its session in or out. */
static bool lies_outside(struct scan *scan, const struct dialog *dialog) {
    const struct workload *workload = scan->dataset->workload;
    scan->origin = isnan(scan->origin) ? start_of(dialog) : scan->origin;
    double offset = start_of(dialog) - scan->origin;
    return (workload->trace_from > 0 && offset < workload->trace_from) ||
           offset >= workload->trace_to;
}

static bool keep(struct scan *scan, struct dialog *dialog, struct error *error) {
    struct dataset *dataset = scan->dataset;
    if (scan->timed && isnan(start_of(dialog)) && !dialog->session) {
        return FAIL_AT(error, dialog->line,
                       "the entry has no timestamp; --prompts sends a file without times");
    }
    if (lies_outside(scan, dialog)) {
        return true;
    }
    for (size_t i = 0; i < dialog->turns.count; i++) {
        const struct turn *turn = &dialog->turns.items[i];
        scan->bytes += (turn->text ? strlen(turn->text) : 0) + turn->blocks.count * sizeof(double);
    }
    if (dataset->kept.count == MOST_KEPT || scan->bytes >> 20 >= MOST_KEPT_MB) {
        return FAIL_AT(error, dialog->line, "over %d entries or %d MB would have to be held%s",
                       MOST_KEPT, MOST_KEPT_MB,
                       dataset->workload->trace
                           ? "; choose a window with --trace-from and --trace-to"
                           : "; use a part of the file");
    }
    dialog->place = dataset->kept.count;
    *LIST_PUSH(&dataset->kept) = *dialog;
    *dialog = (struct dialog){0};
    return true;
}

/* Stops early, having set `keeps`, at a session in a file that was to be streamed. */
static bool pass_through(struct scan *scan, struct error *error) {
    struct dataset *dataset = scan->dataset;
    struct entries entries;
    struct dialog dialog = {0};
    bool ok = entries_open(&entries, dataset->workload, error);
    while (ok && entries_next(&entries, &dialog, error)) {
        if (!dialog.turns.count) {
            dataset->left_out++;
        } else if (scan->keeps) {
            ok = keep(scan, &dialog, error);
        } else if (dialog.session) {
            scan->keeps = true;
            break;
        } else {
            limit_turns(dataset->workload, &dialog);
            count_dialog(dataset, &dialog);
        }
        ok = ok && interrupt_check(error);
    }
    dialog_free(&dialog);
    entries_close(&entries);
    return !error_is_set(error);
}

static int by_place(const void *a, const void *b) {
    return ORDER(((const struct dialog *)a)->place, ((const struct dialog *)b)->place);
}

static int by_session(const void *a, const void *b) {
    const char *one = ((const struct dialog *)a)->session;
    const char *other = ((const struct dialog *)b)->session;
    int order = strcmp(one ? one : "", other ? other : "");
    return order ? order : by_place(a, b);
}

static int by_time(const void *a, const void *b) {
    int order = (start_of(a) > start_of(b)) - (start_of(a) < start_of(b));
    return order ? order : by_place(a, b);
}

static void move_turns(struct dialog *from, struct dialog *to) {
    for (size_t i = 0; i < from->turns.count; i++) {
        *dialog_add_turn(to, TURN_TEXT, NULL) = from->turns.items[i];
    }
    from->turns.count = 0;
}

/* With `timed`, also drops the later turns of sessions that began outside the window. */
static void join_sessions(struct dataset *dataset, bool timed) {
    struct dialog *dialogs = dataset->kept.items;
    qsort(dialogs, dataset->kept.count, sizeof *dialogs, by_session);
    size_t kept = 0;
    for (size_t i = 0; i < dataset->kept.count; i++) {
        if (kept && dialogs[i].session &&
            text_equal(dialogs[i].session, dialogs[kept - 1].session)) {
            move_turns(&dialogs[i], &dialogs[kept - 1]);
        } else if (!timed || !isnan(start_of(&dialogs[i]))) {
            dialogs[kept++] = dialogs[i];
            continue;
        } else {
            dataset->left_out++;
        }
        dialog_free(&dialogs[i]);
    }
    dataset->kept.count = kept;
    qsort(dialogs, kept, sizeof *dialogs, timed ? by_time : by_place);
}

static void arrange(struct dataset *dataset, bool timed) {
    join_sessions(dataset, timed);
    double first = dataset->kept.count ? start_of(dataset->kept.items) : NAN;
    for (size_t i = 0; i < dataset->kept.count; i++) {
        struct dialog *dialog = &dataset->kept.items[i];
        limit_turns(dataset->workload, dialog);
        for (size_t turn = 0; turn < dialog->turns.count; turn++) {
            dialog->turns.items[turn].at -= first;
        }
        dataset->seconds = start_of(dialog);
        count_dialog(dataset, dialog);
    }
}

bool dataset_load(struct dataset *dataset, const struct workload *workload, bool timed,
                  struct error *error) {
    const char *path = workload_file(workload);
    struct scan scan = {dataset, workload->trace != NULL, timed, NAN, 0};
    bool ok;
    bool was_keeping;
    do {
        *dataset = (struct dataset){.workload = workload};
        was_keeping = scan.keeps;
        ok = pass_through(&scan, error);
    } while (ok && scan.keeps != was_keeping);
    if (ok && dataset->kept.count) {
        arrange(dataset, timed);
    }
    bool has_window = workload->trace_from > 0 || isfinite(workload->trace_to);
    ok = ok && (dataset->count || FAIL(error, "it has no %s",
                                       has_window ? "request within the window"
                                       : timed    ? "request with a timestamp"
                                                  : "prompt"));
    if (!ok) {
        error_locate(error, path);
    }
    return ok;
}

void dataset_free(struct dataset *dataset) {
    for (size_t i = 0; i < dataset->kept.count; i++) {
        dialog_free(&dataset->kept.items[i]);
    }
    free(dataset->kept.items);
    *dataset = (struct dataset){0};
}

bool dataset_has_one_osl(const struct dataset *dataset) {
    const struct workload *workload = dataset->workload;
    return !dataset->has_output_lengths || (!workload->trace && workload_has(workload, "osl"));
}

void dataset_cursor_close(struct dataset_cursor *cursor) {
    if (cursor->is_open) {
        entries_close(&cursor->entries);
    }
    cursor->is_open = false;
    cursor->next = 0;
}

const struct dialog *dataset_next(struct dataset_cursor *cursor, struct dialog *room,
                                  struct error *error) {
    const struct dataset *dataset = cursor->dataset;
    if (cursor->next == dataset->count) {
        dataset_cursor_close(cursor);
    }
    if (dataset->kept.count) {
        return &dataset->kept.items[cursor->next++];
    }
    struct error fault = {0};
    bool ok = cursor->is_open || entries_open(&cursor->entries, dataset->workload, &fault);
    cursor->is_open = true;
    do {
        ok = ok && entries_next(&cursor->entries, room, &fault);
    } while (ok && !room->turns.count);
    if (!ok) {
        error_set(error, 0, "%s has changed since the sweep began%s%s",
                  workload_file(dataset->workload), error_is_set(&fault) ? ": " : "",
                  fault.message);
        return NULL;
    }
    limit_turns(dataset->workload, room);
    cursor->next++;
    return room;
}

bool dataset_seek(struct dataset_cursor *cursor, size_t position, struct error *error) {
    position %= cursor->dataset->count;
    if (position < cursor->next) {
        dataset_cursor_close(cursor);
    }
    struct dialog room = {0};
    bool ok = true;
    while (ok && cursor->next < position) {
        ok = dataset_next(cursor, &room, error) && interrupt_check(error);
    }
    dialog_free(&room);
    return ok;
}
