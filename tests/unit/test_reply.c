/* From the events of a stream, at made-up times, to the numbers of a result. */
#include "base/mem.h"
#include "collect/client/arrival.h"
#include "collect/client/result.h"
#include "collect/clock.h"
#include "read/json.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define DELTA(members) "{\"choices\":[{\"delta\":{" members "}}]}"
#define TOKEN DELTA("\"content\":\"a\"")
#define FINISH(reason) "{\"choices\":[{\"delta\":{},\"finish_reason\":\"" reason "\"}]}"
#define USAGE(in, out) "{\"usage\":{\"prompt_tokens\":" #in ",\"completion_tokens\":" #out "}}"

/* Sent at 0; the events come at 1, 2, 3 and so on. */
#define STREAM(broken, ...) stream(broken, (const char *[]){__VA_ARGS__, NULL})

static struct reply stream(const char *broken, const char *const *events) {
    struct reply reply;
    struct reply_reader reader;
    reply_begin(&reader, &reply, 0);
    int second = 1;
    for (; *events; events++) {
        char *bytes = text_format("data: %s\n\n", *events);
        assert_true(reply_feed(&reader, bytes, strlen(bytes), second++));
        free(bytes);
    }
    reply_end(&reader, 200, broken, second);
    return reply;
}

static struct reply plain(long status, const char *body) {
    struct reply reply;
    struct reply_reader reader;
    reply_begin(&reader, &reply, 0);
    assert_true(reply_feed(&reader, body, strlen(body), 1));
    reply_end(&reader, status, NULL, 1);
    return reply;
}

/* NULL for a success. */
static void expect_error(struct reply reply, const char *wanted) {
    assert_string_equal(reply.error ? reply.error : "(none)", wanted ? wanted : "(none)");
    reply_free(&reply);
}

/* The record of a run of 10 s must have these members, which are written as in the file. */
static void expect_record(struct reply *replies, size_t count, const char *members) {
    struct load_outcome outcome = {.replies = replies, .count = count, .duration = 10};
    for (size_t i = 0; i < count; i++) {
        outcome.failed += replies[i].error != NULL;
    }
    cJSON *record = cJSON_CreateObject();
    result_summarize(record, &outcome, &api_chat);
    result_add_requests(record, &outcome, &api_chat);
    struct text line = {0};
    json_write(&line, record, 0);
    cJSON *written = cJSON_Parse(line.data);
    cJSON *wanted = cJSON_Parse(members);
    assert_non_null(wanted);
    const cJSON *member;
    cJSON_ArrayForEach (member, wanted) {
        if (!cJSON_Compare(member, cJSON_GetObjectItem(written, member->string), true)) {
            fail_msg("%s differs in %s", member->string, line.data);
        }
    }
    for (size_t i = 0; i < count; i++) {
        reply_free(&replies[i]);
    }
    cJSON_Delete(wanted);
    cJSON_Delete(written);
    cJSON_Delete(record);
    text_free(&line);
}

static void role_and_closing_events_are_no_tokens(void **state) {
    (void)state;
    struct reply reply = STREAM(NULL, DELTA("\"role\":\"assistant\",\"content\":null"),
                                DELTA("\"content\":\"\",\"tool_calls\":[]"), TOKEN, TOKEN,
                                FINISH("length"), USAGE(7, 2), "[DONE]");
    expect_record(&reply, 1, "{\"ttfts\":[3], \"itls\":[[1]], \"latencies\":[4]}");
}

static void reasoning_and_tool_calls_are_tokens(void **state) {
    (void)state;
    struct reply reply =
        STREAM(NULL, DELTA("\"content\":\"\",\"reasoning_content\":\"a\""),
               DELTA("\"reasoning\":\"a\""), DELTA("\"tool_calls\":[{\"index\":0}]"), "[DONE]");
    expect_record(&reply, 1, "{\"ttfts\":[1], \"itls\":[[1,1]]}");
}

static void tpot_divides_by_tokens_not_chunks(void **state) {
    (void)state;
    struct reply reply = STREAM(NULL, TOKEN, TOKEN, TOKEN, USAGE(11, 9), "[DONE]");
    expect_record(&reply, 1,
                  "{\"median_tpot_ms\":250, \"median_itl_ms\":1000, \"output_throughput\":0.9,"
                  " \"total_throughput\":2, \"total_cached_tokens\":null}");
}

static void one_token_has_no_tpot(void **state) {
    (void)state;
    struct reply reply = STREAM(NULL, TOKEN, USAGE(1, 1), "[DONE]");
    expect_record(&reply, 1, "{\"median_ttft_ms\":1000, \"median_tpot_ms\":null}");
}

