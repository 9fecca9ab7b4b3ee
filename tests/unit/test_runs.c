/* Matching and merging, on records that are made in memory. Each case is tried in every order. */
#include "unit.h"

#include "base/mem.h"
#include "model/figures.h"
#include "runs/match.h"
#include "runs/merge.h"
#include "store/write/packing.h"

enum { MOST = 4 };

/* A figure of 0 is absent. A `step` of 0 makes a tool's own record, and any other a table's row. */
struct given {
    int file;
    double step;
    double throughput;
    double ttft_ms;
    double tpot_ms;
    double rate; /* else its concurrency is 8 */
    const char *hardware;
    const char *model;
    const char *date;
    int run; /* records with the same number are expected to be one run */
};

static struct record record_of(const struct given *given, size_t position) {
    static const enum column figures[] = {RUN_OUTPUT_THROUGHPUT, RUN_MEDIAN_TTFT_MS,
                                          RUN_MEDIAN_TPOT_MS};
    const double values[] = {given->throughput, given->ttft_ms, given->tpot_ms};
    struct run *run = run_new(given->step > 0 ? "custom" : "vllm", "serving");
    run->identity.grade = given->step > 0 ? GRADE_TABULATED : GRADE_ORIGINAL;
    run->record = (long)position;
    for (size_t i = 0; i < COUNT(figures); i++) {
        run_set(run, figures[i], values[i] > 0 ? values[i] : NAN);
        run_note_figure(run, columns[figures[i]].name, values[i] > 0 ? values[i] : NAN,
                        given->step);
        key_add_number(&run->hash, values[i]);
    }
    run_set(run, given->rate > 0 ? RUN_REQUEST_RATE : RUN_CONCURRENCY,
            given->rate > 0 ? given->rate : 8);
    run_set_text(run, RUN_MODEL, given->model);
    run_set_text(run, RUN_MEASURED_AT, given->date);
    evidence_text(&run->evidence, RANK_PATH_HINT, RUN_HARDWARE, given->hardware);
    key_add_text(&run->hash, given->model);
    key_add_text(&run->hash, given->date);
    run_finish(run);
    key_to_text(&run->hash, run->identity.key);
    return (struct record){.run = run,
                           .key = key_number(run->identity.key),
                           .id = (int64_t)position,
                           .file = given->file,
                           .turn = given->file,
                           .held = true};
}

static void check_in_order(const struct given *givens, const size_t *order, size_t count) {
    struct record records[MOST];
    for (size_t i = 0; i < count; i++) {
        records[i] = record_of(&givens[order[i]], order[i] + 1);
    }
    struct groups groups = match_records(records, count);
    for (size_t i = 0; i < count * count; i++) {
        size_t a = i / count;
        size_t b = i % count;
        assert_int_equal(records[a].group == records[b].group,
                         givens[order[a]].run == givens[order[b]].run);
    }
    for (size_t i = 0; i < count; i++) {
        run_free(records[i].run);
    }
    groups_free(&groups);
}

static void check_orders(const struct given *givens, size_t *order, size_t fixed, size_t count) {
    if (fixed == count) {
        check_in_order(givens, order, count);
    }
    for (size_t i = fixed; i < count; i++) {
        size_t next[MOST];
        memcpy(next, order, sizeof next);
        next[fixed] = order[i];
        next[i] = order[fixed];
        check_orders(givens, next, fixed + 1, count);
    }
}

#define CHECK(...)                                                                                 \
    check_orders((struct given[]){__VA_ARGS__}, (size_t[]){0, 1, 2, 3}, 0,                         \
                 COUNT(((struct given[]){__VA_ARGS__})))

static void rounded_records_join_their_original(void **state) {
    (void)state;
    CHECK({1, 0, 411.2718, 101.5342, 19.3149, .run = 1}, {2, 0.01, 411.27, 101.53, .run = 1},
          {3, 0.1, 0, 101.5, 19.3, .run = 1}, {4, 0.1, 0, 101.5, 19.4, .run = 2});
}

static void two_originals_never_meet_through_a_row(void **state) {
    (void)state;
    CHECK({1, 0, 411.2718, 101.53, 19.31, .run = 1}, {2, 0, 420.0451, 101.51, 19.32, .run = 2},
          {3, 0.1, 411.3, 101.5, 19.3, .run = 1});
}

static void few_digits_or_one_figure_agree_by_chance(void **state) {
    (void)state;
    CHECK({1, 0, 98.1234, 21.3456, .run = 1}, {2, 1, 98, 21, .run = 2},
          {3, 0.0001, 98.1234, .run = 3});
}

static void digits_that_the_rate_dictates_are_no_evidence(void **state) {
    (void)state;
    CHECK({1, 0.01, 256, 41.25, .rate = 2, .run = 1},
          {2, 0.01, 256, 41.25, 9.55, .rate = 2, .run = 2});
    CHECK({1, 0.01, 256, 41.25, .run = 1}, {2, 0.01, 256, 41.25, 9.55, .run = 1});
}

