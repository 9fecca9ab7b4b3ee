#include "analysis/choices.h"

#include "base/mem.h"
#include "base/suggest.h"
#include "store/query/figures.h"

enum { LONGEST_LIST = 800 };

bool choices_check(const char *kind, const char *typed, const struct strings *known,
                   struct error *error) {
    if (strings_contain(known, typed)) {
        return true;
    }
    struct suggestion suggestion = {.typed = typed};
    struct text list = {0};
    for (size_t i = 0; i < known->count; i++) {
        suggest_offer(&suggestion, known->items[i]);
        if (list.length < LONGEST_LIST) {
            text_join(&list, ", ", known->items[i]);
            text_add(&list, list.length >= LONGEST_LIST && i + 1 < known->count ? ", ..." : "");
        }
    }
    error_set(error, 0, "no %s \"%s\"%s%s%s", kind, typed, suggest_phrase(&suggestion, ""),
              !known->count     ? ""
              : suggestion.best ? " There are: "
                                : "; there are: ",
              text_string(&list));
    text_free(&list);
    return false;
}

bool choices_of_metrics(struct store *store, const char *wanted, const char *own,
                        struct metrics *metrics, struct error *error) {
    struct column_list pooled;
    columns_select(
        "output_throughput total_throughput request_throughput tput_per_gpu "
        "output_tput_per_gpu input_tput_per_gpu output_tput_per_cluster_gpu goodput_rps "
        "median_intvty median_ttft_ms p99_ttft_ms mean_ttft_ms median_tpot_ms p99_tpot_ms "
        "mean_tpot_ms median_itl_ms p99_itl_ms median_e2e_ms p99_e2e_ms pooled",
        &pooled);
    struct column_list *list = &metrics->list;
    struct strings *names = &metrics->names;
    *names = wanted ? strings_split(wanted, ',') : (struct strings){0};
    metrics->usual = !wanted;
    list->count = 0;
    struct strings taken = {0};
    for (size_t i = 0; i < pooled.count; i++) {
        if (pooled.items[i]->better != NEITHER &&
            (!wanted || strings_contain(names, pooled.items[i]->name))) {
            list->items[list->count++] = pooled.items[i];
            strings_add(&taken, pooled.items[i]->name);
        }
    }
    struct strings known = wanted ? store_figures(store, true) : (struct strings){0};
    if (own) {
        strings_add(&known, own);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < names->count; i++) {
        const char *name = names->items[i];
        ok = choices_check("metric", name, &known, error) &&
             (list->count < MOST_COLUMNS || FAIL(error, "at most %d metrics", MOST_COLUMNS));
        if (ok && !strings_contain(&taken, name)) {
            struct column_info *other = &metrics->others[list->count];
            *other = (struct column_info){.name = name, .better = choices_direction(name)};
            list->items[list->count++] = other;
            strings_add(&taken, name);
        }
    }
    if (ok && wanted) {
        store_widen(store, names);
    }
    strings_free(&known);
    strings_free(&taken);
    return ok;
}

void choices_free_metrics(struct metrics *metrics) {
    strings_free(&metrics->names);
}

enum better choices_direction(const char *figure) {
    static const char lower[] =
        "ms latency ttft tpot itl e2e time seconds memory mem vram gb gib mb mib "
        "error errors failed wer thermal perplexity ppl loss cost usd joules power temp";
    const struct column_info *column = column_named(figure);
    if (column && column->better != NEITHER) {
        return column->better;
    }
    struct strings words = strings_split(figure, '_');
    enum better better = HIGHER;
    for (size_t i = 0; i < words.count && !text_equal(words.items[i], "per"); i++) {
        better = text_in(words.items[i], lower) ? LOWER : better;
    }
    strings_free(&words);
    return better;
}
