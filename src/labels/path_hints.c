/* What the parts of a path hint at: GPU counts, lengths, parallel sizes, hardware, the engine and
 * the dataset. A nearer part overrules a farther. */
#include "base/mem.h"
#include "labels/path.h"
#include "labels/path_words.h"
#include "labels/spellings.h"
#include "model/hardware.h"

#include <stdio.h>

enum { MOST_WORKERS = 32 }; /* a larger ctx alone is a context length */

static const struct {
    enum column column;
    double most; /* "pp512" is llama-bench's prompt test, not a pipeline */
} sizes[] = {{RUN_TP, 1024}, {RUN_DP, 1024}, {RUN_PP, 16}, {RUN_EP, 1024}};

static const enum column counted_columns[] = {RUN_ISL, RUN_OSL, RUN_GPUS, RUN_PREFILL_GPUS,
                                              RUN_DECODE_GPUS};
enum { ISL, OSL, GPUS, PREFILL_GPUS, DECODE_GPUS };

/* Of one part. Unknown numbers are NaN. */
struct hints {
    uint64_t part; /* its hash */
    double sent;   /* the request count for which they hold; infinite for any */
    double counts[COUNT(counted_columns)];
    double sizes[COUNT(sizes)];
    double workers[2];           /* for prefill and decode, as in "1p3d"; 0 without such a word */
    bool compares[COUNT(sizes)]; /* it names two sizes of that kind */
    bool names_workers;
    bool dp_inside;
    double accelerators;
    char hardware[32];
    const char *engine;
    const char *dataset;
};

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

static void read_lengths(struct hints *hints, const struct words *words) {
    /* These count only in pairs. The shortest also name other things, which have small numbers. */
    static const struct {
        const char *in;
        const char *out;
        double least_in;
    } pairs[] = {{"in input inp", "out output", 0},
                 {"ip", "op", 1},
                 {"prompt", "gen output out", 16},
                 {"i il", "o ol", 16}};
    double isl = named_length(words, label_spellings(RUN_ISL));
    double osl = named_length(words, label_spellings(RUN_OSL));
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
    hints->counts[ISL] = isl;
    hints->counts[OSL] = osl;
}

/* In a recipe's name, ctx and gen count workers. They count GPUs where they add up to `gpus`, or
 * end the name of a result that has its concurrency in it. */
static void read_gpus(struct hints *hints, const struct words *words, bool is_stem) {
    double gpus = named(words, "gpus");
    double prefill = named(words, "ctx");
    double decode = named(words, "gen");
    double last;
    bool ends_result = is_stem && words->count > 2 && !isnan(named(words, "concurrency")) &&
                       (words_named_number(words, words->count - 1, "gen", &last) == 1 ||
                        words_named_number(words, words->count - 2, "gen", &last) == 2);
    hints->counts[GPUS] = gpus;
    if (prefill > 0 && decode > 0 && (isnan(gpus) ? ends_result : prefill + decode == gpus)) {
        hints->counts[PREFILL_GPUS] = prefill;
        hints->counts[DECODE_GPUS] = decode;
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
        if (text_in(words_at(words, at), "m1 m2 m3 m4 m5") &&
            text_in(words_at(words, at + 1), "pro max ultra")) {
            return NAN; /* "24gpu" then counts the cores of an Apple chip */
        }
        if (words_number_with_unit(words, at, "gpu gpus xgpu xgpus", &number)) {
            count = number;
        }
    }
    return count;
}

static void read_hardware(struct hints *hints, struct words *words, double sent) {
    /* A group of a UUID may spell one, and P100 may count the prompts. */
    for (size_t at = 0, uuid = 0; at < words->count; at++) {
        double number;
        uuid = uuid ? uuid : words_uuid(words, at);
        bool may_count = words->count > 1 && words_named_number(words, at, "p", &number) &&
                         !text_in(words_at(words, at - 1), "tesla nvidia");
        hints->sent = may_count ? sent : hints->sent;
        words->items[at].dropped = uuid || (may_count && number == sent);
        uuid -= uuid > 0;
    }
    char *part = words_join(words);
    double count = NAN;
    char *hardware = hardware_counted_in(part, &count);
    snprintf(hints->hardware, sizeof hints->hardware, "%s", hardware ? hardware : "");
    free(hardware);
    free(part);
    hints->accelerators = isnan(count) ? counted_gpus(words) : count;
}

static bool has_dp_attention(const char *part) {
    static const char *const marks[] = {"dpatrue", "dpa_true", "dp_att", "dp-att", "dpatt"};
    bool found = false;
    for (size_t i = 0; i < COUNT(marks) && !found; i++) {
        found = strcasestr(part, marks[i]);
    }
    return found;
}

static const char *dataset_in(const struct words *words) {
    static const char *const datasets[] = {"sharegpt", "burstgpt"};
    for (size_t at = 0; at < words->count; at++) {
        for (size_t i = 0; i < COUNT(datasets); i++) {
            if (!strcasecmp(words_at(words, at), datasets[i])) {
                return datasets[i];
            }
        }
    }
    return NULL;
}