static void counts_without_usage_are_unknown(void **state) {
    (void)state;
    struct reply replies[] = {STREAM(NULL, TOKEN, TOKEN, "[DONE]"),
                              STREAM(NULL, TOKEN, TOKEN, USAGE(5, 0), "[DONE]")};
    expect_record(replies, 2,
                  "{\"completed\":2, \"output_lens\":[null,null], \"output_throughput\":null,"
                  " \"total_input_tokens\":null, \"mean_tpot_ms\":null, \"mean_ttft_ms\":1000}");
}

static void failed_and_empty_replies_are_in_no_statistic(void **state) {
    (void)state;
    struct reply replies[] = {STREAM(NULL, DELTA(""), TOKEN, TOKEN, USAGE(5, 2), "[DONE]"),
                              STREAM(NULL, TOKEN, DELTA(""), TOKEN, "{\"error\":\"died\"}"),
                              STREAM(NULL, USAGE(5, 0), "[DONE]")};
    expect_record(replies, 3,
                  "{\"completed\":2, \"failed\":1, \"request_throughput\":0.2,"
                  " \"total_output_tokens\":2, \"mean_ttft_ms\":2000, \"mean_itl_ms\":1000,"
                  " \"mean_e2e_latency_ms\":3000, \"ttfts\":[2,null,0], \"itls\":[[1],[],[]],"
                  " \"errors\":[\"\",\"died\",\"\"]}");
}

static void error_inside_a_stream_fails_it_even_if_it_ends_well(void **state) {
    (void)state;
    expect_error(STREAM(NULL, TOKEN, "{\"error\":{\"message\":\"died\"}}", "[DONE]"), "died");
    expect_error(STREAM(NULL, "{\"object\":\"error\",\"message\":\"full\"}", "[DONE]"), "full");
    expect_error(STREAM(NULL, TOKEN, FINISH("abort"), "[DONE]"), "the server aborted the request");
    expect_error(STREAM(NULL, "{\"cho", "[DONE]"), "an event of the stream is no JSON object");
    expect_error(STREAM(NULL, "{\"error\":null}", TOKEN, "[DONE]"), NULL);
}

static void stream_is_whole_with_done_or_with_finish_and_usage(void **state) {
    (void)state;
    expect_error(STREAM("reset", TOKEN, "[DONE]"), NULL);
    expect_error(plain(200, "data: " TOKEN "\n\ndata: [DONE]"), NULL);
    expect_error(STREAM(NULL, TOKEN, FINISH("stop"), USAGE(1, 1)), NULL);
    expect_error(STREAM(NULL, TOKEN, FINISH("stop")), "the stream was cut before its end");
    expect_error(STREAM("reset", TOKEN), "reset");
}

static void refusal_keeps_its_status_and_its_message(void **state) {
    (void)state;
    expect_error(plain(400, "{\"error\":{\"message\":\"too long\"}}"), "HTTP 400: too long");
    expect_error(plain(502, "<html>\n<title>Bad Gateway</title>"), "HTTP 502: Bad Gateway");
    expect_error(plain(503, ""), "HTTP 503");
    expect_error(plain(200, "{\"error\":\"no such model\"}"), "HTTP 200: no such model");
    expect_error(plain(200, "{\"choices\":[]}"), "the reply is no event stream");
}

static void reasoning_that_is_counted_apart_is_part_of_the_output(void **state) {
    (void)state;
#define THOUGHT DELTA("\"reasoning_content\":\"a\"")
#define COUNTS(members) "{\"usage\":{\"prompt_tokens\":5,\"completion_tokens\":" members "}}"
    struct reply replies[] = {
        STREAM(NULL, THOUGHT, TOKEN, TOKEN, COUNTS("3,\"reasoning_tokens\":1,\"total_tokens\":8"),
               "[DONE]"),
        STREAM(NULL, THOUGHT, TOKEN, TOKEN, COUNTS("2,\"reasoning_tokens\":1,\"total_tokens\":8"),
               "[DONE]"),
        STREAM(NULL, THOUGHT, TOKEN, TOKEN, COUNTS("2,\"reasoning_tokens\":1"), "[DONE]"),
        STREAM(NULL, THOUGHT, THOUGHT, THOUGHT, COUNTS("0,\"reasoning_tokens\":3"), "[DONE]"),
        STREAM(NULL, TOKEN, TOKEN, COUNTS("2,\"total_tokens\":47"), "[DONE]")};
    expect_record(replies, 5, "{\"output_lens\":[3,3,3,3,42], \"tpots\":[1,1,1,1,1]}");
}

