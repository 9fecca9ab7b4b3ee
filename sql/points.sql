CREATE VIEW points AS
-- One load of one series: each figure is the median over the repeats that worked, NULL if none has
-- it, and _min and _max give its range.

-- The stock shell has no median(), so each is spelt out: the middle one or two of the sorted
-- repeats. They are subqueries, not a second level of grouping, because a filter on profile would
-- stop at that level; and they name the table or view that has the figure, because expanding a
-- wide view in each makes the query slow to prepare.
SELECT
    series_id, point_id, profile, sweep, config, variant, x_name, x, tool, kind, commit_id, model,
    framework, framework_version, precision, hardware, gpus, tp, pp, ep, dp, dp_attention,
    prefill_gpus, prefill_workers, prefill_tp, prefill_ep, prefill_dp,
    decode_gpus, decode_workers, decode_tp, decode_ep, decode_dp,
    dataset, concurrency, request_rate, batch_size, isl, osl,
    count(*) FILTER (WHERE worked) AS n, -- repeats, but for those with completed = 0 or an error
    sum(completed) AS completed, -- requests, over all repeats; NULL if not recorded
    sum(failed) AS failed, -- requests, over all repeats; NULL if the records can't show it
    iif(count(output_throughput) < 3, avg(output_throughput), (SELECT avg(v) FROM (
        SELECT output_throughput AS v, 2 * row_number() OVER (ORDER BY output_throughput) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND output_throughput NOT NULL)
        WHERE k BETWEEN 0 AND 2)) AS output_throughput, -- output tokens/s
    min(output_throughput) AS output_throughput_min, max(output_throughput) AS output_throughput_max,
    iif(count(request_throughput) < 3, avg(request_throughput), (SELECT avg(v) FROM (
        SELECT request_throughput AS v, 2 * row_number() OVER (ORDER BY request_throughput) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND request_throughput NOT NULL)
        WHERE k BETWEEN 0 AND 2)) AS request_throughput, -- requests/s
    min(request_throughput) AS request_throughput_min, max(request_throughput) AS request_throughput_max,
    iif(count(total_throughput) < 3, avg(total_throughput), (SELECT avg(v) FROM (
        SELECT total_throughput AS v, 2 * row_number() OVER (ORDER BY total_throughput) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND total_throughput NOT NULL)
        WHERE k BETWEEN 0 AND 2)) AS total_throughput, -- input and output tokens/s
    min(total_throughput) AS total_throughput_min, max(total_throughput) AS total_throughput_max,
    iif(count(median_ttft_ms) < 3, avg(median_ttft_ms), (SELECT avg(v) FROM (
        SELECT median_ttft_ms AS v, 2 * row_number() OVER (ORDER BY median_ttft_ms) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND median_ttft_ms > 0)
        WHERE k BETWEEN 0 AND 2)) AS median_ttft_ms, -- ms
    min(median_ttft_ms) AS median_ttft_ms_min, max(median_ttft_ms) AS median_ttft_ms_max,
    iif(count(p99_ttft_ms) < 3, avg(p99_ttft_ms), (SELECT avg(v) FROM (
        SELECT p99_ttft_ms AS v, 2 * row_number() OVER (ORDER BY p99_ttft_ms) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND p99_ttft_ms > 0)
        WHERE k BETWEEN 0 AND 2)) AS p99_ttft_ms, -- ms
    min(p99_ttft_ms) AS p99_ttft_ms_min, max(p99_ttft_ms) AS p99_ttft_ms_max,
    iif(count(median_tpot_ms) < 3, avg(median_tpot_ms), (SELECT avg(v) FROM (
        SELECT median_tpot_ms AS v, 2 * row_number() OVER (ORDER BY median_tpot_ms) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND median_tpot_ms > 0)
        WHERE k BETWEEN 0 AND 2)) AS median_tpot_ms, -- ms
    min(median_tpot_ms) AS median_tpot_ms_min, max(median_tpot_ms) AS median_tpot_ms_max,
    iif(count(p99_tpot_ms) < 3, avg(p99_tpot_ms), (SELECT avg(v) FROM (
        SELECT p99_tpot_ms AS v, 2 * row_number() OVER (ORDER BY p99_tpot_ms) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND p99_tpot_ms > 0)
        WHERE k BETWEEN 0 AND 2)) AS p99_tpot_ms, -- ms
    min(p99_tpot_ms) AS p99_tpot_ms_min, max(p99_tpot_ms) AS p99_tpot_ms_max,
    iif(count(median_itl_ms) < 3, avg(median_itl_ms), (SELECT avg(v) FROM (
        SELECT median_itl_ms AS v, 2 * row_number() OVER (ORDER BY median_itl_ms) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND median_itl_ms > 0)
        WHERE k BETWEEN 0 AND 2)) AS median_itl_ms, -- ms
    min(median_itl_ms) AS median_itl_ms_min, max(median_itl_ms) AS median_itl_ms_max,
    iif(count(p99_itl_ms) < 3, avg(p99_itl_ms), (SELECT avg(v) FROM (
        SELECT p99_itl_ms AS v, 2 * row_number() OVER (ORDER BY p99_itl_ms) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND p99_itl_ms > 0)
        WHERE k BETWEEN 0 AND 2)) AS p99_itl_ms, -- ms
    min(p99_itl_ms) AS p99_itl_ms_min, max(p99_itl_ms) AS p99_itl_ms_max,
    iif(count(median_e2e_ms) < 3, avg(median_e2e_ms), (SELECT avg(v) FROM (
        SELECT median_e2e_ms AS v, 2 * row_number() OVER (ORDER BY median_e2e_ms) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND median_e2e_ms > 0)
        WHERE k BETWEEN 0 AND 2)) AS median_e2e_ms, -- ms
    min(median_e2e_ms) AS median_e2e_ms_min, max(median_e2e_ms) AS median_e2e_ms_max,
    iif(count(p99_e2e_ms) < 3, avg(p99_e2e_ms), (SELECT avg(v) FROM (
        SELECT p99_e2e_ms AS v, 2 * row_number() OVER (ORDER BY p99_e2e_ms) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND p99_e2e_ms > 0)
        WHERE k BETWEEN 0 AND 2)) AS p99_e2e_ms, -- ms
    min(p99_e2e_ms) AS p99_e2e_ms_min, max(p99_e2e_ms) AS p99_e2e_ms_max,
    -- Each mention of goodput counts the requests again; the LIMIT keeps this one to once.
    (SELECT avg(v) FROM (
        SELECT v, 2 * row_number() OVER (ORDER BY v) - count(*) OVER () AS k
        FROM (SELECT goodput_rps AS v FROM goodput WHERE point_id = p.point_id AND worked LIMIT -1)
        WHERE v NOT NULL)
        WHERE k BETWEEN 0 AND 2) AS goodput_rps, -- good requests/s
    min(goodput_rps) AS goodput_rps_min, max(goodput_rps) AS goodput_rps_max,
    iif(count(accept_length) < 3, avg(accept_length), (SELECT avg(v) FROM (
        SELECT accept_length AS v, 2 * row_number() OVER (ORDER BY accept_length) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND accept_length NOT NULL)
        WHERE k BETWEEN 0 AND 2)) AS accept_length, -- tokens per speculative step
    min(accept_length) AS accept_length_min, max(accept_length) AS accept_length_max,
    iif(count(mean_ttft_ms) < 3, avg(mean_ttft_ms), (SELECT avg(v) FROM (
        SELECT mean_ttft_ms AS v, 2 * row_number() OVER (ORDER BY mean_ttft_ms) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND mean_ttft_ms > 0)
        WHERE k BETWEEN 0 AND 2)) AS mean_ttft_ms, -- ms
    iif(count(mean_tpot_ms) < 3, avg(mean_tpot_ms), (SELECT avg(v) FROM (
        SELECT mean_tpot_ms AS v, 2 * row_number() OVER (ORDER BY mean_tpot_ms) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND mean_tpot_ms > 0)
        WHERE k BETWEEN 0 AND 2)) AS mean_tpot_ms, -- ms
    iif(count(mean_e2e_ms) < 3, avg(mean_e2e_ms), (SELECT avg(v) FROM (
        SELECT mean_e2e_ms AS v, 2 * row_number() OVER (ORDER BY mean_e2e_ms) - count(*) OVER () AS k
        FROM runs WHERE point_id = p.point_id AND worked AND NOT superseded AND mean_e2e_ms > 0)
        WHERE k BETWEEN 0 AND 2)) AS mean_e2e_ms, -- ms
    iif(count(per_utt_ms) < 3, avg(per_utt_ms), (SELECT avg(v) FROM (
        SELECT per_utt_ms AS v, 2 * row_number() OVER (ORDER BY per_utt_ms) - count(*) OVER () AS k
        FROM batch_scaling WHERE point_id = p.point_id AND worked AND per_utt_ms > 0)
        WHERE k BETWEEN 0 AND 2)) AS per_utt_ms, -- ms per utterance
    iif(count(tput_per_gpu) < 3, avg(tput_per_gpu), (SELECT avg(v) FROM (
        SELECT tput_per_gpu AS v, 2 * row_number() OVER (ORDER BY tput_per_gpu) - count(*) OVER () AS k
        FROM per_gpu WHERE point_id = p.point_id AND worked AND tput_per_gpu NOT NULL)
        WHERE k BETWEEN 0 AND 2)) AS tput_per_gpu, -- total tokens/s per GPU
    iif(count(output_tput_per_gpu) < 3, avg(output_tput_per_gpu), (SELECT avg(v) FROM (
        SELECT output_tput_per_gpu AS v, 2 * row_number() OVER (ORDER BY output_tput_per_gpu) - count(*) OVER () AS k
        FROM per_gpu WHERE point_id = p.point_id AND worked AND output_tput_per_gpu NOT NULL)
        WHERE k BETWEEN 0 AND 2)) AS output_tput_per_gpu, -- output tokens/s per GPU, as in per_gpu
    iif(count(input_tput_per_gpu) < 3, avg(input_tput_per_gpu), (SELECT avg(v) FROM (
        SELECT input_tput_per_gpu AS v, 2 * row_number() OVER (ORDER BY input_tput_per_gpu) - count(*) OVER () AS k
        FROM per_gpu WHERE point_id = p.point_id AND worked AND input_tput_per_gpu NOT NULL)
        WHERE k BETWEEN 0 AND 2)) AS input_tput_per_gpu, -- input tokens/s per GPU, as in per_gpu
    iif(count(output_tput_per_cluster_gpu) < 3, avg(output_tput_per_cluster_gpu), (SELECT avg(v) FROM (
        SELECT output_tput_per_cluster_gpu AS v,
            2 * row_number() OVER (ORDER BY output_tput_per_cluster_gpu) - count(*) OVER () AS k
        FROM per_gpu WHERE point_id = p.point_id AND worked AND output_tput_per_cluster_gpu NOT NULL)
        WHERE k BETWEEN 0 AND 2)) AS output_tput_per_cluster_gpu, -- output tokens/s over all GPUs
    iif(count(median_intvty) < 3, avg(median_intvty), (SELECT avg(v) FROM (
        SELECT median_intvty AS v, 2 * row_number() OVER (ORDER BY median_intvty) - count(*) OVER () AS k
        FROM intvty WHERE point_id = p.point_id AND worked AND median_intvty NOT NULL)
        WHERE k BETWEEN 0 AND 2)) AS median_intvty, -- tokens/s per user
    iif(count(median_sm_mhz) < 3, avg(median_sm_mhz), (SELECT avg(v) FROM (
        SELECT median_sm_mhz AS v, 2 * row_number() OVER (ORDER BY median_sm_mhz) - count(*) OVER () AS k
        FROM gpu_health WHERE point_id = p.point_id AND worked AND median_sm_mhz NOT NULL)
        WHERE k BETWEEN 0 AND 2)) AS median_sm_mhz, -- MHz
    max(max_temp_c) AS max_temp_c, -- degrees Celsius; the hottest repeat's; NULL without a GPU log
    max(thermal_share) AS thermal_share, -- the worst repeat's; NULL without a GPU log
    min(kv_pool_tokens) AS kv_pool_tokens, -- the smallest repeat's; NULL if unknown
    (SELECT group_concat(code, ' ') FROM (
        SELECT DISTINCT code FROM checks
        WHERE point_id = p.point_id AND severity = 'warning' ORDER BY code))
        AS warnings -- the codes of its warnings in checks, joined by spaces; NULL if none
FROM repeats AS p
GROUP BY profile, series_id, point_id;
