#include "labels/hardware.h"

#include "base/mem.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

static const char known[] =
    "a10 a10g a16 a30 a40 a100 a800 b100 b200 b300 gb10 gb200 gb300 gh200 h20 h100 h200 h800 l4 "
    "l20 l40 l40s p40 p100 t4 v100 v100s mi100 mi210 mi250 mi250x mi300 mi300a mi300x mi308x "
    "mi325x mi350x mi355x gaudi2 gaudi3";
static const char without_x[] = "mi308 mi325 mi350 mi355";
static const char bare_geforce[] = "3080 3090 4080 4090 5080 5090";
static const char workstation[] = "a4000 a4500 a5000 a6000";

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
static char *bare_word(char *word) {
    static const char *const forms[] = {"sxm", "pcie", "nvl"};
    size_t digits = strspn(word, "0123456789");
    if (digits && digits < 4 && word[digits]) {
        word += digits + (word[digits] == 'x');
    }
    for (size_t i = 0; i < COUNT(forms); i++) {
        char *form = strstr(word, forms[i]);
        if (form) {
            *form = '\0';
        }
    }
    char *times = strrchr(word, 'x');
    size_t count = times ? strspn(times + 1, "0123456789") : 0;
    if (count && count < 3 && !times[1 + count]) {
        times[text_starts_with(word, "mi") && times[-1] != 'x'] = '\0';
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
    while (text_in(word_at(words, *at + 1), "ti super ada laptop d")) {
        text_add(&name, words->items[++*at]);
    }
    if (!strpbrk(name.data, "0123456789")) {
        text_free(&name);
    }
    return name.data;
}

static char *read_accelerator(const struct strings *words, size_t *at) {
    const char *word = bare_word(words->items[*at]);
    if (text_in(word, known) || text_in(word, without_x)) {
        return text_format("%s%s", word, text_in(word, known) ? "" : "x");
    }
    bool rtx =
        text_starts_with(word, "rtx") || text_in(word, bare_geforce) || text_in(word, workstation);
    return rtx ? read_rtx(words, word, at) : NULL;
}

char *hardware_named_in(const char *words) {
    struct strings list = split_words(words);
    char *found = NULL;
    bool several = false;
    for (size_t at = 0; at < list.count; at++) {
        /* In "len-4090", the number is no accelerator. */
        bool is_length = at && text_in(list.items[at - 1], "isl osl in out len input output");
        char *name = is_length ? NULL : read_accelerator(&list, &at);
        several = several || (name && found && !text_equal(name, found));
        free(found && name ? found : NULL);
        found = name ? name : found;
    }
    strings_free(&list);
    if (several) {
        free(found);
    }
    return several ? NULL : found;
}

char *hardware_short_name(const char *name) {
    char *found = hardware_named_in(name);
    if (found) {
        return found;
    }
    struct strings words = split_words(name);
    struct text joined = {0};
    for (size_t i = 0; i < words.count; i++) {
        if (!text_in(words.items[i],
                     "nvidia amd tesla geforce instinct graphics generation tm r cluster")) {
            text_join(&joined, "-", words.items[i]);
        }
    }
    strings_free(&words);
    if (text_in(joined.data, "unknown none null n-a")) {
        text_free(&joined);
    }
    return joined.data;
}
