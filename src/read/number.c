#include "read/number.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 uint128;

enum { MOST_DIGITS = 19, MOST_DECIMALS = 27 };

/* 5^-n is `fraction` / 2^(63 + `bits`), rounded down, with the fraction's top bit set. */
#define INVERSE(power, bits)                                                                       \
    { (uint64_t)(((uint128)1 << (63 + (bits))) / (power)), bits }
static const struct {
    uint64_t fraction;
    int bits;
} inverse_fives[MOST_DECIMALS + 1] = {
    INVERSE(1U, 0),
    INVERSE(5U, 3),
    INVERSE(25U, 5),
    INVERSE(125U, 7),
    INVERSE(625U, 10),
    INVERSE(3125U, 12),
    INVERSE(15625U, 14),
    INVERSE(78125U, 17),
    INVERSE(390625U, 19),
    INVERSE(1953125U, 21),
    INVERSE(9765625U, 24),
    INVERSE(48828125U, 26),
    INVERSE(244140625U, 28),
    INVERSE(1220703125U, 31),
    INVERSE(6103515625U, 33),
    INVERSE(30517578125U, 35),
    INVERSE(152587890625U, 38),
    INVERSE(762939453125U, 40),
    INVERSE(3814697265625U, 42),
    INVERSE(19073486328125U, 45),
    INVERSE(95367431640625U, 47),
    INVERSE(476837158203125U, 49),
    INVERSE(2384185791015625U, 52),
    INVERSE(11920928955078125U, 54),
    INVERSE(59604644775390625U, 56),
    INVERSE(298023223876953125U, 59),
    INVERSE(1490116119384765625U, 61),
    INVERSE(7450580596923828125U, 63),
};

/* digits / 10^decimals, from one 64-bit multiplication. The true product lies less than two units
 * of the last bit above the computed one, so the rounding is certain unless the bits to drop are
 * that close to a half. Then it returns false, about once in 500. */
static inline bool scale_down(uint64_t digits, int decimals, double *number) {
    int zeros = __builtin_clzll(digits);
    uint64_t product =
        (uint64_t)((uint128)(digits << zeros) * inverse_fives[decimals].fraction >> 64);
    int dropped = 10 + (int)(product >> 63);
    uint64_t half = (uint64_t)1 << (dropped - 1);
    if ((product & (2 * half - 1)) - (half - 1) <= 1) {
        return false;
    }
    uint64_t mantissa = ((product >> (dropped - 1)) + 1) >> 1;
    int exponent = dropped + 1 - zeros - inverse_fives[decimals].bits - decimals;
    /* The mantissa's leading bit carries into the exponent, also when rounding overflowed it. */
    uint64_t bits = ((uint64_t)(exponent + 1074) << 52) + mantissa;
    memcpy(number, &bits, sizeof bits);
    return true;
}

static inline bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

/* Eight digit values, the first in the lowest byte, as one number. */
static inline uint64_t combine(uint64_t word) {
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    return (word * 10000 + (word >> 32)) & 0xFFFFFFFF;
}

/* Eight characters as digit values, the first in the lowest byte. */
static inline uint64_t load_digits(const char *at) {
    uint64_t word;
    memcpy(&word, at, 8);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word ^ 0x3030303030303030;
}

/* The lowest bit set is the top one of the first byte that is no digit. */
static inline uint64_t non_digits(uint64_t word) {
    return (word | (word + 0x7676767676767676)) & 0x8080808080808080;
}

/* Appends a run of digits to `*value`, eight at a time. */
static inline const char *scan_digits(const char *at, uint64_t *value) {
    static const uint64_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    for (;; at += 8) {
        uint64_t word = load_digits(at);
        uint64_t others = non_digits(word);
        if (others) {
            int count = __builtin_ctzll(others) / 8;
            *value = *value * tens[count] + combine(word << (56 - 8 * count) << 8);
            return at + count;
        }
        *value = *value * 100000000 + combine(word);
    }
}

