#include "importers/kit/one_user.h"

#include "base/mem.h"
#include "base/order.h"

void run_set_one_user_speeds(struct run *run, const struct request *requests, size_t count) {
    double done = 0;
    double input = 0;
    double output = 0;
    double seconds = 0;
    for (const struct request *at = requests; at < requests + count; at++) {
        if (at->status == REQUEST_OK) {
            double phases = at->ttft_ms + at->tpot_ms * (at->output_tokens - 1);
            seconds += (isnan(at->e2e_ms) ? phases : at->e2e_ms) / 1000;
            input += at->input_tokens;
            output += at->output_tokens;
            done++;
        }
    }
    if (seconds > 0 && output > 0 && isnan(run_number(run, RUN_OUTPUT_THROUGHPUT))) {
        run_set(run, RUN_OUTPUT_THROUGHPUT, output / seconds);
        run_default(run, RUN_TOTAL_THROUGHPUT, (input + output) / seconds);
        run_default(run, RUN_REQUEST_THROUGHPUT, done / seconds);
    }
}

void run_extend_one_user_speeds(struct run *run) {
    const struct request *last = &run->requests.items[run->requests.count - 1];
    const double counts[] = {last->output_tokens, last->input_tokens + last->output_tokens, 1};
    static const enum column speeds[] = {RUN_OUTPUT_THROUGHPUT, RUN_TOTAL_THROUGHPUT,
                                         RUN_REQUEST_THROUGHPUT};
    double earlier = (double)run->requests.count - 1;
    double before_s = earlier > 0 ? earlier / run_number(run, RUN_REQUEST_THROUGHPUT) : 0;
    for (size_t i = 0; i < COUNT(speeds); i++) {
        double count = counts[i] + (earlier > 0 ? run_number(run, speeds[i]) * before_s : 0);
        run_clear(run, speeds[i]);
        run_set(run, speeds[i], count / (before_s + last->e2e_ms / 1000));
    }
}

struct stretch {
    double start;
    double end;
};

static int by_start(const void *a, const void *b) {
    return ORDER(((const struct stretch *)a)->start, ((const struct stretch *)b)->start);
}

void run_time_requests(struct run *run, bool ran_alone) {
    struct stretch *times = mem_zeroed(run->requests.count, sizeof *times);
    size_t count = 0;
    bool are_timed = ran_alone;
    for (size_t i = 0; i < run->requests.count; i++) {
        const struct request *request = &run->requests.items[i];
        times[count] =
            (struct stretch){request->start_s, request->start_s + request->e2e_ms / 1000};
        are_timed &= request->status != REQUEST_OK || !isnan(times[count].end);
        count += isnan(times[count].end) == 0;
    }
    qsort(times, count, sizeof *times, by_start);
    double sum = 0;
    double busy = 0;
    double end = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        sum += times[i].end - times[i].start;
        busy += fmax(times[i].end - fmax(times[i].start, end), 0);
        end = fmax(end, times[i].end);
    }
    are_timed &= count > 2 && times[count - 1].start > times[0].start;
    bool has_rate = !isnan(run_number(run, RUN_REQUEST_RATE));
    bool is_busy = are_timed && busy > 0.9 * (end - times[0].start);
    if (is_busy && run->load_in_path && sum < 1.01 * busy) {
        run_set(run, RUN_CONCURRENCY, 1);
    }
    if (isnan(run_number(run, RUN_DURATION_S)) && run_number(run, RUN_CONCURRENCY) == 1 &&
        !has_rate) {
        run_set_one_user_speeds(run, run->requests.items, run->requests.count);
    } else if ((is_busy || (are_timed && has_rate)) &&
               isnan(run_number(run, RUN_OUTPUT_THROUGHPUT))) {
        run_default(run, RUN_DURATION_S, end - times[0].start);
    }
    run->load_in_path &= isnan(run_number(run, RUN_CONCURRENCY));
    free(times);
}
