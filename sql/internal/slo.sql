CREATE VIEW benchdb_summary_bounds AS
-- What the summary of one serving run proves about its share of good requests. Misses of different
-- limits add up at worst, and overlap at best. Without a count, the requests are taken to be many.
SELECT
    run_id, profile, series_id, point_id, target, errors, least_ttft, least_tpot, least_e2e,
    iif(worked, 1.0 * max(n - most_ttft - most_tpot - most_e2e, 0) / (n + errors), 0.0) AS low,
    iif(worked, 1.0 * (n - max(least_ttft, least_tpot, least_e2e)) / (n + errors), 0.0) AS high,
    superseded, worked, x_name, x, completed, failed, request_rate, request_throughput, output_throughput,
    total_output_tokens, mean_ttft_ms, mean_tpot_ms, mean_e2e_ms
FROM (
    SELECT
        *,
        @misses(ttft),
        @misses(tpot),
        @misses(e2e)
    FROM (
        SELECT
            r.*, coalesce(completed, 1000000) AS n, s.attainment AS target, s.ttft_ms, s.e2e_ms,
            iif(total_output_tokens BETWEEN 1 AND completed, NULL, s.tpot_ms) AS tpot_ms, -- one token has none
            iif(completed IS NULL AND failed > 0, 1000000,
                coalesce(failed, coalesce(completed, 1000000) * @failed_share / max(1 - @failed_share, 1e-6), 0)) AS errors
        FROM runs AS r
        LEFT JOIN slo AS s
        WHERE kind IN @kinds(served)
    )
);
CREATE VIEW benchdb_bounds AS
-- One serving run against the SLO, by its request data where that can be judged, else by its summary.
SELECT
    run_id, profile, series_id, point_id, x, target, completed + coalesce(failed, 0) AS sent,
    iif(worked, output_throughput, NULL) AS output_throughput,
    iif(worked, coalesce(@of_requests(attainment), low), 0.0) AS low,
    iif(worked, coalesce(@of_requests(attainment), high), 0.0) AS high,
    @of_requests(attainment) NOT NULL AS counted,
    -- Its rate: 0 if it wasn't served, 1 if the run was too short to show that, else 2. On a curve
    -- over concurrency, the cap is meant to hold the rate back.
    iif(request_rate IS NULL OR x_name = 'concurrency', 2, (
        SELECT CASE WHEN behind THEN 0 WHEN too_short THEN 1 ELSE 2 END
        FROM benchdb_paces WHERE run_id = r.run_id)) AS pace,
    iif(worked, max(errors, coalesce((SELECT sent - ok FROM request_totals WHERE run_id = r.run_id), 0)), 1e9) AS errors,
    max(least_ttft, (SELECT total(broke_ttft) FROM judged_requests WHERE run_id = r.run_id)) AS ttft,
    max(least_tpot, (SELECT total(broke_tpot) FROM judged_requests WHERE run_id = r.run_id)) AS tpot,
    max(least_e2e, (SELECT total(broke_e2e) FROM judged_requests WHERE run_id = r.run_id)) AS e2e
FROM benchdb_summary_bounds AS r
WHERE NOT superseded;
CREATE VIEW benchdb_verdicts AS
-- One serving point against the SLO, by the medians of its repeats.
SELECT
    *,
    CASE WHEN high < target OR pace < 1 THEN 'fails' WHEN low >= target AND pace = 2 THEN 'meets' ELSE 'unsure' END AS verdict
FROM (
    SELECT
        profile, series_id, point_id, run_id, target, coalesce(x, 9e999) AS load,
        @repeat_median(low; benchdb_bounds) AS low,
        @repeat_median(high; benchdb_bounds) AS high,
        @repeat_median(pace; benchdb_bounds) AS pace,
        @repeat_median(output_throughput; benchdb_bounds) AS throughput
    FROM benchdb_bounds AS p
    GROUP BY profile, series_id, point_id
);