static void usage_is_read_wherever_it_stands_and_zeros_are_no_count(void **state) {
    (void)state;
    struct reply replies[] = {
        STREAM(NULL, TOKEN, "{\"choices\":[" USAGE(7, 1) "]}", "[DONE]"),
        STREAM(NULL, TOKEN, USAGE(0, 0), "[DONE]"),
        STREAM(NULL, TOKEN,
               COUNTS("1,\"total_tokens\":9,\"prompt_tokens_details\":{\"cached_tokens\":3}"),
               "[DONE]")};
    expect_record(replies, 3, "{\"input_lens\":[7,null,8], \"output_lens\":[1,null,1]}");
}

static void named_ping_is_no_part_of_the_reply(void **state) {
    (void)state;
    expect_error(plain(200, "event: ping\ndata: ping\n\ndata: " TOKEN "\n\ndata: [DONE]\n\n"),
                 NULL);
    expect_error(plain(200, "event: message\ndata: ping\n\ndata: [DONE]\n\n"),
                 "an event of the stream is no JSON object");
}

/* So many tokens come in one read at `first`, and two more at 6 s and 7 s. */
static void expect_lag(struct moment first, int together, double lag, size_t late_gaps) {
    static const char event[] = "data: " TOKEN "\n\n";
    struct reply reply;
    struct reply_reader reader;
    reply_begin(&reader, &reply, 0);
    for (int i = 0; i < together + 2; i++) {
        struct moment later = {6 + i - together, 0.5F, true};
        assert_true(reply_feed_at(&reader, event, strlen(event), i < together ? first : later));
    }
    reply_end(&reader, 200, NULL, 8);
    assert_float_equal(reply.lag, lag, 1e-6);
    assert_int_equal(reply.timing.late_gaps, late_gaps);
    reply_free(&reply);
}

static void token_is_in_doubt_only_without_a_stamp_of_its_own(void **state) {
    (void)state;
    expect_lag((struct moment){4, 3, true}, 1, 0, 0);
    expect_lag((struct moment){4, 3, false}, 1, 3, 1);
    expect_lag((struct moment){4, 3, true}, 2, 1, 1); /* one gap, at the pace of 3 in 3 s */
    expect_lag((struct moment){4, 0.001F, true}, 2, 0.001, 0);
}

static void slots_that_stand_empty_are_lag_once_they_lower_the_throughput(void **state) {
    (void)state;
    for (int seconds = 0; seconds < 2; seconds++) {
        struct reply reply = STREAM(NULL, TOKEN, "[DONE]");
        reply.idle = seconds ? 1 : 0.03; /* the request took 2 s */
        expect_record(&reply, 1,
                      seconds ? "{\"client_lag_p99_ms\":1000}" : "{\"client_lag_p99_ms\":0}");
    }
}

static void stamp_from_before_the_wall_clock_was_set_is_unknown(void **state) {
    (void)state;
    struct stamp_clock clock = {.offset = clock_unix() - clock_now() - 3600};
    double before = clock_now();
    while (fabs(clock_unix() - clock_now() - clock.offset) > 1) {
        stamp_clock_check(&clock);
    }
    assert_true(isnan(stamp_clock_convert(&clock, clock_unix(), before)));
    assert_true(fabs(stamp_clock_convert(&clock, 100 + clock.offset, clock_now()) - 100) < 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(role_and_closing_events_are_no_tokens),
        cmocka_unit_test(reasoning_and_tool_calls_are_tokens),
        cmocka_unit_test(tpot_divides_by_tokens_not_chunks),
        cmocka_unit_test(one_token_has_no_tpot),
        cmocka_unit_test(counts_without_usage_are_unknown),
        cmocka_unit_test(failed_and_empty_replies_are_in_no_statistic),
        cmocka_unit_test(error_inside_a_stream_fails_it_even_if_it_ends_well),
        cmocka_unit_test(stream_is_whole_with_done_or_with_finish_and_usage),
        cmocka_unit_test(refusal_keeps_its_status_and_its_message),
        cmocka_unit_test(reasoning_that_is_counted_apart_is_part_of_the_output),
        cmocka_unit_test(usage_is_read_wherever_it_stands_and_zeros_are_no_count),
        cmocka_unit_test(named_ping_is_no_part_of_the_reply),
        cmocka_unit_test(token_is_in_doubt_only_without_a_stamp_of_its_own),
        cmocka_unit_test(slots_that_stand_empty_are_lag_once_they_lower_the_throughput),
        cmocka_unit_test(stamp_from_before_the_wall_clock_was_set_is_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
