#include "report/page/words.h"

#include "base/mem.h"
#include "report/text/display.h"

#include <math.h>

const struct html_word html_breaches[] = {
    {"ttft", "slow first token"},
    {"tpot", "slow tokens"},
    {"e2e", "slow replies"},
    {"errors", "failed requests"},
    {"rate", "rate not served"},
    {"preempted", "requests were put back"},
    {"kv_full", "the cache was full"},
    {"server_queue", "a queue in the server"},
    {0},
};

static const struct load {
    const char *x_name;
    const char *before;
    const char *after;
    const char *axis;
} loads[] = {
    {"concurrency", "", " at once", "load (requests at once)"},
    {"request_rate", "", " requests/s", "load (requests/s)"},
    {"batch_size", "batch of ", "", "batch size (inputs at once)"},
    {"requests", "", " requests", "load (requests sent together)"},
};

static const struct load *find_load(const char *x_name) {
    for (size_t i = 0; i < COUNT(loads); i++) {
        if (text_equal(x_name, loads[i].x_name)) {
            return &loads[i];
        }
    }
    return NULL;
}

const char *html_breach(const char *code) {
    const struct html_word *word = html_breaches;
    while (word->code && !text_equal(word->code, code)) {
        word++;
    }
    return word->code ? word->words : code;
}

char *html_load_name(const struct rows *rows, size_t row, const char *column) {
    const char *x_name = rows_text(rows, row, "x_name");
    const struct load *load = find_load(x_name);
    double x = rows_number(rows, row, column);
    return isnan(x) ? mem_strdup(text_equal(x_name, "request_rate") ? "unlimited" : "no set load")
           : load   ? text_format("%s%g%s", load->before, x, load->after)
                    : text_format("%s %g", x_name ? x_name : "load", x);
}

const char *html_load_axis(const char *x_name) {
    return find_load(x_name) ? find_load(x_name)->axis : x_name;
}

const char *html_unit(const char *figure) {
    const char *unit = display_of(figure).unit;
    return text_equal(unit, "tok/s") ? "tokens/s" : text_equal(unit, "req/s") ? "requests/s" : unit;
}
