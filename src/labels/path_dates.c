#include "labels/path_dates.h"

#include "base/mem.h"
#include "read/timestamp.h"

#include <string.h>

static bool is_date(const char *digits) {
    struct timestamp time;
    enum date_order order = DATE_ORDER_UNKNOWN;
    return text_starts_with(digits, "20") &&
           timestamp_parse(digits, &order, &time) == TIMESTAMP_VALID;
}

/* Whether two digits can be the hour, which is at place 0, or else a minute or second. */
static bool fits_clock(const char *pair, size_t place) {
    return strncmp(pair, place ? "59" : "23", 2) <= 0;
}

/* 2048 and 163840 are times of day too, but far more often lengths. */
static bool is_clock(const char *word, size_t digits) {
    bool fits = word_is_digits(word, digits);
    for (size_t i = 0; fits && i < digits / 2; i++) {
        fits = fits_clock(word + 2 * i, i);
    }
    return fits && (*word == '0' || strtol(word, NULL, 10) % (digits == 4 ? 512 : 4096));
}

/* 021003, 0210, 15-39-22 or 15:39, after a date. `given` pairs came with the date, behind a T. */
static size_t clock_words(const struct words *words, size_t at, size_t given) {
    const char *word = words_at(words, at);
    if (!given && (is_clock(word, 6) || (is_clock(word, 4) && at + 1 == words->count))) {
        return 1;
    }
    size_t pairs = 0;
    while (given + pairs < 3 && strspn(word = words_at(words, at + pairs), "0123456789") == 2 &&
           (!word[2] || word[2] == '.' || text_in(word + 2, "z")) &&
           fits_clock(word, given + pairs)) {
        pairs++;
    }
    return given + pairs >= 2 ? pairs : 0;
}

size_t words_date(const struct words *words, size_t at) {
    const char *word = words_at(words, at);
    size_t digits = strspn(word, "0123456789");
    if ((digits == 8 || digits == 12 || digits == 14) && is_date(word)) {
        return 1 + (word[8] ? 0 : clock_words(words, at + 1, 0));
    }
    if ((digits == 10 || digits == 13) && !word[digits] && word[0] == '1' && word[1] >= '5') {
        return 1; /* Unix time */
    }
    const char *day = words_at(words, at + 2);
    if (!word_is_digits(word, 4) || !word_is_digits(words_at(words, at + 1), 2) ||
        strspn(day, "0123456789") != 2 || (day[2] && day[2] != 'T')) {
        return 0;
    }
    char *date = text_format("%s%s%.2s", word, words_at(words, at + 1), day);
    bool valid = is_date(date);
    free(date);
    return valid ? 3 + (strlen(day) > 5 ? 0 : clock_words(words, at + 3, day[2] != '\0')) : 0;
}

bool words_sglang_day(const struct words *words, size_t at) {
    const char *word = words_at(words, at);
    return at && word_is_digits(word, 4) && strncmp(word, "13", 2) < 0 && word[2] <= '3' &&
           text_in(words_at(words, at - 1), "sglang vllm oai chat native trt lmdeploy") &&
           words->count >= at + 3 && strspn(words_at(words, at + 1), "0123456789") > 0;
}
