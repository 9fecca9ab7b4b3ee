/* Both number scanners give the very bits that strtod gives. */
#include "unit.h"

#include "base/text.h"
#include "read/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 400000 };

static void expect_as_strtod(const char *digits) {
    char padded[160] = "";
    snprintf(padded, 100, "%s, ", digits);
    double wanted = strtod(padded, NULL);
    double single = NAN;
    double listed = NAN;
    const char *at = padded;
    if (number_scan(padded, &single) != padded + strlen(digits) ||
        number_scan_list(&at, &listed, 1) != 1 || single != wanted || listed != wanted ||
        !signbit(single) != !signbit(wanted)) {
        fail_msg("%s gave %a and %a, not %a", digits, single, listed, wanted);
    }
}

static void printed_doubles_round_correctly(void **state) {
    (void)state;
    for (int i = 0; i < ROUNDS; i++) {
        char digits[100];
        double value = random_share() * pow(10, (double)random_below(30) - 12);
        snprintf(digits, sizeof digits, i % 2 ? "%.*g" : "%.*f", 1 + (int)random_below(24),
                 i % 7 ? value : -value);
        expect_as_strtod(digits);
    }
}

static void numbers_halfway_between_doubles_round_correctly(void **state) {
    (void)state;
    for (int i = 0; i < ROUNDS; i++) {
        char digits[100];
        double value = random_share() * pow(2, (double)random_below(64) - 8);
        long double middle = ((long double)value + nextafter(value, INFINITY)) / 2;
        snprintf(digits, sizeof digits, "%.*Lg", 17 + (int)random_below(4), middle);
        expect_as_strtod(digits);
    }
}

static void edge_cases_round_correctly(void **state) {
    (void)state;
    static const char *const cases[] = {"0",
                                        "-0",
                                        "0.0",
                                        "0.0000000000000000",
                                        "0.99999999999999999",
                                        "9007199254740993",
                                        "9007199254740992.5",
                                        "18446744073709551616",
                                        "1e999",
                                        "4.9e-324",
                                        "0.1234567890123456e2",
                                        "0.000000000000000000000000001",
                                        "0.0099999999999999999999"};
    for (size_t i = 0; i < COUNT(cases); i++) {
        expect_as_strtod(cases[i]);
    }
}

static void what_is_no_number_is_refused(void **state) {
    (void)state;
    static const char cases[][24] = {"-", ".5", "1.", "1e", "1e+", "+1", "abc"};
    double number;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_null(number_scan(cases[i], &number));
    }
    assert_false(number_parse("0x10", &number) || number_parse("1,5", &number) ||
                 number_parse("1e999", &number));
}

static void plain_form_is_read_as_strtod_reads_it_and_no_other_is(void **state) {
    (void)state;
    static const char *const plain[] = {
        "0", "12", "0.1", "2048.000", "9007199254740993", "123456789012345678901.23"};
    static const char *const other[] = {"",    ".",     "1.",   ".5",
                                        "007", "1.2.3", "-1",   "1 ",
                                        "1e3", "1,5",   "12ms", "1234567890123456789012345"};
    double number = -1;
    for (size_t i = 0; i < COUNT(other); i++) {
        assert_true(!number_parse_plain(other[i], &number) && number == -1);
    }
    for (size_t i = 0; i < COUNT(plain); i++) {
        assert_int_equal(number_parse_plain(plain[i], &number), strlen(plain[i]));
        assert_true(number == strtod(plain[i], NULL));
    }
}

static void written_numbers_read_back_exactly(void **state) {
    (void)state;
    for (int i = 0; i < ROUNDS / 10; i++) {
        struct text text = {0};
        double value = random_share() * pow(10, (double)random_below(40) - 20);
        text_add_number(&text, value);
        assert_true(strtod(text.data, NULL) == value);
        text_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printed_doubles_round_correctly),
        cmocka_unit_test(numbers_halfway_between_doubles_round_correctly),
        cmocka_unit_test(edge_cases_round_correctly),
        cmocka_unit_test(what_is_no_number_is_refused),
        cmocka_unit_test(plain_form_is_read_as_strtod_reads_it_and_no_other_is),
        cmocka_unit_test(written_numbers_read_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
