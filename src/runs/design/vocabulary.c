#include "runs/design/vocabulary.h"

#include "base/pattern.h"
#include "labels/path.h"
#include "labels/spellings.h"
#include "read/number.h"
#include "read/words.h"

#include <ctype.h>

static const struct {
    unsigned meanings;
    const char *words;
} dictionary[] = {
    {MEANS_SETUP, "tp dp ep gpu gpus xgpu node nodes v version build " SPELT_CHECKPOINT},
    {MEANS_SETUP | MEANS_PRECISION, "fp bf int nvfp mxfp awq gptq q iq"},
    {MEANS_SETUP | MEANS_MODEL, "llama gemma phi qwen glm"},
    {MEANS_MODEL,
     "gpt mistral mixtral ministral deepseek kimi minimax nemotron falcon granite olmo tinyllama "
     "codellama smollm internlm vicuna"},
    {MEANS_MODEL_KIND, "chat instruct it"},
    {MEANS_LENGTH, "i ip il itl p pp n o op ol otl tg gen"},
    {MEANS_LENGTH | MEANS_NOTHING, "in isl input inputlen inlen ilen prompt out osl output "
                                   "outputlen outlen olen len length tok tokens"},
    {MEANS_COUNT, SPELT_PROMPTS " " SPELT_REQUESTS " n nr p num number prompt request"},
    {MEANS_LOAD, SPELT_USERS " " SPELT_RATE " load"},
    {MEANS_BATCH, "np bs batch"},
    {MEANS_REPEAT, SPELT_RUN_KEYS},
    {MEANS_INDEX, SPELT_INDEX " block"},
    {MEANS_NOTHING, "result results summary outputs raw data bench benchmark benchmarks "
                    "benchmarking test tests run runs log logs report reports metrics stats "
                    "workload serving experiment experiments artifacts openai zip tar tgz gz"},
    {MEANS_WORKLOAD, "depth phase prefix_length prefix_len prefix_groups turns images image_size"},
    {MEANS_REQUEST, "range_ratio isl_stddev osl_stddev burstiness arrivals input_file data"},
    {MEANS_REQUEST | MEANS_SIZE,
     "workload case test_case category prompt_text prompt_id prompt_name "
     "prompt_type prompt_label turn prompt_idx prompt_index"},
    {MEANS_SIZE | MEANS_LENGTH, "ctx context context_len context_length context_tokens"},
    {MEANS_SIZE, "scenario task profile_name"},
    {MEANS_SIZE | MEANS_SIZE_CLASS, "short medium long"},
};

unsigned meanings_of(const char *word, size_t length) {
    unsigned meanings = 0;
    for (size_t i = 0; i < COUNT(dictionary); i++) {
        meanings |= text_span_in(word, length, dictionary[i].words) ? dictionary[i].meanings : 0;
    }
    return meanings;
}

static const char *past_letters(const char *at) {
    while (isalpha((unsigned char)*at)) {
        at++;
    }
    return at;
}

/* Reads "128", "0.5" or "8k", and moves past it. NaN if there is none. */
static double take_number(const char **at, bool *in_thousands) {
    char digits[24] = "";
    size_t length = strspn(*at, "0123456789.");
    double number;
    if (length >= sizeof digits || !number_parse(memcpy(digits, *at, length), &number)) {
        return NAN;
    }
    bool kilo = tolower((unsigned char)(*at)[length]) == 'k';
    *at += length + kilo;
    *in_thousands |= kilo;
    return kilo ? 1024 * number : number;
}

/* A round number is more likely a length or a size. */
static bool is_id(const char *word, size_t length, double number) {
    if (word_is_digits(word, length)) {
        return length >= 5 &&
               (isnan(number) || (fmod(number, 1000) != 0 && fmod(number, 256) != 0));
    }
    size_t name = (size_t)(past_letters(word) - word);
    return (length >= 6 && word_is_hex(word) && (length >= 8 || !text_starts_with(word, "bf16"))) ||
           (text_span_in(word, name, "job jobid slurm id run") && number >= 100) ||
           (length == strlen("00000000-0000-0000-0000-000000000000") && word[8] == '-');
}

