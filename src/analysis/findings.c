#include "analysis/findings.h"

#include "base/mem.h"

static const struct finding_kind kinds[] = {
    {"assumed_lengths", "assumed reply lengths",
     "Tokens were credited that the replies don't hold, so throughput may be too high.", ABOUT_RUN},
    {"cache_unknown", "a cache of unknown state",
     "It may have served the prompts, which flatters TTFT.", ABOUT_RUN},
    {"capped_lengths", "replies shorter than their limit",
     "The workload is named by a limit on the output, which the replies didn't reach.", ABOUT_RUN},
    {"chunked_stream", "several tokens a chunk",
     "The gap between chunks is not the time per token.", ABOUT_RUN},
    {"client_queue", "a queue in the client",
     "Requests waited before they were sent, and no latency shows that wait.", ABOUT_RUN},
    {"contradiction", "figures that contradict each other",
     "A name or a unit in the file may be wrong.", ABOUT_RUN},
    {"cut_off", "requests cut off", "Time ran out on the slow requests, so they are in no figure.",
     ABOUT_RUN},
    {"cut_prompts", "prompts that the server cut", "The workload is lighter than its name says.",
     ABOUT_RUN},
    {"cut_short", "an interrupted run", "The run lacks its last requests.", ABOUT_RUN},
    {"doubtful_figure", "a doubtful figure", "It may not be what its name says.", ABOUT_RUN},
    {"drawn_lengths", "lengths drawn at random",
     "The mean length is about half of the one that names the workload.", ABOUT_RUN},
    {"empty_replies", "empty replies",
     "The tool counted them as instant successes, which flatters its latencies.", ABOUT_RUN},
    {"failed_requests", "failed requests", "Most tools leave those out of the latencies.",
     ABOUT_RUN},
    {"fell_behind", "a rate that was not served",
     "Requests piled up, so latencies grow with the length of the run.", ABOUT_RUN},
    {"few_requests", "few requests", "The 99th percentile is little more than the slowest request.",
     ABOUT_RUN},
    {"kv_full", "a nearly full cache", "A little more load will make the server put requests back.",
     ABOUT_RUN},
    {"kv_pressure", "too little cache for the load",
     "The server's memory for requests (its KV pool) can't hold them all, so some waited.",
     ABOUT_RUN},
    {"late_client", "a late client", "The latencies hold some of the client's own delay.",
     ABOUT_RUN},
    {"late_gaps", "chunks read late", "The gaps between chunks are in doubt.", ABOUT_RUN},
    {"long_lengths", "longer texts than asked for", "The workload is heavier than its name says.",
     ABOUT_RUN},
    {"name_mismatch", "a misleading file name",
     "The path and the record disagree, so the file may be misfiled.", ABOUT_RUN},
    {"noisy_repeats", "repeats that disagree", "Their median is only a rough figure.",
     ABOUT_REPEATS},
    {"one_piece", "replies in one piece", "Nothing was streamed, so the time per token is unknown.",
     ABOUT_RUN},
    {"other_traffic", "other traffic on the server",
     "The server was shared, so it may be faster than it looks.", ABOUT_RUN},
    {"partial_requests", "incomplete request data", "Distributions rest on a part of the run.",
     ABOUT_RUN},
    {"power_cap", "a GPU at its power limit", "The run measured the limit as much as the set-up.",
     ABOUT_GPU_LOG},
    {"power_log", "an unusable power log", "Energy is not given.", ABOUT_GPU_LOG},
    {"preempted", "requests put back", "The server ran out of memory for requests (its KV pool).",
     ABOUT_RUN},
    {"reused_prompts", "reused prompts", "A cache may have served the second round.", ABOUT_RUN},
    {"server_cache", "unexplained cache hits",
     "The server skipped work on the prompts, so it may be slower than it looks.", ABOUT_RUN},
    {"server_queue", "a queue in the server", "The time to the first token is mostly waiting.",
     ABOUT_RUN},
    {"short_lengths", "shorter texts than asked for", "The workload is lighter than its name says.",
     ABOUT_RUN},
    {"stale_repeats", "repeats days apart", "They may not be of the same set-up.", ABOUT_REPEATS},
    {"stopped_early", "a run stopped early", "A search gave up on this load, so the run is short.",
     ABOUT_RUN},
    {"summary_mismatch", "a summary at odds with its requests", "One of the two is wrong.",
     ABOUT_RUN},
    {"thermal_throttle", "a GPU slowed by heat",
     "The run measured the cooling as much as the set-up.", ABOUT_GPU_LOG},
    {"under_load", "less load than asked for",
     "There were too few requests, or the client was too slow.", ABOUT_RUN},
    {"untimed_tokens", "untimed tokens", "Those replies have no time per token.", ABOUT_RUN},
    {"warm_cache", "a warm cache",
     "Work on the prompts was skipped, so the set-up may be slower than it looks.", ABOUT_RUN},
    {"zero_ttft", "an unmeasured first token",
     "The times to the first token and per token are unknown.", ABOUT_RUN},
};

struct finding_kind finding_kind_of(const char *code) {
    for (size_t i = 0; i < COUNT(kinds); i++) {
        if (text_equal(kinds[i].code, code)) {
            return kinds[i];
        }
    }
    return (struct finding_kind){.code = code, .subject = ABOUT_RUN};
}

void finding_add_names(struct text *out, const char *codes) {
    struct strings list = codes ? strings_split(codes, ' ') : (struct strings){0};
    for (size_t i = 0; i < list.count; i++) {
        const char *name = finding_kind_of(list.items[i]).name;
        for (char *at = list.items[i]; (at = strchr(at, '_'));) {
            *at = ' ';
        }
        text_addf(out, "%s%s", i ? ", " : "", name ? name : list.items[i]);
    }
    strings_free(&list);
}

void finding_add_detail(struct text *out, const char *detail) {
    if (detail) {
        text_addf(out, " (%.*s)", (int)strcspn(detail, ";"), detail);
    }
}
