-- What the ranking needs of a run, which passes through these views to spare it a second look-up.
@define(ranked_by; gpus, output_throughput, total_throughput, request_throughput)
@define(typical; median_ttft_ms, mean_ttft_ms, median_tpot_ms, mean_tpot_ms, median_e2e_ms, mean_e2e_ms)
CREATE VIEW benchdb_limits AS
-- One run with the limits that apply to it. Without a count, its requests are taken to be many.
SELECT
    run_id, profile, series_id, point_id, kind, superseded, worked, x_name, x, request_rate, @ranked_by,
    mean_ttft_ms, std_ttft_ms, median_ttft_ms, p90_ttft_ms, p95_ttft_ms, p99_ttft_ms,
    mean_tpot_ms, std_tpot_ms, median_tpot_ms, p90_tpot_ms, p95_tpot_ms, p99_tpot_ms,
    mean_e2e_ms, std_e2e_ms, median_e2e_ms, p90_e2e_ms, p95_e2e_ms, p99_e2e_ms,
    completed + coalesce(failed, 0) AS sent, (SELECT attainment FROM slo) AS target,
    start.ttft_ms, later.tpot_ms, whole.e2e_ms,
    coalesce(completed, 1000000) AS n,
    CASE
        WHEN completed IS NULL AND failed > 0 THEN 1000000
        WHEN failed NOT NULL THEN failed
        WHEN @failed_share > 0 THEN coalesce(completed, 1000000) * @failed_share / max(1 - @failed_share, 1e-6)
        ELSE 0
    END AS errors
FROM runs AS r
LEFT JOIN slo AS whole ON kind IN @kinds(served)
LEFT JOIN slo AS start ON @streams
-- A reply of one token has no TPOT.
LEFT JOIN slo AS later ON start.attainment NOT NULL AND (total_output_tokens BETWEEN 1 AND completed) IS NOT TRUE;
@define(by_percentiles;
    CASE WHEN median_$1_ms >= $1_ms THEN (n + 1) / 2 WHEN p90_$1_ms >= $1_ms THEN (n + 9) / 10
        WHEN p95_$1_ms >= $1_ms THEN (n + 19) / 20 WHEN p99_$1_ms >= $1_ms THEN (n + 99) / 100
        ELSE 0 END AS $1_at_least,
    CASE WHEN nullif(p99_$1_ms, 0) < $1_ms THEN (n + 98) / 100 WHEN nullif(p95_$1_ms, 0) < $1_ms THEN (n + 18) / 20
        WHEN nullif(p90_$1_ms, 0) < $1_ms THEN (n + 8) / 10 WHEN nullif(median_$1_ms, 0) < $1_ms THEN n / 2
        ELSE n END AS $1_at_most,
    coalesce(1 / (1 + (mean_$1_ms - $1_ms) * (mean_$1_ms - $1_ms) / (std_$1_ms * std_$1_ms)), 1) AS $1_far_share)
@define(by_mean_too;
    iif($1_ms IS NULL, 0, max($1_at_least,
        iif(mean_$1_ms >= $1_ms AND n * (1 - $1_far_share) <= $1_at_most,
            n - CAST(n * $1_far_share + 1e-6 AS INTEGER), 0))) AS least_$1,
    iif($1_ms IS NULL, 0, min($1_at_most,
        iif(mean_$1_ms < $1_ms AND mean_$1_ms != 0 AND ($1_at_least = 0 OR n * min(mean_$1_ms / $1_ms, $1_far_share) >= $1_at_least),
            CAST(n * min(mean_$1_ms / $1_ms, $1_far_share) + 1e-6 AS INTEGER), n))) AS most_$1)
CREATE VIEW benchdb_summary_bounds AS
-- What the summary of one run proves about its share of good requests.
WITH
-- Of n requests, how many missed each limit, by the percentiles. Each is interpolated at rank
-- q (n - 1), and tools write 0 for "no value". By Cantelli's inequality, at most far_share of the
-- requests lie at the limit or beyond, as seen from the mean.
by_percentiles AS NOT MATERIALIZED (
    SELECT
        *,
        @by_percentiles(ttft),
        @by_percentiles(tpot),
        @by_percentiles(e2e)
    FROM benchdb_limits
),
-- The mean narrows that, by Cantelli's and Markov's inequalities, unless it contradicts it.
misses AS NOT MATERIALIZED (
    SELECT
        *,
        @by_mean_too(ttft),
        @by_mean_too(tpot),
        @by_mean_too(e2e)
    FROM by_percentiles
)
-- Misses of different limits add up at worst, and overlap at best.
SELECT
    run_id, profile, series_id, point_id, kind, superseded, worked, x_name, x, request_rate, @ranked_by, @typical,
    target, n, errors, least_ttft, least_tpot, least_e2e, sent,
    iif(worked, 1.0 * max(n - most_ttft - most_tpot - most_e2e, 0) / (n + errors), 0.0) AS low,
    iif(worked, 1.0 * (n - max(least_ttft, least_tpot, least_e2e)) / (n + errors), 0.0) AS high
FROM misses;
CREATE VIEW benchdb_bounds AS
-- One run against the SLO, by its request data where that can be judged, else by its summary.
WITH counted AS NOT MATERIALIZED (
    SELECT
        *, iif(kind IN @kinds(served), @of_requests(attainment), NULL) AS attainment,
        @given(request_totals; (SELECT sent - ok FROM request_totals WHERE run_id = r.run_id)) AS not_ok,
        @given(request_totals; (SELECT 1.0 * ok / sent FROM request_totals WHERE run_id = r.run_id AND complete))
            AS ok_share
    FROM benchdb_summary_bounds AS r
    WHERE NOT superseded
)
SELECT
    run_id, profile, series_id, point_id, kind, x, target, sent, worked, @ranked_by, @typical,
    iif(worked, coalesce(attainment, low), 0.0) AS low,
    iif(worked, coalesce(attainment, high), 0.0) AS high,
    attainment NOT NULL AS counted,
    -- The share of its requests that succeeded, however slowly.
    iif(worked, coalesce(ok_share, 1.0 * n / (n + errors)), 0.0) AS success,
    -- Its rate: 0 if it wasn't served, 1 if the run was too short to show that, else 2. On a curve
    -- over concurrency, the cap is meant to hold the rate back.
    iif(request_rate IS NULL OR x_name = 'concurrency', 2, (
        SELECT CASE WHEN behind THEN 0 WHEN too_short THEN 1 ELSE 2 END
        FROM benchdb_paces WHERE run_id = r.run_id)) AS pace,
    -- How many requests failed, and broke each limit, at least.
    iif(worked, max(errors, coalesce(not_ok, 0)), 1e9) AS errors,
    max(least_ttft, coalesce(@given(request_totals;
        (SELECT broke_ttft FROM benchdb_request_counts WHERE run_id = r.run_id)), 0)) AS ttft,
    max(least_tpot, coalesce(@given(request_totals;
        (SELECT broke_tpot FROM benchdb_request_counts WHERE run_id = r.run_id)), 0)) AS tpot,
    max(least_e2e, coalesce(@given(request_totals;
        (SELECT broke_e2e FROM benchdb_request_counts WHERE run_id = r.run_id)), 0)) AS e2e
FROM counted AS r;
CREATE VIEW benchdb_verdicts AS
-- One point of served requests against the SLO, by the medians of its repeats.
@verdicts_by(benchdb_bounds);