/* Of a word with a number, beyond those of its letters. */
static unsigned meanings_of_number(const char *word) {
    static struct pattern kinds = {
        .source = "(?i)^(?:((?:\\dx)?[\\d.]+b)|(\\d+bit|w\\d+a\\d+)|[\\d.]+gb)$"};
    struct match match;
    if (!strpbrk(word, "bBwW") || !pattern_find(&kinds, word, &match)) {
        return 0;
    }
    return MEANS_SETUP | (match.groups[1].length ? MEANS_MODEL_SIZE : 0) |
           (match.groups[2].length ? MEANS_PRECISION : 0);
}

static void read_word(struct word_info *word, struct arena *memory) {
    const char *digits = past_letters(word->text);
    const char *at = digits;
    double number = take_number(&at, &word->in_thousands);
    const char *unit = at;
    at = past_letters(at);
    size_t length = strlen(word->text);
    word->is_id = is_id(word->text, length, number);
    word->second = *at && !isnan(number) ? take_number(&at, &word->in_thousands) : NAN;
    word->number =
        *past_letters(at) || (word->is_id && (*unit || digits > word->text)) ? NAN : number;
    word->is_bare = !isnan(word->number) && digits == word->text && !*unit;
    word->stem = "";
    word->shape = word->is_id || word->is_bare ? 1 : word->hash;
    if (isnan(word->number)) {
        word->meanings = meanings_of(word->text, length);
        word->engine = word->is_id ? NULL : labels_engine_in(word->text);
    } else if (!word->is_bare) {
        const char *start = digits > word->text ? word->text : unit;
        size_t letters = (size_t)(past_letters(start) - start);
        word->stem = memcpy(arena_zeroed(memory, letters + 1, 1), start, letters);
        word->meanings = meanings_of(start, letters) & ~(unsigned)MEANS_NOTHING;
        word->meanings |= meanings_of_number(word->text);
        word->shape = mix(hash_text(word->stem), isnan(word->second) ? 1U : 2U);
    }
}

static const struct word_info *word_of(struct pool *words, const char *text) {
    uint64_t hash = hash_text(text);
    struct word_info *word = pool_get(words, hash, sizeof *word);
    if (words->made) {
        word->text = arena_copy(&words->memory, text);
        word->hash = hash;
        for (const char *at = text; *at; at++) {
            word->folded = word->folded * 1099511628211U + (uint64_t)tolower((unsigned char)*at);
        }
        read_word(word, &words->memory);
    }
    return word;
}

/* A UUID is one word. */
static void read_phrase(struct vocabulary *vocabulary, struct phrase *phrase) {
    struct words words = words_split(phrase->text);
    phrase->words = arena_zeroed(&vocabulary->phrases.memory, words.count, sizeof *phrase->words);
    for (size_t at = 0, taken; at < words.count; at += taken) {
        const struct word *word = &words.items[at];
        taken = words_uuid(&words, at);
        char *uuid = taken ? text_format("%.36s", word->start + word->gap) : NULL;
        const struct word_info *info = word_of(&vocabulary->words, uuid ? uuid : word->text);
        phrase->words[phrase->count++] = (struct phrase_word){info, word->start, word->gap};
        phrase->shape = mix(phrase->shape, info->shape);
        phrase->outline =
            mix(phrase->outline, isnan(info->number) || info->is_id ? 0 : info->shape);
        taken += !taken;
        free(uuid);
    }
    words_free(&words);
}

const struct phrase *vocabulary_phrase(struct vocabulary *vocabulary, const char *text,
                                       size_t length) {
    struct pool *phrases = &vocabulary->phrases;
    uint64_t hash = hash_span(text, length);
    struct phrase *phrase = pool_get(phrases, hash, sizeof *phrase);
    if (phrases->made) {
        phrase->text = memcpy(arena_zeroed(&phrases->memory, length + 1, 1), text, length);
        phrase->hash = hash;
        read_phrase(vocabulary, phrase);
    }
    return phrase;
}

void vocabulary_free(struct vocabulary *vocabulary) {
    pool_free(&vocabulary->words);
    pool_free(&vocabulary->phrases);
}
