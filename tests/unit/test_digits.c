/* Decimal digits, against the C library's. */
#include "unit.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void expect_as_printf(double number) {
    char wanted[40];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(wanted, sizeof wanted, "%.*g", precision, number);
        if (strtod(wanted, NULL) == number) {
            break;
        }
    }
    struct text got = {0};
    text_add_number(&got, number);
    assert_string_equal(got.data, wanted);
    text_free(&got);
}

static void real_has_the_fewest_digits_that_read_back(void **state) {
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 100000; i++) {
        double number = (erand48(seed) + erand48(seed) / 1e9 - 0.3) * pow(10, i % 24 - 6);
        expect_as_printf(number);
        expect_as_printf(round(number * 1000) / 1000 + 0.0);
    }
}

static void real_is_right_beside_powers_of_ten_and_two(void **state) {
    (void)state;
    for (int power = -20; power <= 60; power++) {
        for (int base = 2; base <= 10; base += 8) {
            double number = pow(base, power);
            expect_as_printf(number);
            expect_as_printf(nextafter(number, 0));
            expect_as_printf(nextafter(number, INFINITY));
        }
    }
}

static void integer_is_right_at_both_ends(void **state) {
    (void)state;
    struct text got = {0};
    text_add_integer(&got, INT64_MIN);
    text_add_integer(&got, 0);
    text_add_integer(&got, INT64_MAX);
    assert_string_equal(got.data, "-922337203685477580809223372036854775807");
    text_free(&got);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_has_the_fewest_digits_that_read_back),
        cmocka_unit_test(real_is_right_beside_powers_of_ten_and_two),
        cmocka_unit_test(integer_is_right_at_both_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