/* Valid until the next call. Most parts recur in many paths, so each thread remembers some. */
static const struct hints *hints_of(const char *part, bool is_stem, double sent) {
    static _Thread_local struct hints remembered[PARTS_REMEMBERED];
    uint64_t hash = part_hash(part) + is_stem;
    struct hints *hints = &remembered[hash % PARTS_REMEMBERED];
    if (hints->part == hash && (isinf(hints->sent) || hints->sent == sent)) {
        return hints;
    }
    struct words words = words_split(part);
    *hints = (struct hints){.part = hash,
                            .sent = INFINITY,
                            .counts = {NAN, NAN, NAN, NAN, NAN},
                            .names_workers = names_workers(&words),
                            .dp_inside = has_dp_attention(part),
                            .engine = labels_engine_in(part),
                            .dataset = dataset_in(&words)};
    read_lengths(hints, &words);
    read_gpus(hints, &words, is_stem);
    for (size_t at = 0; at < words.count; at++) {
        double workers[2];
        if (read_pair(words_at(&words, at), 'p', 'd', &workers[0], &workers[1])) {
            memcpy(hints->workers, workers, sizeof workers);
        }
    }
    for (size_t i = 0; i < COUNT(sizes); i++) {
        hints->sizes[i] = last_named(&words, label_spellings(sizes[i].column), &hints->compares[i]);
    }
    read_hardware(hints, &words, sent);
    words_free(&words);
    return hints;
}

/* Lets a nearer part's overrule those so far. */
static void add_part(struct hints *all, const struct hints *part) {
    for (size_t i = 0; i < COUNT(counted_columns); i++) {
        all->counts[i] = isnan(part->counts[i]) ? all->counts[i] : part->counts[i];
    }
    for (size_t i = 0; i < COUNT(sizes); i++) {
        all->sizes[i] = part->compares[i]                 ? NAN
                        : part->sizes[i] <= sizes[i].most ? part->sizes[i]
                                                          : all->sizes[i];
        all->compares[0] |= part->compares[i];
    }
    all->names_workers |= part->names_workers;
    if (part->workers[0] > 0) {
        memcpy(all->workers, part->workers, sizeof all->workers);
    }
    all->dp_inside |= part->dp_inside;
    all->accelerators = isnan(part->accelerators) ? all->accelerators : part->accelerators;
    if (*part->hardware) {
        memcpy(all->hardware, part->hardware, sizeof all->hardware);
    }
    all->dataset = part->dataset ? part->dataset : all->dataset;
}

/* A run may use only a part of the machine that "8xH100" describes, so its sizes come first. */
static double gpus_of(const struct hints *all) {
    const double *size = all->sizes;
    return !isnan(fmax(size[0], all->dp_inside ? NAN : size[1]))
               ? formula_gpus(fmax(size[0], 1), size[2], size[1], all->dp_inside)
           : all->compares[0] ? NAN
                              : all->accelerators;
}

/* "1p3d" may count workers, their GPUs, or nodes. More than the record has GPUs is none of those.
 */
static void refute_workers(struct evidence *evidence, const double workers[2]) {
    static const enum column roles[][2] = {{RUN_PREFILL_GPUS, RUN_PREFILL_WORKERS},
                                           {RUN_DECODE_GPUS, RUN_DECODE_WORKERS}};
    for (size_t i = 0; i < COUNT(roles) && workers[i] > 0; i++) {
        const struct claim *gpus = evidence_find(evidence, columns[roles[i][0]].name, RANK_RECORD);
        if (gpus && workers[i] > gpus->value.number) {
            evidence_number(evidence, RANK_REFUTED, roles[i][1], workers[i]);
        }
    }
}

/* A client begins its default file names with its backend, so such a stem is no better evidence of
 * the engine than that setting. */
void labels_add_hints(struct run *run, const struct strings *parts) {
    struct evidence *evidence = &run->evidence;
    const struct claim *stated = evidence_best(evidence, columns[RUN_FRAMEWORK].name);
    const char *client = stated ? stated->value.text : NULL;
    bool engine_is_known = stated && stated->rank < RANK_PATH_HINT;
    struct hints all = {
        .counts = {NAN, NAN, NAN, NAN, NAN}, .sizes = {NAN, NAN, NAN, NAN}, .accelerators = NAN};
    for (size_t i = 0; i < parts->count; i++) {
        bool is_stem = i + 1 == parts->count;
        const struct hints *part = hints_of(parts->items[i], is_stem, run_sent(run));
        add_part(&all, part);
        if (part->engine && !(is_stem && client && text_starts_with(parts->items[i], client))) {
            all.engine = part->engine;
        }
    }
    for (size_t i = 0; i < COUNT(counted_columns); i++) {
        evidence_number(evidence, RANK_PATH_COUNT, counted_columns[i], all.counts[i]);
    }
    refute_workers(evidence, all.workers);
    evidence_text(evidence, RANK_PATH_HINT, RUN_HARDWARE, all.hardware);
    for (size_t i = 0; i < COUNT(sizes) && !all.names_workers; i++) {
        evidence_number(evidence, RANK_PATH_HINT, sizes[i].column, all.sizes[i]);
    }
    evidence_number(evidence, RANK_PATH_HINT, RUN_GPUS, all.names_workers ? NAN : gpus_of(&all));
    evidence_text(evidence, RANK_PATH_HINT, RUN_FRAMEWORK, engine_is_known ? NULL : all.engine);
    evidence_text(evidence, RANK_PATH_HINT, RUN_DATASET, run->place.in_layout ? NULL : all.dataset);
}
