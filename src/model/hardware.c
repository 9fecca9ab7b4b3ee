#include "model/hardware.h"

#include "base/mem.h"
#include "base/text.h"
#include "read/words.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const char known[] =
    "a10 a10g a16 a30 a40 a100 a800 b100 b200 b300 gb10 gb200 gb300 gh200 h20 h100 h200 h800 l4 "
    "l20 l40 l40s p40 p100 t4 v100 v100s mi100 mi210 mi250 mi250x mi300 mi300a mi300x mi308x "
    "mi325x mi350x mi355x gaudi2 gaudi3 rngd";
static const char without_x[] = "mi308 mi325 mi350 mi355";
static const char bare_geforce[] = "3080 3090 4080 4090 5080 5090";
static const char workstation[] = "a2000 a4000 a4500 a5000 a6000 pro4000 pro5000 pro6000 6000pro "
                                  "4000ada 5000ada 6000ada";
static const char makers[] = "nvidia amd tesla geforce instinct graphics generation tm r cluster";
enum { MOST_COUNTED = 72 };

/* Lower-case runs of letters and digits. */
static struct strings split_words(const char *name) {
    struct strings words = {0};
    while (*name) {
        size_t length = 0;
        while (isalnum((unsigned char)name[length]) || name[length] & 0x80) {
            length++;
        }
        if (length) {
            strings_adopt(&words, mem_strndup(name, length));
            text_lower(words.items[words.count - 1]);
        }
        name += length ? length : 1;
    }
    return words;
}

/* Takes a count and a form factor off, in place: "8xh100sxm5" and "h200x4" become the chip. */
static char *bare_word(char *word, double *count) {
    static const char *const forms[] = {"sxm", "pcie", "nvl"};
    size_t digits = strspn(word, "0123456789");
    if (digits && digits < 4 && word[digits]) {
        *count = (double)strtol(word, NULL, 10);
        word += digits + (word[digits] == 'x');
    }
    char *times = strrchr(word, 'x');
    digits = times ? strspn(times + 1, "0123456789") : 0;
    if (digits && digits < 3 && !times[1 + digits]) {
        *count = (double)strtol(times + 1, NULL, 10);
        times[text_starts_with(word, "mi") && times[-1] != 'x'] = '\0';
    }
    for (size_t i = 0; i < COUNT(forms); i++) {
        char *form = strstr(word, forms[i]);
        if (form) {
            *form = '\0';
        }
    }
    return word;
}

static const char *word_at(const struct strings *words, size_t index) {
    return index < words->count ? words->items[index] : "";
}

/* "RTX 4090", "rtx4090", "RTX PRO 6000", "RTX 6000 Ada", "RTX 3080 Ti". Moves `*at` to its last
 * word. */
static char *read_rtx(const struct strings *words, const char *word, size_t *at) {
    struct text name = {0};
    text_addf(&name, "%s%s", text_starts_with(word, "rtx") ? "" : "rtx", word);
    while (!strpbrk(name.data, "0123456789") && *at + 1 < words->count && name.length < 8) {
        text_add(&name, words->items[++*at]);
    }
    while (text_in(word_at(words, *at + 1), "ti super ada laptop d pro")) {
        text_add(&name, words->items[++*at]);
    }
    if (text_equal(name.data, "rtx6000pro")) {
        text_truncate(&name, 0);
        text_add(&name, "rtxpro6000");
    }
    if (!strpbrk(name.data, "0123456789")) {
        text_free(&name);
    }
    return name.data;
}

static bool is_letter_and_number(const char *word) {
    size_t length = strlen(word);
    return length > 1 && isalpha((unsigned char)word[0]) && word_is_digits(word + 1, length - 1);
}

/* In "len-4090" and "w4_a16" the number is no accelerator's, and nor is it in "C100_P100". */
static bool is_plausible(const struct strings *words, size_t at) {
    const char *word = words->items[at];
    const char *before = word_at(words, at - 1);
    bool among_settings =
        is_letter_and_number(before) || is_letter_and_number(word_at(words, at + 1));
    return !text_in(before, "isl osl in out len input output w4 w8") &&
           !(text_in(word, "p40 p100") && among_settings && !text_in(before, "tesla nvidia"));
}

static char *read_accelerator(const struct strings *words, size_t *at, double *count) {
    const char *word = bare_word(words->items[*at], count);
    if (text_in(word, known) || text_in(word, without_x)) {
        return text_format("%s%s", word, text_in(word, known) ? "" : "x");
    }
    bool rtx = text_starts_with(word, "rtx") || text_in(word, bare_geforce) ||
               text_in(word, workstation) ||
               (text_equal(word, "pro") && text_equal(word_at(words, *at + 1), "6000"));
    return rtx ? read_rtx(words, word, at) : NULL;
}

/* "8x" or "x8"; else NaN. */
static double times_of(const char *word) {
    const char *number = word + (*word == 'x');
    size_t digits = strspn(number, "0123456789");
    return digits && text_equal(number + digits, *word == 'x' ? "" : "x")
               ? (double)strtol(number, NULL, 10)
               : NAN;
}

char *hardware_counted_in(const char *words, double *count) {
    struct strings list = split_words(words);
    char *found = NULL;
    bool several = false;
    double times = NAN;
    double found_times = NAN;
    for (size_t at = 0; at < list.count; at++) {
        double before = times;
        double own = NAN;
        times = times_of(list.items[at]);
        char *name = is_plausible(&list, at) ? read_accelerator(&list, &at, &own) : NULL;
        if (name) {
            several = several || (found && !text_equal(name, found));
            free(found);
            found = name;
            found_times = !isnan(own)      ? own
                          : !isnan(before) ? before
                          : text_equal(word_at(&list, at + 1), "x")
                              ? strtod(word_at(&list, at + 2), NULL)
                              : times_of(word_at(&list, at + 1));
        }
    }
    strings_free(&list);
    if (several) {
        free(found);
        return NULL;
    }
    *count = found_times >= 1 && found_times <= MOST_COUNTED ? found_times : *count;
    return found;
}

char *hardware_named_in(const char *words) {
    return hardware_counted_in(words, &(double){0});
}

char *hardware_short_name(const char *name) {
    char *found = hardware_named_in(name);
    if (found) {
        return found;
    }
    struct strings words = split_words(name);
    struct text joined = {0};
    /* A driver may add its own name and the chip's, and a list may repeat the device. */
    for (size_t i = 0; i < words.count && !text_in(words.items[i], "radv radeonsi llvm") &&
                       !(i && (text_starts_with(words.items[i], "gfx") ||
                               text_equal(words.items[i], words.items[0])));
         i++) {
        if (!text_in(words.items[i], makers)) {
            text_join(&joined, "-", words.items[i]);
        }
    }
    strings_free(&words);
    if (text_in(joined.data, "unknown none null n-a")) {
        text_free(&joined);
    }
    return joined.data;
}

char *hardware_edition(const char *name) {
    char *chip = hardware_named_in(name);
    struct strings words = split_words(name);
    struct text edition = {0};
    for (size_t i = 0; chip && i < words.count; i++) {
        const char *own = strstr(words.items[i], chip);
        const char *word = own ? own + strlen(chip) : words.items[i];
        if (!strstr(chip, word) && !text_in(word, makers) && isnan(times_of(word))) {
            text_join(&edition, text_equal(word, "gb") ? "" : "-", word);
        }
    }
    strings_free(&words);
    free(chip);
    return edition.data;
}
