#include "base/digits.h"

#include <endian.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 uint128;

static const uint64_t tens[] = {1,
                                10,
                                100,
                                1000,
                                10000,
                                100000,
                                1000000,
                                10000000,
                                100000000,
                                1000000000,
                                10000000000,
                                100000000000,
                                1000000000000,
                                10000000000000,
                                100000000000000,
                                1000000000000000,
                                10000000000000000,
                                100000000000000000,
                                1000000000000000000,
                                10000000000000000000U};

/* Eight digits at once: each step halves the numbers that lie side by side in one word. */
static void write_eight(char *out, uint32_t number) {
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t high = (fours * 10486 >> 20) & 0x7F0000007F;
    uint64_t twos = high | (fours - 100 * high) << 16;
    high = (twos * 103 >> 10) & 0x000F000F000F000F;
    uint64_t ones = htole64((high | (twos - 10 * high) << 8) | 0x3030303030303030);
    memcpy(out, &ones, sizeof ones);
}

/* Writes `digits` / 10^`decimals`, without trailing zeros. The copies have a fixed size, which is
 * faster, so `out` gets some bytes beyond the number. */
static size_t write_decimal(char *out, bool negative, uint64_t digits, int decimals) {
    enum { WIDTH = 24 };
    char room[2 * WIDTH] = {0};
    write_eight(room, (uint32_t)(digits / tens[16]));
    write_eight(room + 8, (uint32_t)(digits / tens[8] % tens[8]));
    write_eight(room + 16, (uint32_t)(digits % tens[8]));
    int length = (64 - __builtin_clzll(digits | 1)) * 1233 >> 12; /* or one more */
    length += digits >= tens[length];
    size_t whole = length > decimals ? (size_t)(length - decimals) : 1;
    const char *fraction = room + WIDTH - decimals;
    while (decimals && fraction[decimals - 1] == '0') {
        decimals--;
    }
    *out = '-';
    memcpy(out + negative, fraction - whole, WIDTH);
    out[negative + whole] = '.';
    memcpy(out + negative + whole + 1, fraction, WIDTH);
    return negative + whole + (decimals ? 1 + (size_t)decimals : 0);
}

size_t digits_of_integer(char out[DIGITS_ROOM], int64_t integer) {
    return write_decimal(out, integer < 0, integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer,
                         0);
}

static size_t by_printf(char out[DIGITS_ROOM], double number) {
    for (int precision = 15;; precision++) {
        int length = snprintf(out, DIGITS_ROOM, "%.*g", precision, number);
        if (precision == 17 || strtod(out, NULL) == number) {
            return (size_t)length;
        }
    }
}

/* The number is mantissa / 2^shift. From 0.001 to 1e15, that times a power of ten fits in 128 bits,
 * so both the rounding and its error are exact. The digits read back if the error is under half the
 * gap to the next double. Elsewhere, and at a power of two, whose gaps differ, printf decides. */
size_t digits_of_real(char out[DIGITS_ROOM], double number) {
    double size = fabs(number);
    if (size < 1e15 && (double)(int64_t)number == number) {
        return digits_of_integer(out, (int64_t)number);
    }
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    uint64_t fraction = bits & (((uint64_t)1 << 52) - 1);
    if (size < 1e-3 || size >= 1e15 || !fraction) {
        return by_printf(out, number);
    }
    uint64_t mantissa = fraction | (uint64_t)1 << 52;
    int shift = 1075 - (int)(bits >> 52);
    uint64_t thousandths = (uint64_t)((uint128)mantissa * 1000 >> shift);
    int whole_digits = -2;
    while (thousandths >= tens[whole_digits + 3]) {
        whole_digits++;
    }
    for (int precision = 15;; precision++) {
        uint64_t scale = tens[precision - whole_digits];
        uint128 exact = (uint128)mantissa * scale;
        uint64_t digits = (uint64_t)(exact >> shift);
        uint64_t unit = (uint64_t)1 << shift;
        uint64_t rest = (uint64_t)exact & (unit - 1);
        bool up = 2 * rest > unit || (2 * rest == unit && digits % 2);
        if (precision == 17 || 2 * (up ? unit - rest : rest) < scale) {
            return write_decimal(out, number < 0, digits + up, precision - whole_digits);
        }
    }
}
