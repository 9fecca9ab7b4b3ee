#include "base/mem.h"
#include "cli/curves.h"
#include "cli/reader.h"
#include "store/write/edit.h"

static bool parse_labels(const struct args *args, struct evidence *labels, struct strings *unset,
                         struct error *error) {
    for (size_t i = 0; i < args->operands.count; i++) {
        if (!evidence_from_setting(labels, RANK_LABEL, args->operands.items[i], error)) {
            return false;
        }
    }
    const char *key;
    for (size_t i = 0; (key = args_nth(args, "unset", i)); i++) {
        if (!(key = evidence_user_key(key, error))) {
            return false;
        }
        strings_add(unset, key);
    }
    return labels->count || unset->count || FAIL(error, "label needs KEY=VALUE or --unset KEY");
}

static void tell_curves(struct store *store, const char *lead) {
    struct census census = census_take(store, true);
    curves_tell(&census, lead, true);
    census_free(&census);
}

static bool apply(const struct args *args, const struct selection *selection,
                  const struct evidence *labels, const struct strings *unset, struct error *error) {
    bool rehearsal = args_has(args, "dry-run");
    struct store *store =
        store_open(args_warehouse(args), rehearsal ? STORE_REHEARSE_EDIT : STORE_WRITE, error);
    if (!store) {
        return false;
    }
    store_begin(store);
    struct run_ids runs = store_select_runs(store, selection);
    if (rehearsal) {
        for (size_t i = 0; i < runs.count; i++) {
            census_add_run(store, runs.items[i]);
        }
        tell_curves(store, "Before: ");
    }
    size_t changed = store_label(store, runs, labels, unset);
    if (store_commit(store, error) && rehearsal) {
        tell_curves(store, "After: ");
    }
    bool ok = store_ok(store, error) && (runs.count || FAIL(error, "no run matches the filters"));
    if (ok) {
        say("%zu run%s %s, of %zu selected", changed, say_plural(changed),
            rehearsal ? "would change" : "changed", runs.count);
    }
    free(runs.items);
    store_close(store);
    return ok;
}

static enum exit_status run(const struct args *args) {
    struct selection selection;
    struct evidence labels = {0};
    struct strings unset = {0};
    struct error error = {0};
    enum exit_status status = !parse_labels(args, &labels, &unset, &error) ||
                                      !reader_parse_selection(args, &selection, &error)
                                  ? say_misuse(args, &error)
                              : apply(args, &selection, &labels, &unset, &error)
                                  ? EXIT_DONE
                                  : say_failure(&error);
    evidence_free(&labels);
    strings_free(&unset);
    return status;
}

static const struct option options[] = {
    {"unset", "KEY",
     "drop what you have said about KEY, so that the files decide again. May be repeated", 0},
    {"dry-run", NULL, "show the curves before and after, and change nothing", 'n'},
    {0},
};

const struct command label_command = {
    .name = "label",
    .operands = "KEY=VALUE...",
    .most_operands = SIZE_MAX,
    .summary = "Set labels on the selected runs.",
    .details =
        "A key is a label, system or load column of runs; any other goes into variant. Without a filter, all "
        "runs are selected. Your labels outrank every other evidence, and later imports leave them alone.",
    .example =
        "benchdb label gpus=8 hardware=h100 --profile lab\nbenchdb label --unset gpus --profile lab",
    .options = {options, filter_options},
    .run = run,
};
