@define(stand_in;
    iif(coalesce(nullif(mean_$1_ms, 0), nullif(median_$1_ms, 0)) IS NULL,
        (SELECT nullif($1_ms, 0) FROM benchdb_stand_ins WHERE run_id = r.run_id), NULL))
-- Each run, with all that web/explorer/slo.js needs to judge it by another SLO. What no SLO changes
-- is worked out here.
SELECT
    run_id, point_id, @shown_path(s) AS path, measured_at, round(@unix(measured_at)) AS unix_s, seed, worked,
    completed, failed, iif(failed IS NULL, @failed_share, NULL) AS failed_share, duration_s, total_output_tokens,
    output_throughput, total_throughput, request_throughput,
    mean_ttft_ms, std_ttft_ms, median_ttft_ms, p90_ttft_ms, p95_ttft_ms, p99_ttft_ms,
    mean_tpot_ms, std_tpot_ms, median_tpot_ms, p90_tpot_ms, p95_tpot_ms, p99_tpot_ms,
    mean_e2e_ms, std_e2e_ms, median_e2e_ms, p90_e2e_ms, p95_e2e_ms, p99_e2e_ms,
    iif(request_rate IS NULL, 2, (SELECT pace FROM benchdb_bounds WHERE run_id = r.run_id)) AS pace,
    @each_word(ttft tpot e2e) @stand_in($name) AS stand_in_$name_ms,
    nullif(run_id IN benchdb_past_runs, 0) AS past,
    iif(run_id IN (SELECT run_id FROM benchdb_doubts), (
        SELECT group_concat(code, ' ') FROM benchdb_doubts WHERE point_id = r.point_id AND run_id = r.run_id), NULL) AS doubts
FROM current_runs AS r
JOIN sources AS s USING (source_id)
