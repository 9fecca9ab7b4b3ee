/* GPU counts, lengths, parallel sizes and hardware from a path. A nearer part overrules a farther.
 */
#include "base/mem.h"
#include "labels/path.h"
#include "model/hardware.h"

#include <string.h>

enum { MOST_WORKERS = 32 }; /* a larger ctx alone is a context length */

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

/* The last length that one of the names introduces or follows: "in2048", "in_2k" or "2048in". */
static double named_length(const struct words *words, const char *names) {
    double found = NAN;
    for (size_t at = 0; at < words->count; at++) {
        double number;
        if ((words_named_length(words, at, names, &number) ||
             words_length_with_unit(words, at, names, &number)) &&
            isfinite(number)) {
            found = number;
        }
    }
    return found;
}

static void add_lengths(struct evidence *evidence, const struct words *words) {
    /* These count only in pairs. The shortest also name other things, which have small numbers. */
    static const struct {
        const char *in;
        const char *out;
        double least_in;
    } pairs[] = {{"in input inp", "out output", 0},
                 {"ip", "op", 1},
                 {"prompt", "gen output out", 16},
                 {"i il", "o ol", 16}};
    double isl = named_length(words, "isl input_len input_length inputlen ilen in_len");
    double osl = named_length(words, "osl output_len output_length outputlen olen out_len");
    for (size_t i = 0; i < COUNT(pairs) && isnan(isl) && isnan(osl); i++) {
        double in = named_length(words, pairs[i].in);
        if (in >= pairs[i].least_in && !isnan(osl = named_length(words, pairs[i].out))) {
            isl = in;
        }
    }
    double in;
    double out;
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
        if (read_pair(word, 'p', 'd', &a, &b) ||
            (words_named_number(words, at, "ctx", &a) &&
             (a <= MOST_WORKERS || !isnan(named(words, "gen")))) ||
            (words_number_with_unit(words, at, "p", &a) &&
             words_number_with_unit(words, at + 1, "d", &b)) ||
            (text_in(word, "disagg disaggregated prefill pd") &&
             !text_in(words_at(words, at + 1), "false"))) {
            return true;
        }
    }
    return false;
}

/* "4gpu", "2xGPUs". */
static double counted_gpus(const struct words *words) {
    double count = NAN;
    for (size_t at = 0; at < words->count; at++) {
        double number;
        if (words_number_with_unit(words, at, "gpu gpus xgpu xgpus", &number)) {
            count = number;
        }
    }
    return count;
}

/* Returns how many accelerators the part counts, or NaN. */
static double add_hardware(struct run *run, struct words *words) {
    /* A group of a UUID may spell one, and P100 may count the prompts. */
    for (size_t at = 0, uuid = 0; at < words->count; at++) {
        double number;
        uuid = uuid ? uuid : words_uuid(words, at);
        words->items[at].dropped =
            uuid || (words->count > 1 && words_named_number(words, at, "p", &number) &&
                     number == run_sent(run) && !text_in(words_at(words, at - 1), "tesla nvidia"));
        uuid -= uuid > 0;
    }
    char *part = words_join(words);
    double count = NAN;
    char *hardware = hardware_counted_in(part, &count);
    evidence_text(&run->evidence, RANK_PATH_HINT, RUN_HARDWARE, hardware);
    free(hardware);
    free(part);
    return isnan(count) ? counted_gpus(words) : count;
}

static bool has_dp_attention(const char *part) {
    static const char *const marks[] = {"dpatrue", "dpa_true", "dp_att", "dp-att", "dpatt"};
    bool found = false;
    for (size_t i = 0; i < COUNT(marks) && !found; i++) {
        found = strcasestr(part, marks[i]);
    }
    return found;
}

void labels_add_counts(struct run *run, const struct strings *parts, struct words *all) {
    static const struct {
        const char *names;
        enum column column;
        double most; /* "pp512" is llama-bench's prompt test, not a pipeline */
    } sizes[] = {{"tp tp_size tensor_parallel_size", RUN_TP, 1024},
                 {"dp dp_size data_parallel_size", RUN_DP, 1024},
                 {"pp pp_size", RUN_PP, 16},
                 {"ep ep_size", RUN_EP, 1024}};
    double hints[COUNT(sizes)] = {NAN, NAN, NAN, NAN};
    double counted = NAN;
    bool unsure = false;
    bool compared = false; /* a part names two sizes of one kind */
    bool dp_inside = false;
    for (size_t i = 0; i < parts->count; i++) {
        struct words words = all[i];
        add_lengths(&run->evidence, &words);
        add_gpus(&run->evidence, &words, i + 1 == parts->count);
        for (size_t size = 0; size < COUNT(sizes); size++) {
            bool differ = false;
            double number = last_named(&words, sizes[size].names, &differ);
            hints[size] = differ ? NAN : number <= sizes[size].most ? number : hints[size];
            compared = compared || differ;
        }
        unsure = unsure || names_workers(&words);
        dp_inside = dp_inside || has_dp_attention(parts->items[i]);
        double count = add_hardware(run, &words);
        counted = isnan(count) ? counted : count;
    }
    for (size_t size = 0; size < COUNT(sizes) && !unsure; size++) {
        evidence_number(&run->evidence, RANK_PATH_HINT, sizes[size].column, hints[size]);
    }
    /* A run may use only a part of the machine that "8xH100" describes, so its sizes come first. */
    double gpus = !isnan(fmax(hints[0], dp_inside ? NAN : hints[1]))
                      ? formula_gpus(fmax(hints[0], 1), hints[2], hints[1], dp_inside)
                  : compared ? NAN
                             : counted;
    evidence_number(&run->evidence, RANK_PATH_HINT, RUN_GPUS, unsure ? NAN : gpus);
}
