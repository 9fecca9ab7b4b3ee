#include "model/spell.h"

#include "model/kinds.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

int spell_decimals(double typical) {
    return !(fabs(typical) < 100) || typical == 0 ? 0 : fabs(typical) >= 10 ? 1 : 2;
}

void spell_number(struct text *out, double number, int decimals) {
    if (number != 0 && (fabs(number) < 1e-5 || fabs(number) >= 1e15)) {
        text_addf(out, "%.1e", number);
        return;
    }
    while (number != trunc(number) && fabs(number) * pow(10, decimals) < 9.95) {
        decimals++;
    }
    char digits[48];
    snprintf(digits, sizeof digits, "%.*f", decimals, fabs(number));
    size_t whole = strcspn(digits, ".");
    text_add(out, number < 0 ? "-" : "");
    for (size_t i = 0; digits[i]; i++) {
        text_add(out, i && i < whole && (whole - i) % 3 == 0 ? "," : "");
        text_add_char(out, digits[i]);
    }
}

void spell_figure(struct text *out, double number) {
    spell_number(out, number, number == trunc(number) ? 0 : spell_decimals(number));
}

void spell_plain(struct text *out, double number, int digits) {
    if (fabs(number) >= pow(10, digits) - 1 && fabs(number) < 1e15) {
        text_addf(out, "%.0f", number);
    } else {
        text_addf(out, "%.*g", digits, number);
    }
}

/* Capacity and the ranking have rows without a load. There, NULL is the unlimited load only where
 * something was found at it. */
static bool has_no_load(const struct rows *rows, size_t row, const char *column) {
    const char *verdict = rows_text(rows, row, "verdict");
    if (text_equal(column, "failing_x")) {
        return !rows_text(rows, row, "failing_limit");
    }
    if (text_equal(column, "proven_x")) {
        return !verdict || !text_in(verdict, "meets borderline");
    }
    return text_in(column, "unsure_x estimated_x") ||
           (text_equal(column, "x") && rows_find(rows, "unsure_x") < rows->names.count && verdict &&
            !text_in(verdict, "meets borderline likely"));
}

void spell_load(struct text *out, const struct rows *rows, size_t row, const char *column) {
    const char *name = rows_text(rows, row, "x_name");
    double x = rows_number(rows, row, column);
    if (isnan(x) && has_no_load(rows, row, column)) {
        return;
    }
    bool is_rate = text_equal(name, "request_rate");
    if (isnan(x)) {
        text_add(out, is_rate                                                        ? "unlimited"
                      : !name && kind_has(rows_text(rows, row, "kind"), KIND_SERVED) ? "?"
                                                                                     : "");
        return;
    }
    if (name && !is_rate) {
        text_addf(out, "%s=",
                  text_equal(name, "concurrency")  ? "c"
                  : text_equal(name, "batch_size") ? "batch"
                                                   : name);
    }
    spell_plain(out, x, text_equal(column, "estimated_x") ? 2 : 6);
    text_add(out, is_rate ? "/s" : "");
}
