/* Short names for workloads and set-ups, made from their labels. */
#include "base/mem.h"
#include "report/page/data.h"
#include "report/page/markup.h"

#include <string.h>

enum need { ALWAYS, IF_IT_VARIES, TO_TELL_APART };

/* Every label in which two series of one workload can differ. */
static const struct label {
    const char *column;
    const char *before;
    enum need need;
} labels[] = {
    {"hardware", "", ALWAYS},
    {"config", "", IF_IT_VARIES},
    {"framework", "", IF_IT_VARIES},
    {"precision", "", IF_IT_VARIES},
    {"gpus", "GPUs ", IF_IT_VARIES},
    {"variant", "", IF_IT_VARIES},
    {"tp", "TP ", TO_TELL_APART},
    {"pp", "PP ", TO_TELL_APART},
    {"ep", "EP ", TO_TELL_APART},
    {"dp", "DP ", TO_TELL_APART},
    {"dp_attention", "DP attention ", TO_TELL_APART},
    {"prefill_gpus", "prefill GPUs ", TO_TELL_APART},
    {"decode_gpus", "decode GPUs ", TO_TELL_APART},
    {"prefill_workers", "prefill workers ", TO_TELL_APART},
    {"decode_workers", "decode workers ", TO_TELL_APART},
    {"prefill_tp", "prefill TP ", TO_TELL_APART},
    {"decode_tp", "decode TP ", TO_TELL_APART},
    {"prefill_ep", "prefill EP ", TO_TELL_APART},
    {"decode_ep", "decode EP ", TO_TELL_APART},
    {"prefill_dp", "prefill DP ", TO_TELL_APART},
    {"decode_dp", "decode DP ", TO_TELL_APART},
    {"framework_version", "version ", TO_TELL_APART},
    {"commit_id", "commit ", TO_TELL_APART},
    {"profile", "profile ", TO_TELL_APART},
    {"tool", "measured by ", TO_TELL_APART},
    {"sweep", "sweep ", TO_TELL_APART},
    {"x_name", "by ", TO_TELL_APART},
    {"concurrency", "cap ", TO_TELL_APART},
};

static void add_label(struct text *out, const char *before, const struct cell *cell,
                      const char *after) {
    if (cell->type != CELL_NULL) {
        text_join(out, HTML_DOT, before);
        cell_write(out, cell);
        text_add(out, after);
    }
}

char *html_name_workload(const struct rows *points, size_t row) {
    const char *model = rows_text(points, row, "model");
    const char *kind = rows_text(points, row, "kind");
    struct text name = {0};
    text_add(&name, model ? model : "Unknown model");
    add_label(&name, "", rows_cell(points, row, "dataset"), "");
    add_label(&name, "", rows_cell(points, row, "isl"), " tokens in");
    add_label(&name, "", rows_cell(points, row, "osl"), " tokens out");
    if (!text_equal(kind, "serving")) {
        text_join(&name, HTML_DOT, kind);
    }
    return text_take(&name);
}

struct draft {
    struct html_setup *setup;
    struct text name;
};

static const struct cell *label_of(const struct rows *points, const struct draft *draft,
                                   const struct label *label) {
    static const struct cell none = {.type = CELL_NULL};
    size_t row = draft->setup->points.first;
    bool is_load = text_equal(rows_text(points, row, "x_name"), label->column);
    return is_load ? &none : rows_cell(points, row, label->column);
}

static bool varies(const struct rows *points, const struct draft *drafts, size_t count,
                   const struct label *label) {
    for (size_t i = 1; i < count; i++) {
        if (!cell_equal(label_of(points, &drafts[0], label), label_of(points, &drafts[i], label))) {
            return true;
        }
    }
    return false;
}

static int compare_drafts(const void *left, const void *right) {
    return strcmp(text_string(&((const struct draft *)left)->name),
                  text_string(&((const struct draft *)right)->name));
}

static void apply_label(const struct rows *points, struct draft *drafts, size_t count,
                        const struct label *label) {
    qsort(drafts, count, sizeof *drafts, compare_drafts);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               (label->need != TO_TELL_APART || !compare_drafts(&drafts[first], &drafts[end]))) {
            end++;
        }
        if (label->need == ALWAYS || varies(points, drafts + first, end - first, label)) {
            for (size_t i = first; i < end; i++) {
                add_label(&drafts[i].name, label->before, label_of(points, &drafts[i], label), "");
            }
        }
    }
}

void html_name_setups(const struct rows *points, struct html_workload *workload) {
    struct draft *drafts = mem_zeroed(workload->count, sizeof *drafts);
    struct text shared = {0};
    for (size_t i = 0; i < workload->count; i++) {
        drafts[i].setup = &workload->setups[i];
    }
    for (const struct label *label = labels; label < labels + COUNT(labels); label++) {
        apply_label(points, drafts, workload->count, label);
        bool said = workload->count == 1 &&
                    text_equal(drafts->name.data,
                               rows_text(points, drafts->setup->points.first, label->column));
        if (label->need == IF_IT_VARIES && !said &&
            !varies(points, drafts, workload->count, label)) {
            add_label(workload->count == 1 ? &drafts->name : &shared, label->before,
                      label_of(points, drafts, label), "");
        }
    }
    for (size_t i = 0; i < workload->count; i++) {
        if (!drafts[i].name.length) {
            text_add(&drafts[i].name, rows_text(points, drafts[i].setup->points.first, "profile"));
        }
        drafts[i].setup->name = text_take(&drafts[i].name);
    }
    workload->shared = text_take(&shared);
    free(drafts);
}