const char *number_scan(const char *text, double *number) {
    const char *first = text + (*text == '-');
    if (!is_digit(*first)) {
        return NULL;
    }
    uint64_t digits = (uint64_t)(*first - '0');
    const char *at = first + 1;
    while (digits && is_digit(*at) && at - first <= MOST_DIGITS) {
        digits = digits * 10 + (uint64_t)(*at++ - '0');
    }
    while (*first != '0' && is_digit(*at)) {
        at++;
    }
    long count = at - first;
    long decimals = 0;
    if (*at == '.') {
        const char *fraction = at + 1;
        at = scan_digits(fraction, &digits);
        decimals = at - fraction;
        if (!decimals) {
            return NULL;
        }
        count += decimals;
        if (*first == '0') { /* leading zeros don't count */
            count -= 1 + (fraction[0] == '0') + ((fraction[0] == '0') & (fraction[1] == '0'));
        }
    }
    if ((*at | 0x20) == 'e') {
        at += 1 + (at[1] == '-' || at[1] == '+');
        if (!is_digit(*at)) {
            return NULL;
        }
        while (is_digit(*at)) {
            at++;
        }
    } else if (count <= MOST_DIGITS && decimals <= MOST_DECIMALS) {
        if (!digits || !decimals) {
            *number = first == text ? (double)digits : -(double)digits;
            return at;
        }
        if (scale_down(digits, (int)decimals, number)) {
            *number = first == text ? *number : -*number;
            return at;
        }
    }
    *number = strtod(text, NULL);
    return at;
}

/* Python prints a measured fraction of a second as "0." and 16 to 19 digits, nearly always. That
 * case takes no branch that depends on which. */
static inline const char *scan_fraction(const char *at, double *number) {
    static const uint64_t tens[] = {1, 10, 100, 1000};
    uint64_t first = load_digits(at + 2);
    uint64_t second = load_digits(at + 10);
    uint64_t third = load_digits(at + 18);
    if (memcmp(at, "0.", 2) != 0 || (non_digits(first) | non_digits(second)) ||
        !(uint32_t)non_digits(third)) {
        return NULL;
    }
    int count = __builtin_ctzll(non_digits(third)) / 8;
    uint32_t tail = (uint32_t)(third << (32 - 8 * count));
    tail = (tail * 10 + (tail >> 8)) & 0x00FF00FF;
    uint64_t digits = (combine(first) * 100000000 + combine(second)) * tens[count] +
                      ((tail * 100 + (tail >> 16)) & 0xFFFF);
    const char *end = at + 18 + count;
    return digits && (*end | 0x20) != 'e' && scale_down(digits, 16 + count, number) ? end : NULL;
}

size_t number_scan_list(const char **text, double *numbers, size_t room) {
    const char *at = *text;
    size_t count = 0;
    while (count < room) {
        const char *end = scan_fraction(at, &numbers[count]);
        if ((!end && !(end = number_scan(at, &numbers[count]))) || *end != ',') {
            break;
        }
        at = end + 1 + (end[1] == ' ');
        count++;
    }
    *text = at;
    return count;
}

size_t number_parse_plain(const char *text, double *number) {
    enum { LONGEST = 24 };
    char padded[LONGEST + 16] = {0};
    size_t length = 0;
    for (; length < LONGEST && (is_digit(text[length]) || text[length] == '.'); length++) {
        padded[length] = text[length];
    }
    double value;
    if (text[length] || number_scan(padded, &value) != padded + length) {
        return 0;
    }
    *number = value;
    return length;
}

bool number_parse(const char *text, double *number) {
    if (*text > '9') { /* most text is turned away here */
        return false;
    }
    if (number_parse_plain(text, number)) {
        return true;
    }
    text += strspn(text, " \t");
    size_t length = strspn(text, "0123456789+-.eE");
    if (!length || text[length + strspn(text + length, " \t")]) {
        return false;
    }
    char *end;
    /* Times in nanoseconds come as strings, and strtod() is slow on so many digits. */
    bool is_whole = length <= MOST_DIGITS && strspn(text, "0123456789") == length;
    double value = is_whole ? (double)strtoull(text, &end, 10) : strtod(text, &end);
    if (end != text + length || !isfinite(value)) {
        return false;
    }
    *number = value;
    return true;
}
