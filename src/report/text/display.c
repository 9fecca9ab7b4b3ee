#include "report/text/display.h"

#include "base/mem.h"
#include "model/columns.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

static const char hidden[] =
    "series_id point_id source_id run_key worked extra x_name kind gpus_from";

/* In the order of their rank. NULL marks the place of every column that isn't listed. */
static const struct {
    const char *name;
    const char *heading;
    const char *unit;
} figures[] = {
    {"x", "load", ""},
    {"seed", NULL, ""},
    {"metric", NULL, ""},
    {"n", NULL, "runs"},
    {"failed", NULL, ""},
    {"output_throughput", "output", "tok/s"},
    {"output_throughput_max", "range", "%"},
    {"output_tput_per_cluster_gpu", "output\nper GPU", "tok/s"},
    {"per_utt_ms", "per\nutterance", "ms"},
    {"median_ttft_ms", "TTFT\np50", "ms"},
    {"p99_ttft_ms", "TTFT\np99", "ms"},
    {"median_tpot_ms", "TPOT\np50", "ms"},
    {"p99_tpot_ms", "TPOT\np99", "ms"},
    {"median_intvty", "per user\np50", "tok/s"},
    {"goodput_rps", "goodput", "req/s"},
    {"total_throughput", "total", "tok/s"},
    {"tput_per_gpu", "total\nper GPU", "tok/s"},
    {"median_e2e_ms", "e2e\np50", "ms"},
    {"attainment", "good", "%"},
    {"failing_x", "fails at", ""},
    {"failing_attainment", "good\nthere", "%"},
    {"failing_limit", "what\nbroke", ""},
    {NULL, NULL, NULL},
    {"request_throughput", "requests", "req/s"},
    {"output_tput_per_gpu", "output per\ndecode GPU", "tok/s"},
    {"input_tput_per_gpu", "input per\nprefill GPU", "tok/s"},
    {"input_tput_per_cluster_gpu", "input\nper GPU", "tok/s"},
    {"max_temp_c", "hottest", "°C"},
    {"thermal_share", "slowed\nby heat", "%"},
    {"power_cap_share", "at power\ncap", "%"},
    {"median_sm_mhz", "clock\np50", "MHz"},
    {"accept_length", NULL, "tokens"},
    {"completed", NULL, ""},
    {"mean_e2e_ms", "e2e\nmean", "ms"},
    {"p99_e2e_ms", "e2e\np99", "ms"},
    {"median_itl_ms", "ITL\np50", "ms"},
    {"p99_itl_ms", "ITL\np99", "ms"},
    {"mean_ttft_ms", "TTFT\nmean", "ms"},
    {"mean_tpot_ms", "TPOT\nmean", "ms"},
    {"utterances_per_s", "utterances", "per s"},
    {"run_id", "run", ""},
    {"log_path", "log", ""},
};

static const struct {
    const char *ending;
    const char *unit;
} units[] = {
    {"_ms", "ms"},
    {"_intvty", "tok/s"},
    {"_rps", "req/s"},
    {"_tps", "tok/s"},
    {"_w", "W"},
    {"attainment", "%"},
    {"_pct", "%"},
    {"_seconds", "s"},
    {"_first_token", "s"},
    {"_per_second", "tok/s"},
    {"_s", "s"},
    {"speedup", "x"},
    {"realtime_factor", "x"},
    {"_m_output_tokens", "$"},
    {"_m_tokens", "$"},
    {"_output_token", "J"},
};

/* What tells series or points apart, but for x, which heads the figures. */
static bool is_label(const char *name) {
    enum column column = column_find(name);
    return (column != COLUMN_COUNT && column != RUN_X_VALUE &&
            columns[column].role & (IN_SERIES | IN_POINT)) ||
           text_in(name, "kv_pool_tokens usd_per_gpu_hour");
}

struct display display_of(const char *name) {
    struct display display = {.role = DISPLAY_FIGURE,
                              .unit = "",
                              .scale = 1,
                              .prose = text_in(name, "detail error warnings findings description")};
    for (size_t i = 0; i < COUNT(units) && !*display.unit; i++) {
        display.unit = text_ends_with(name, units[i].ending) ? units[i].unit : "";
    }
    bool listed = false;
    for (size_t i = 0; i < COUNT(figures) && !listed; i++) {
        listed = text_equal(name, figures[i].name);
        display.rank = listed || !figures[i].name ? i : display.rank;
        display.heading = listed ? figures[i].heading : NULL;
        display.unit = listed ? figures[i].unit : display.unit;
    }
    if (text_ends_with(name, "_share") || text_ends_with(name, "attainment")) {
        display.scale = 100;
    }
    if (text_in(name, hidden) ||
        (!listed && (text_ends_with(name, "_min") || text_ends_with(name, "_max")))) {
        display.role = DISPLAY_HIDDEN;
    } else if (is_label(name)) {
        display.role = DISPLAY_LABEL;
    }
    return display;
}

int display_decimals(double typical) {
    return !(fabs(typical) < 100) || typical == 0 ? 0 : fabs(typical) >= 10 ? 1 : 2;
}

void display_number(struct text *out, double number, int decimals) {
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

void display_load(struct text *out, const struct rows *rows, size_t row, const char *column) {
    const char *name = rows_text(rows, row, "x_name");
    double x = rows_number(rows, row, column);
    /* In capacity, a NULL load is the unlimited one only where an attainment goes with it. */
    const char *share = text_equal(column, "failing_x") ? "failing_attainment" : "attainment";
    if (rows_text(rows, row, "outcome") && isnan(x) && isnan(rows_number(rows, row, share))) {
        return;
    }
    if (text_equal(name, "request_rate")) {
        text_addf(out, isnan(x) ? "unlimited" : "%g/s", x);
    } else if (!isnan(x)) {
        text_addf(out, "%s%s%g",
                  text_equal(name, "concurrency")  ? "c"
                  : text_equal(name, "batch_size") ? "batch"
                  : name                           ? name
                                                   : "",
                  name ? "=" : "", x);
    }
}

/* The process stays in the C locale, so that numbers do; only widths are asked of a UTF-8 one. */
static size_t character_width(unsigned code) {
    static locale_t utf8;
    if (code < 0x300 || (!utf8 && !(utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0)))) {
        return 1;
    }
    locale_t before = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(before);
    return width < 0 ? 1 : (size_t)width;
}

/* Advances over one character, and returns its width. */
static size_t step(const char **at) {
    unsigned code = 0;
    size_t length = text_decode_utf8(*at, &code);
    *at += length ? length : 1;
    return character_width(code);
}

size_t display_width(const char *string) {
    size_t width = 0;
    while (*string) {
        width += step(&string);
    }
    return width;
}

size_t display_fit(const char *string, size_t width) {
    size_t fits = 0;
    size_t after_word = 0;
    for (const char *at = string; *at;) {
        after_word = *at == ' ' || (fits && at[-1] == '/') ? fits : after_word;
        size_t needed = step(&at);
        if (needed > width && fits) {
            return after_word ? after_word : fits;
        }
        width -= needed < width ? needed : width;
        fits = (size_t)(at - string);
    }
    return fits;
}
