#include "runs/copies.h"

#include "base/map.h"
#include "base/mem.h"
#include "base/order.h"
#include "model/figures.h"
#include "runs/agreement.h"

struct file {
    struct record **records; /* in the file's order */
    size_t count;
    uint64_t content;
    struct file *same; /* an earlier file of that content, of which it is no copy; or NULL */
};

static int by_file(const void *left, const void *right) {
    const struct record *a = *(struct record *const *)left;
    const struct record *b = *(struct record *const *)right;
    int order = ORDER(a->turn, b->turn);
    order = order ? order : ORDER(a->file, b->file);
    return order ? order : ORDER(a->run->record, b->run->record);
}

/* Whether `file` starts with all of `original`, which it is known to have the keys of; and if so,
 * reports their records. A file that has grown, or that has so few digits that two set-ups may both
 * have written it, is no copy where the labels say otherwise. */
static bool report_copy(const struct file *file, const struct file *original, overlap_found *found,
                        void *context) {
    struct agreement whole = {0};
    struct map places = {0};
    for (size_t i = 0; i < original->count; i++) {
        const struct run *run = original->records[i]->run;
        whole.digits += whole.digits < SURE_DIGITS ? agreement_of(run, run).digits : 0;
        *map_at(&places, original->records[i]->key) = (int64_t)i + 1;
    }
    bool is_sure = file->count == original->count &&
                   (whole.digits >= SURE_DIGITS || !run_restates(original->records[0]->run));
    bool is_copy = true;
    for (size_t i = 0; is_copy && i < original->count; i++) {
        int64_t place = map_get(&places, file->records[i]->key);
        is_copy = place && (i || is_sure ||
                            !labels_forbid(file->records[i], original->records[place - 1], whole));
        if (is_copy) {
            found(context, file->records[i], original->records[place - 1]);
        }
    }
    map_free(&places);
    return is_copy;
}

static bool find_original(const struct file *file, const struct file *first, overlap_found *found,
                          void *context) {
    size_t tries = 0;
    for (; first && tries++ < MOST_OVERLAPS; first = first->same) {
        if (report_copy(file, first, found, context)) {
            return true;
        }
    }
    return false;
}

void copies_find(struct record_list records, overlap_found *found, void *context) {
    struct record **held = mem_resize(NULL, records.count, sizeof(struct record *));
    size_t count = 0;
    for (size_t i = 0; i < records.count; i++) {
        held[count] = records.items[i];
        count += records.items[i]->held;
    }
    qsort(held, count, sizeof(struct record *), by_file);
    struct file *files = mem_zeroed(count + 1, sizeof *files); /* from 1, as the map needs it */
    size_t last = 0;
    for (size_t i = 0; i < count; i++) {
        if (!i || held[i]->file != held[i - 1]->file) {
            files[++last].records = &held[i];
        }
        files[last].count++;
        files[last].content += held[i]->key;
    }
    struct map originals = {0};
    for (size_t i = 1; i <= last; i++) {
        int64_t *latest = map_at(&originals, files[i].content);
        files[i].same = *latest ? &files[*latest] : NULL;
        *latest = find_original(&files[i], files[i].same, found, context) ? *latest : (int64_t)i;
    }
    for (size_t i = 1; i <= last; i++) {
        uint64_t start = 0;
        for (size_t j = 0; j + 1 < files[i].count; j++) {
            int64_t latest = map_get(&originals, start += files[i].records[j]->key);
            find_original(&files[i], latest ? &files[latest] : NULL, found, context);
        }
    }
    map_free(&originals);
    free(files);
    free(held);
}
