#include "base/mem.h"
#include "read/sse.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void keep_event(void *context, const struct sse_event *event) {
    assert_int_equal(strlen(event->data), event->length);
    text_addf(context, "%s<%s>", event->is_error ? "!" : "", event->data);
}

/* Holds for pieces of every size. */
static void expect_events(const char *stream, const char *wanted) {
    size_t length = strlen(stream);
    for (size_t step = 1; step <= length; step++) {
        struct text events = {0};
        struct sse sse = {.handle = keep_event, .context = &events};
        for (size_t at = 0; at < length; at += step) {
            assert_true(sse_feed(&sse, stream + at, length - at < step ? length - at : step));
        }
        sse_finish(&sse);
        assert_string_equal(text_string(&events), wanted);
        sse_free(&sse);
        text_free(&events);
    }
}

static void any_line_end_separates_events(void **state) {
    (void)state;
    expect_events("data: a\n\ndata: b\r\n\r\ndata: c\r\rdata: d\r\n\n", "<a><b><c><d>");
}

static void data_lines_of_one_event_are_joined(void **state) {
    (void)state;
    expect_events("data: a\r\ndata\r\ndata:  b\r\n\r\ndata:c\n\n", "<a\n\n b><c>");
}

static void comments_and_other_fields_are_no_events(void **state) {
    (void)state;
    expect_events("\xEF\xBB\xBF"
                  "data: a\n\n: ping\n\nid: 1\nretry: 5\ndatas: x\n\n\nevent: token\ndata: b\n\n",
                  "<a><b>");
}

static void error_marks_only_its_own_event(void **state) {
    (void)state;
    expect_events("event: error\ndata: a\n\ndata: b\n\nerror: c\n\nevent: error\n\ndata: d\n\n",
                  "!<a><b>!<c><d>");
}

static void last_event_needs_a_whole_line_but_no_blank_one(void **state) {
    (void)state;
    expect_events("data: a\n\ndata: b\n", "<a><b>");
    expect_events("data: a\n\ndata: {\"cut", "<a>");
}

static void endless_event_is_refused(void **state) {
    (void)state;
    static const char line[] = "data: 0123456789012345678901234567890\n"; /* adds 32 bytes */
    struct text events = {0};
    struct sse sse = {.handle = keep_event, .context = &events};
    size_t lines = 0;
    while (lines <= SSE_MOST_EVENT_BYTES / 32 && sse_feed(&sse, line, strlen(line))) {
        lines++;
    }
    assert_int_equal(lines, SSE_MOST_EVENT_BYTES / 32 - 1);
    assert_int_equal(events.length, 0);
    sse_free(&sse);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_line_end_separates_events),
        cmocka_unit_test(data_lines_of_one_event_are_joined),
        cmocka_unit_test(comments_and_other_fields_are_no_events),
        cmocka_unit_test(error_marks_only_its_own_event),
        cmocka_unit_test(last_event_needs_a_whole_line_but_no_blank_one),
        cmocka_unit_test(endless_event_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
