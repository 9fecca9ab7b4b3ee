/* The parser reads what cJSON reads, wherever its window ends, and mends what cJSON wouldn't read.
 */
#include "unit.h"

#include "importers/kit/catalog.h"
#include "read/json.h"
#include "read/records.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void add_random_value(struct text *out, int depth, bool numbers_only) {
    static const char *const keys[] = {
        "a", "ttfts", "itls", "latencies", "é\\n\\u00e9\\ud83d\\ude00", ""};
    static const char *const scalars[] = {"null", "true", "\"\"", "\"x\\\"]\\\\\"", "-12", "1E+2"};
    static const char *const spaces[] = {"", " ", "\n\t "};
    size_t kind = depth ? random_below(depth > 3 ? 2 : 4) : 3;
    if (kind == 0 && !numbers_only) {
        text_add(out, scalars[random_below(COUNT(scalars))]);
    } else if (kind < 2) {
        text_addf(out, "%.17g", random_share());
    } else {
        bool object = kind == 3 && !numbers_only;
        text_add_char(out, object ? '{' : '[');
        for (size_t i = 0, count = random_below(COUNT(keys)); i < count; i++) {
            text_addf(out, "%s%s", i ? "," : "", spaces[random_below(COUNT(spaces))]);
            if (object) {
                text_addf(out, "\"%s\":%s", keys[i], spaces[random_below(COUNT(spaces))]);
            }
            add_random_value(out, depth + 1, numbers_only || random_below(3) == 0);
        }
        text_addf(out, "%s%c", spaces[random_below(COUNT(spaces))], object ? '}' : ']');
    }
}

static size_t expect_numbers(const cJSON *list, const struct numbers *lifted, size_t next) {
    for (const cJSON *item = list->child; item; item = item->next, next++) {
        assert_true(next < lifted->count);
        assert_true(cJSON_IsNull(item) ? isnan(lifted->values[next])
                                       : lifted->values[next] == item->valuedouble);
    }
    return next;
}

/* Returns how many lifted arrays it met. */
static size_t expect_same(const cJSON *got, const cJSON *wanted) {
    const struct numbers *lifted = json_lifted(got);
    if (lifted) {
        size_t next = lifted->rows ? 0 : expect_numbers(wanted, lifted, 0);
        for (size_t row = 0; row < lifted->rows; row++) {
            next = expect_numbers(cJSON_GetArrayItem(wanted, (int)row), lifted, next);
            assert_int_equal(next, lifted->row_ends[row]);
        }
        assert_int_equal(next, lifted->count);
        return 1;
    }
    assert_true(json_is(got, wanted->type) && got->valuedouble == wanted->valuedouble &&
                text_equal(got->string, wanted->string) &&
                text_equal(got->valuestring, wanted->valuestring));
    assert_int_equal(cJSON_GetArraySize(got), cJSON_GetArraySize(wanted));
    size_t count = 0;
    for (got = got->child, wanted = wanted->child; got && wanted;
         got = got->next, wanted = wanted->next) {
        count += expect_same(got, wanted);
    }
    return count;
}

static void agrees_with_cjson_and_sees_every_cut(void **state) {
    (void)state;
    size_t lifted = 0;
    for (int round = 0; round < 3000; round++) {
        struct text text = {0};
        add_random_value(&text, 0, false);
        cJSON *wanted = cJSON_Parse(text.data);
        for (size_t length = text.length; length;
             length = length > 9 ? length - 1 - random_below(9) : 0) {
            struct input input;
            struct error error = {0};
            input_from_memory(&input, text.data, length);
            struct records records = {.input = &input, .keys = catalog_special_keys()};
            bool whole = records_next(&records, &error);
            assert_int_equal(whole, length == text.length);
            assert_int_equal(records.parser.cut,
                             !whole); /* or else a streamed file would be misjudged */
            lifted += whole ? expect_same(records.value, wanted) : 0;
            records_free(&records);
            input_close(&input);
        }
        cJSON_Delete(wanted);
        text_free(&text);
    }
    assert_true(lifted > 500);
}

