/* GPU counts, lengths, parallel sizes and hardware from a path. A nearer part overrules a farther.
 */
#include "base/mem.h"
#include "labels/hardware.h"
#include "labels/path.h"
#include "labels/words.h"

#include <string.h>

/* The number that one of the names introduces in a part; the last, if there are several. */
static double last_named(const struct words *words, const char *names, bool *differ) {
    double found = NAN;
    for (size_t at = 0; at < words->count; at++) {
        double number;
        if (words_named_number(words, at, names, &number) && isfinite(number)) {
            *differ = *differ || (!isnan(found) && number != found);
            found = number;
        }
    }
    return found;
}

static double named(const struct words *words, const char *names) {
    return last_named(words, names, &(bool){false});
}

/* Whether the word is <number><first><number><second>, as in "8k1k" and "1p3d". */
static bool read_pair(const char *word, char first, char second, double *a, double *b) {
    char *end;
    *a = (double)strtol(word, &end, 10);
    if (end == word || (*end | 0x20) != first) {
        return false;
    }
    word = end + 1;
    *b = (double)strtol(word, &end, 10);
    return end != word && (*end | 0x20) == second && !end[1];
}

static void add_lengths(struct evidence *evidence, const struct words *words) {
    double isl = named(words, "isl input_len");
    double osl = named(words, "osl output_len");
    double in = named(words, "in input");
    double out = named(words, "out output");
    if (isnan(isl) && isnan(osl) && !isnan(in + out)) {
        isl = in;
        osl = out;
    }
    for (size_t at = 0; at < words->count && isnan(isl); at++) {
        if (read_pair(words_at(words, at), 'k', 'k', &in, &out)) {
            isl = in * 1024;
            osl = out * 1024;
        }
    }
    evidence_number(evidence, RANK_PATH_COUNT, RUN_ISL, isl);
    evidence_number(evidence, RANK_PATH_COUNT, RUN_OSL, osl);
}

/* In a recipe's name, ctx and gen count workers. They count GPUs where they add up to `gpus`, or
 * end the name of a result that has its concurrency in it. */
static void add_gpus(struct evidence *evidence, const struct words *words, bool is_stem) {
    double gpus = named(words, "gpus");
    double prefill = named(words, "ctx");
    double decode = named(words, "gen");
    double last;
    bool ends_result = is_stem && words->count > 2 && !isnan(named(words, "concurrency")) &&
                       (words_named_number(words, words->count - 1, "gen", &last) == 1 ||
                        words_named_number(words, words->count - 2, "gen", &last) == 2);
    evidence_number(evidence, RANK_PATH_COUNT, RUN_GPUS, gpus);
    if (prefill > 0 && decode > 0 && (isnan(gpus) ? ends_result : prefill + decode == gpus)) {
        evidence_number(evidence, RANK_PATH_COUNT, RUN_PREFILL_GPUS, prefill);
        evidence_number(evidence, RANK_PATH_COUNT, RUN_DECODE_GPUS, decode);
    }
}

/* A deployment of several workers, for which one worker's tp says nothing about the total. */
static bool names_workers(const struct words *words) {
    double a;
    double b;
    for (size_t at = 0; at < words->count; at++) {
        const char *word = words_at(words, at);
        if (read_pair(word, 'p', 'd', &a, &b) || words_named_number(words, at, "ctx", &a) ||
            (words_number_with_unit(words, at, "p", &a) &&
             words_number_with_unit(words, at + 1, "d", &b)) ||
            (text_in(word, "disagg disaggregated prefill pd") &&
             !text_in(words_at(words, at + 1), "false"))) {
            return true;
        }
    }
    return false;
}

void labels_add_counts(struct run *run, const struct strings *parts) {
    static const struct {
        const char *names;
        enum column column;
    } sizes[] = {{"tp tp_size tensor_parallel_size", RUN_TP},
                 {"dp dp_size data_parallel_size", RUN_DP},
                 {"pp pp_size", RUN_PP},
                 {"ep ep_size", RUN_EP}};
    double hints[COUNT(sizes)] = {NAN, NAN, NAN, NAN};
    bool unsure = false;
    bool dp_inside = false;
    for (size_t i = 0; i < parts->count; i++) {
        struct words words = words_split(parts->items[i]);
        add_lengths(&run->evidence, &words);
        add_gpus(&run->evidence, &words, i + 1 == parts->count);
        for (size_t size = 0; size < COUNT(sizes); size++) {
            bool differ = false;
            double number = last_named(&words, sizes[size].names, &differ);
            /* "pp512" is llama-bench's prompt test, not a pipeline. */
            hints[size] = differ                                                 ? NAN
                          : number <= (sizes[size].column == RUN_PP ? 16 : 1024) ? number
                                                                                 : hints[size];
        }
        unsure = unsure || names_workers(&words);
        dp_inside = dp_inside || strcasestr(parts->items[i], "dpatrue") ||
                    strcasestr(parts->items[i], "dpa_true") ||
                    strcasestr(parts->items[i], "dp_att") ||
                    strcasestr(parts->items[i], "dp-att") || strcasestr(parts->items[i], "dpatt");
        char *hardware = hardware_named_in(parts->items[i]);
        evidence_text(&run->evidence, RANK_PATH_HINT, RUN_HARDWARE, hardware);
        free(hardware);
        words_free(&words);
    }
    for (size_t size = 0; size < COUNT(sizes) && !unsure; size++) {
        evidence_number(&run->evidence, RANK_PATH_HINT, sizes[size].column, hints[size]);
    }
    if (!unsure && !isnan(fmax(hints[0], dp_inside ? NAN : hints[1]))) {
        evidence_number(&run->evidence, RANK_PATH_HINT, RUN_GPUS,
                        formula_gpus(fmax(hints[0], 1), hints[2], hints[1], dp_inside));
    }
}