static void other_hardware_model_or_day_forbids_a_join(void **state) {
    (void)state;
    CHECK({1, 0, 411.2718, 101.5342, 19.3149, .hardware = "l4", .run = 1},
          {2, 0.01, 411.27, 101.53, 19.31, .hardware = "l40s", .run = 2});
    CHECK({1, 0, 411.2718, 101.5342, 19.3149, .model = "meta/Llama-3.1-8B", .run = 1},
          {2, 0.01, 411.27, 101.53, 19.31, .model = "llama8b", .run = 1},
          {3, 0.01, 411.27, 101.53, 19.31, .model = "qwen8b", .run = 2});
    CHECK({1, 0.01, 411.27, 101.53, 19.31, .date = "2026-03-01T00:00:00", .run = 1},
          {2, 0.01, 411.27, 101.53, 19.31, .date = "2026-03-02T00:00:00", .run = 2});
}

static void one_figure_of_twelve_digits_is_enough(void **state) {
    (void)state;
    CHECK({1, 0, 411.271828182845, 101.5342, .hardware = "l4", .run = 1},
          {2, 1e-12, 411.271828182845, .hardware = "a10", .run = 1},
          {3, 1e-12, 411.271828182845, 200.5, .run = 2});
    CHECK({1, 0, 1280.0 / 3, 101.5342, .run = 1}, {2, 1e-12, 1280.0 / 3, .run = 2});
}

static void equal_row_is_one_run_only_in_a_copy_of_the_file(void **state) {
    (void)state;
    CHECK({1, 1, 98, 21, .run = 1}, {1, 1, 610, 45, .run = 2}, {2, 1, 98, 21, .run = 3},
          {2, 1, 702, 39, .run = 4});
    CHECK({1, 1, 98, 21, .run = 1}, {1, 1, 610, 45, .run = 2}, {2, 1, 610, 45, .run = 2},
          {2, 1, 98, 21, .run = 1});
    CHECK({1, 1, 98, 21, .run = 1}, {2, 1, 98, 21, .run = 1}, {2, 1, 610, 45, .run = 2});
}

static void rows_fill_each_others_gaps_but_not_an_originals(void **state) {
    (void)state;
    for (int is_row = 0; is_row < 2; is_row++) {
        struct record records[] = {
            record_of(&(struct given){1, 0.0001 * is_row, 411.2718, 101.5342, .run = 1}, 1),
            record_of(&(struct given){2, 0.1, 411.3, 101.5, 19.3, .run = 1}, 2)};
        struct groups groups = match_records(records, COUNT(records));
        assert_int_equal(groups.count, 1);
        group_merge(groups.items);
        const struct run *run = group_run(groups.items);
        assert_true(run_number(run, RUN_OUTPUT_THROUGHPUT) == 411.2718);
        assert_int_equal(run_number(run, RUN_MEDIAN_TPOT_MS) == 19.3, is_row);
        groups_free(&groups);
        run_free(records[0].run);
        run_free(records[1].run);
    }
}

static void fill_column(struct run *run, enum column column) {
    bool is_text = columns[column].type == TYPE_TEXT;
    run_put(
        run, column,
        (struct value){(double)column + 0.5, is_text ? mem_strdup(columns[column].name) : NULL});
}

static bool is_filled(const struct run *run, enum column column) {
    return columns[column].type == TYPE_TEXT
               ? text_equal(run_text(run, column), columns[column].name)
               : run_number(run, column) == (double)column + 0.5;
}

/* Which also shows that no two columns' names have the same tag. */
static void every_column_is_unpacked_as_it_was_packed_and_a_cut_record_is_refused(void **state) {
    (void)state;
    struct record record = record_of(&(struct given){1, 0.1, 411.3, .hardware = "l4"}, 7);
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        fill_column(record.run, column);
    }
    struct text bytes = {0};
    pack_record(&bytes, &record);
    for (size_t lost = 0; lost < 2; lost++) {
        struct record back = {0};
        assert_int_equal(unpack_record(bytes.data, bytes.length - lost, &back), !lost);
        for (enum column column = 0; column < COLUMN_COUNT; column++) {
            assert_true(is_filled(back.run, column));
        }
        assert_string_equal(evidence_best(&back.run->evidence, "hardware")->value.text, "l4");
        run_free(back.run);
    }
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        struct record one = {.run = run_new_finished()};
        struct record back = {0};
        fill_column(one.run, column);
        text_truncate(&bytes, 0);
        pack_record(&bytes, &one);
        assert_true(unpack_record(bytes.data, bytes.length, &back) && is_filled(back.run, column));
        run_free(one.run);
        run_free(back.run);
    }
    text_free(&bytes);
    run_free(record.run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounded_records_join_their_original),
        cmocka_unit_test(two_originals_never_meet_through_a_row),
        cmocka_unit_test(few_digits_or_one_figure_agree_by_chance),
        cmocka_unit_test(digits_that_the_rate_dictates_are_no_evidence),
        cmocka_unit_test(other_hardware_model_or_day_forbids_a_join),
        cmocka_unit_test(one_figure_of_twelve_digits_is_enough),
        cmocka_unit_test(equal_row_is_one_run_only_in_a_copy_of_the_file),
        cmocka_unit_test(rows_fill_each_others_gaps_but_not_an_originals),
        cmocka_unit_test(every_column_is_unpacked_as_it_was_packed_and_a_cut_record_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