/* One record that is many windows long, with long strings both read and unread. */
static void agrees_with_cjson_across_windows(void **state) {
    (void)state;
    struct text text = {0};
    text_add(&text, "{\"prompt\":\"");
    for (int part = 0; part < 2; part++) {
        for (int i = 0; i < 200000; i++) {
            text_add(&text,
                     (const char *[]){"\\\\", "\\\"", "é", "\\ud83d\\ude00"}[random_below(4)]);
        }
        text_add(&text, part ? "\"" : "\",\"long\":\"");
    }
    while (text.length < 8 << 20) {
        text_add(&text, ",\"part\":");
        add_random_value(&text, 0, false);
    }
    text_add_char(&text, '}');
    char path[] = "/tmp/benchdb-json-XXXXXX";
    int fd = mkstemp(path);
    assert_true(fd >= 0 && write(fd, text.data, text.length) == (ssize_t)text.length &&
                close(fd) == 0);
    struct input input;
    assert_true(input_open(&input, path, INPUT_DEFAULT_LIMIT, &(struct error){0}) &&
                unlink(path) == 0);
    struct records records = {.input = &input, .keys = catalog_special_keys()};
    assert_true(records_next(&records, &(struct error){0}));
    cJSON *wanted = cJSON_Parse(text.data);
    json_put(wanted, "prompt", cJSON_CreateNull());
    assert_true(expect_same(records.value, wanted) > 500);
    cJSON_Delete(wanted);
    records_free(&records);
    input_close(&input);
    text_free(&text);
}

static void mends_what_cjson_cannot_read(void **state) {
    (void)state;
    static const char text[] =
        "{\"a\": NaN, \"b\": Infinity, \"ns\": 1772366400000000001, \"s\": \"\\ud83d\","
        " \"generated_texts\": [\"x\\\\\", \"\\\"]\"], \"prompt\": {\"n\": 1}}";
    struct input input;
    input_from_memory(&input, text, strlen(text));
    struct records records = {.input = &input, .keys = catalog_special_keys()};
    assert_true(records_next(&records, &(struct error){0}));
    struct text written = {0};
    json_write(&written, records.value, 0);
    assert_string_equal(written.data,
                        "{\"a\":null,\"b\":\"inf\",\"ns\":\"1772366400000000001\",\"s\":\"\uFFFD\","
                        "\"generated_texts\":null,\"prompt\":{\"n\":1}}");
    text_free(&written);
    records_free(&records);
    input_close(&input);
}

/* In an object that is small, in one that has a table, and in a copy of each. */
static void key_finds_its_last_member_and_no_longer_key(void **state) {
    (void)state;
    for (int others = 0; others <= 20; others += 20) {
        struct text text = {0};
        text_add(&text, "{\"ab\": 1, \"\": 2, \"a\\u0062\": 3, \"abc\": 4");
        for (int i = 0; i < others; i++) {
            text_addf(&text, ", \"a%d\": 0", i);
        }
        text_add_char(&text, '}');
        struct input input;
        input_from_memory(&input, text.data, text.length);
        struct records records = {.input = &input};
        assert_true(records_next(&records, &(struct error){0}));
        cJSON *copy = cJSON_Duplicate(records.value, true);
        const cJSON *objects[] = {records.value, copy};
        for (size_t i = 0; i < 2; i++) {
            assert_true(json_number(json_get(objects[i], "ab")) == 3);
            assert_true(json_number(json_get(objects[i], "")) == 2);
            assert_false(json_has(objects[i], "a"));
        }
        cJSON_Delete(copy);
        records_free(&records);
        input_close(&input);
        text_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_cjson_and_sees_every_cut),
        cmocka_unit_test(agrees_with_cjson_across_windows),
        cmocka_unit_test(mends_what_cjson_cannot_read),
        cmocka_unit_test(key_finds_its_last_member_and_no_longer_key)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
