#include "base/digits.h"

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

/* Writes `digits` / 10^`decimals`, without trailing zeros. */
static size_t write_decimal(char *out, bool negative, uint64_t digits, int decimals) {
    while (decimals && digits % 10 == 0) {
        digits /= 10;
        decimals--;
    }
    char room[2 * DIGITS_ROOM];
    char *end = room + DIGITS_ROOM;
    char *at = end;
    for (; digits >= 100; digits /= 100) {
        unsigned pair = (unsigned)(digits % 100);
        *--at = (char)('0' + pair % 10);
        *--at = (char)('0' + pair / 10);
    }
    for (; digits || end - at <= decimals; digits /= 10) {
        *--at = (char)('0' + digits % 10);
    }
    size_t whole = (size_t)(end - at - decimals);
    *out = '-';
    memcpy(out + negative, at, whole);
    out[negative + whole] = '.';
    memcpy(out + negative + whole + 1, at + whole, (size_t)decimals);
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
