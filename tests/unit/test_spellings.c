/* Dates, numbers in cells and accelerator names, as they are found in files. */
#include "unit.h"

#include "base/text.h"
#include "model/hardware.h"
#include "read/csv.h"
#include "read/json.h"
#include "read/timestamp.h"

#include <math.h>
#include <string.h>

static void dates_become_iso_or_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"20260314-180005", "2026-03-14T18:00:05"},
        {"2026/03/14 18:00:05.250", "2026-03-14T18:00:05.250"},
        {"2026-03-14T18:00:05.123456+09:00", "2026-03-14T09:00:05.123456Z"},
        {"3/14/26 12:05 AM", "2026-03-14T00:05:00"},
        {"01.03.2026 18:00:05,5", "2026-03-01T18:00:05.500"},
        {"Mar 4, 2026 6:00 PM", "2026-03-04T18:00:00"},
        {"4-Mar-26", "2026-03-04T00:00:00"},
        {"1772366400", "2026-03-01T12:00:00Z"},
        {"03/04/2026", NULL},
        {"2026-02-30", NULL},
        {"00:05.2", NULL},
        {"2026-03-14 25:00", NULL},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct timestamp time;
        enum date_order order = DATE_ORDER_UNKNOWN;
        char text[TIMESTAMP_TEXT_SIZE];
        timestamp_parse(cases[i][0], &order, &time);
        if (!text_equal(timestamp_format(time, text), cases[i][1])) {
            fail_msg("%s", cases[i][0]);
        }
    }
}

static void a_lone_mark_follows_its_column_and_the_separator(void **state) {
    (void)state;
    static const struct {
        const char *row;
        double first;
    } cases[] = {
        {"\"2,016.96\",1", 2016.96},
        {"\"2,048\",1", 2048},
        {"\"2,048\",\"58,50\"", 2.048},
        {"2,048;1", 2.048},
        {"2.048;58,50", 2048},
        {"2.048;1", 2.048},
        {"2.016,96;1", 2016.96},
        {"1 234,5\t1", 1234.5},
        {"1,5E+03;1", 1500},
        {"1.2.3;1", NAN},
        {"12 apples,1", NAN},
        {"27.311,\"tp4,8\"", 27.311},
        {"27.311,\"0,1\",\"16,32\"", 27.311},
        {"27.311;1,2,4", 27.311},
        {"27.311;0,1", 27.311},
        {"27.311\t4,8 GPUs, warm", 27.311},
        {"27.311;58,50\n9.5;1", 27.311},
        {"2.048,1\n\"1.017,5\",1", 2048},
        {"2,048;1\n1,017.5;1", 2048},
        {"\"2,048\",1.5\n\"1,25\",1", 2.048},
        {"-0.125;58,50", -0.125},
        {"1.500e3;58,50", 1500},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct input input;
        struct csv csv;
        input_from_memory(&input, cases[i].row, strlen(cases[i].row));
        csv_start(&csv, &input);
        assert_true(csv_next(&csv));
        double number = csv_number(&csv, csv_cell(&csv, 0), NULL);
        if (number != cases[i].first && !(isnan(number) && isnan(cases[i].first))) {
            fail_msg("%s gave %g", cases[i].row, number);
        }
        csv_free(&csv);
        input_close(&input);
    }
}

static void a_quoted_cell_may_span_lines(void **state) {
    (void)state;
    static const char table[] = "1,\"two\r\n\"\"lines\"\"\",2.10\n\"stray,4\n5,6\n";
    struct input input;
    struct csv csv;
    input_from_memory(&input, table, strlen(table));
    csv_start(&csv, &input);
    assert_true(csv_next(&csv));
    assert_string_equal(csv_cell(&csv, 1), "two  \"lines\"");
    cJSON *version = csv_value(&csv, 2);
    assert_true(json_number(version) == 2.1);
    assert_string_equal(json_text(version), "2.10");
    cJSON_Delete(version);
    assert_true(csv_next(&csv) && csv_next(&csv));
    assert_string_equal(csv_cell(&csv, 1), "6");
    assert_int_equal(csv.line, 4);
    csv_free(&csv);
    input_close(&input);
}

static void accelerators_get_their_short_names(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"NVIDIA H100 80GB HBM3", "h100"},
        {"Tesla V100S-PCIE-32GB", "v100s"},
        {"cluster:mi355x-amds", "mi355x"},
        {"AMD Instinct MI300X", "mi300x"},
        {"mi300xx8", "mi300x"},
        {"NVIDIA GeForce RTX 3080 Ti", "rtx3080ti"},
        {"NVIDIA RTX PRO 6000 Blackwell", "rtxpro6000"},
        {"NVIDIA RTX A6000", "rtxa6000"},
        {"Apple M4 Max", "apple-m4-max"},
        {"昇腾 910B", "昇腾-910b"},
        {"unknown", NULL},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *name = hardware_short_name(cases[i][0]);
        if (!text_equal(name, cases[i][1])) {
            fail_msg("%s gave %s", cases[i][0], name ? name : "nothing");
        }
        free(name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dates_become_iso_or_nothing),
        cmocka_unit_test(a_lone_mark_follows_its_column_and_the_separator),
        cmocka_unit_test(a_quoted_cell_may_span_lines),
        cmocka_unit_test(accelerators_get_their_short_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
