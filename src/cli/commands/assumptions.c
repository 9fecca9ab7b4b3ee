/* `benchdb slo` and `benchdb price`: each shows a table, after setting what its operands say. */
#include "store/write/assumptions.h"

#include "analysis/choices.h"
#include "analysis/ranking.h"
#include "base/mem.h"
#include "cli/reader.h"
#include "read/number.h"

#include <math.h>
#include <string.h>

#define LARGEST 9e15

struct table {
    const char *form; /* of an operand */
    /* Checks the key, and reads its value; NaN for none. */
    bool (*parse)(char *key, const char *text, double *value, struct error *error);
    void (*set)(struct store *store, const char *key, double value);
    enum exit_status (*show)(const struct args *args, struct store *store, struct error *error);
};

static bool means_none(const char *text) {
    return !*text || text_in(text, "none null off");
}

static bool parse_limit(char *key, const char *text, double *value, struct error *error) {
    struct strings known = strings_split("ttft_ms,tpot_ms,e2e_ms,attainment", ',');
    bool ok = choices_check("limit", key, &known, error);
    strings_free(&known);
    if (!ok || !text_equal(key, "attainment")) {
        return ok &&
               (means_none(text) ||
                (number_parse(text, value) && *value >= 0 && *value < LARGEST) ||
                FAIL(error, "%s takes milliseconds from 0 up, or none; not \"%s\"", key, text));
    }
    bool in_percent = text_ends_with(text, "%");
    char *digits = mem_strndup(text, strlen(text) - in_percent);
    ok = number_parse(digits, value) && (*value /= in_percent ? 100 : 1) >= 0 && *value <= 1;
    free(digits);
    return ok || FAIL(error, "attainment takes a share such as 0.95 or 95%%, not \"%s\"", text);
}

static bool parse_price(char *key, const char *text, double *value, struct error *error) {
    text_lower(key);
    return means_none(text) ||
           (number_parse(text + (*text == '$'), value) && *value >= 0 && *value < LARGEST) ||
           FAIL(error, "the price of %s is dollars per GPU-hour, such as 2.50, or none; not \"%s\"",
                key, text);
}

/* With no store, it only checks them. */
static bool apply(const struct args *args, const struct table *table, struct store *store,
                  struct error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < args->operands.count; i++) {
        const char *operand = args->operands.items[i];
        const char *equals = strrchr(operand, '=');
        if (!equals || equals == operand) {
            return FAIL(error, "expected %s, not \"%s\"", table->form, operand);
        }
        char *key = mem_strndup(operand, (size_t)(equals - operand));
        double value = NAN;
        if ((ok = table->parse(key, equals + 1, &value, error)) && store) {
            table->set(store, key, value);
        }
        free(key);
    }
    return ok;
}

static enum exit_status set_and_show(const struct args *args, const struct table *table) {
    struct error error = {0};
    if (!apply(args, table, NULL, &error) || !reader_check_output(args, &error)) {
        return say_misuse(args, &error);
    }
    if (args->operands.count) {
        struct store *store = store_open(args_warehouse(args), STORE_WRITE, &error);
        if (store) {
            store_begin(store);
        }
        bool ok = store && apply(args, table, store, &error) && store_commit(store, &error);
        store_close(store);
        if (!ok) {
            return say_failure(&error);
        }
    }
    return reader_run(args, NULL, table->show);
}

static enum exit_status show_slo(const struct args *args, struct store *store,
                                 struct error *error) {
    struct rows slo = {0};
    struct presentation how = reader_presentation(args, TABLE_PLAIN);
    bool ok = store_read(store, &(struct view_request){.name = "slo"}, &slo, error) &&
              reader_print_rows(args, store, &slo, &how, error);
    if (ok && rows_count(&slo)) {
        struct text words = {0};
        ranking_describe_slo(&words, &slo);
        say("A load meets the SLO if %s.", words.data);
        text_free(&words);
    }
    rows_free(&slo);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status show_prices(const struct args *args, struct store *store,
                                    struct error *error) {
    struct rows all = {0};
    bool ok =
        store_read(
            store,
            &(struct view_request){.name = "hardware_prices", .embedded = true, .sort = "hardware"},
            &all, error) &&
        reader_print(args, store,
                     store_open_view(store,
                                     &(struct view_request){.name = "prices", .sort = "hardware"},
                                     error),
                     TABLE_PLAIN, NULL, NULL, error);
    struct text unpriced = {0};
    struct text unused = {0};
    for (size_t row = 0; row < rows_count(&all); row++) {
        if (isnan(rows_number(&all, row, "usd_per_gpu_hour")) ||
            rows_number(&all, row, "runs") == 0) {
            text_join(rows_number(&all, row, "runs") == 0 ? &unused : &unpriced, ", ",
                      rows_text(&all, row, "hardware"));
        }
    }
    if (ok && unused.length) {
        say("benchdb: no run has the hardware %s", unused.data);
    }
    if (ok && unpriced.length) {
        say("benchdb: no price yet for %s", unpriced.data);
    }
    text_free(&unpriced);
    text_free(&unused);
    rows_free(&all);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status run_slo(const struct args *args) {
    return set_and_show(args, &(struct table){"KEY=VALUE, such as ttft_ms=500", parse_limit,
                                              store_set_slo, show_slo});
}

static enum exit_status run_price(const struct args *args) {
    return set_and_show(args, &(struct table){"HARDWARE=USD, such as h100=2.50", parse_price,
                                              store_set_price, show_prices});
}

const struct command slo_command = {
    .name = "slo",
    .operands = "[KEY=VALUE...]",
    .most_operands = SIZE_MAX,
    .summary = "Show or set the latency limits that a good request meets.",
    .details =
        "The keys are ttft_ms, tpot_ms and e2e_ms, where none takes a limit away, and attainment, the share "
        "of requests that must be good. They hold for every later command and view.",
    .example = "benchdb slo ttft_ms=500 tpot_ms=50 attainment=95%",
    .words = "ttft_ms= tpot_ms= e2e_ms= attainment=",
    .options = {output_options},
    .run = run_slo,
};

const struct command price_command = {
    .name = "price",
    .operands = "[HARDWARE=USD...]",
    .most_operands = SIZE_MAX,
    .summary = "Show or set what a GPU costs, in dollars an hour.",
    .details = "benchdb ships no prices. A price of none takes one away.",
    .example = "benchdb price h100=2.50 l4=0.80",
    .options = {output_options},
    .run = run_price,
};
