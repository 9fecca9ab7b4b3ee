CREATE TABLE benchdb_findings (
    -- The findings of the points in benchdb_checked.
    point_id INTEGER, run_id INTEGER, code, severity, detail,
    PRIMARY KEY (point_id, run_id, code)
) WITHOUT ROWID;
CREATE VIEW benchdb_live_findings AS
-- The findings of the other points.
WITH
codes (code, severity) AS (VALUES
    ('failed_requests', 'warning'), ('empty_replies', 'warning'), ('few_requests', 'note'),
    ('partial_requests', 'warning'), ('summary_mismatch', 'warning'), ('chunked_stream', 'note'),
    ('short_lengths', 'warning'), ('under_load', 'warning'), ('thermal_throttle', 'warning'),
    ('power_cap', 'warning'), ('noisy_repeats', 'warning'), ('stale_repeats', 'warning'),
    ('warm_cache', 'warning'), ('kv_pressure', 'warning')
),
working AS NOT MATERIALIZED (
    SELECT
        run_id, point_id, measured_at, seed, record, run_key, median_ttft_ms,
        coalesce(output_throughput, total_throughput) AS throughput
    FROM runs WHERE worked AND NOT superseded
),
figures AS NOT MATERIALIZED (
    SELECT
        r.run_id, r.point_id, r.kind, r.error, r.completed, r.failed, r.duration_s,
        r.output_throughput, r.median_ttft_ms, r.total_cached_tokens, r.total_input_tokens,
        r.kv_pool_tokens * coalesce(r.dp, 1) AS pool,
        t.sent, t.ok, t.empty, t.complete, t.median_ttft_ms AS data_ttft_ms,
        t.output_tokens / r.duration_s AS data_throughput,
        1.0 * r.total_input_tokens / r.completed AS mean_input,
        1.0 * r.total_output_tokens / r.completed AS mean_output,
        -- Without request data, the summary's means still give the number of chunks.
        coalesce(1.0 * t.output_tokens / t.chunks, 1.0 * r.total_output_tokens / r.completed
            / (1 + (r.mean_e2e_ms - r.mean_ttft_ms) / r.mean_itl_ms)) AS tokens_per_chunk,
        -- Little's law.
        r.request_throughput / 1000 * nullif(coalesce(r.mean_e2e_ms, r.mean_ttft_ms
            + r.mean_tpot_ms * (1.0 * r.total_output_tokens / r.completed - 1)), 0) AS in_flight,
        (SELECT run_id FROM working WHERE point_id = r.point_id
         ORDER BY measured_at, seed, record, run_key LIMIT 1) AS first_run_id
    FROM runs AS r
    LEFT JOIN request_totals AS t USING (run_id)
)
SELECT
    f.point_id, f.run_id, c.code, c.severity,
    CASE c.code
    WHEN 'failed_requests' THEN CASE
        WHEN f.failed > 0 AND f.completed NOT NULL
            THEN printf('%d of %d requests failed', f.failed, f.failed + f.completed)
                || coalesce('; most often: ' || (
                    SELECT error FROM requests WHERE run_id = f.run_id AND error NOT NULL
                    GROUP BY error ORDER BY count(*) DESC, error LIMIT 1), '')
        WHEN f.failed > 0 THEN printf('%d requests failed', f.failed)
        WHEN NOT l.worked THEN 'the run failed: ' || coalesce(f.error, 'no request completed') END
    WHEN 'empty_replies' THEN iif(f.empty > 0,
        printf('%d of %d replies were empty', f.empty, f.ok + f.empty) || iif(f.data_ttft_ms IS NULL,
            '', printf('; median TTFT is %.0f ms without them', f.data_ttft_ms)), NULL)
    WHEN 'few_requests' THEN iif(f.kind = 'serving' AND f.completed BETWEEN 1 AND 299,
        printf('only %d completed; it takes 300 requests to bound p99', f.completed), NULL)
    WHEN 'partial_requests' THEN iif(NOT f.complete,
        printf('the request data has %d requests, but the summary counts %d',
            f.sent, f.completed + coalesce(f.failed, 0)), NULL)
    WHEN 'summary_mismatch' THEN CASE
        WHEN f.complete IS NOT 1 OR f.kind != 'serving' THEN NULL
        -- Tools count an empty reply as a TTFT of 0, which empty_replies has said already.
        WHEN f.empty = 0 AND abs(f.median_ttft_ms - f.data_ttft_ms) > 0.01 * f.data_ttft_ms
            THEN printf('the summary says median TTFT is %.1f ms, but its requests give %.1f ms',
                f.median_ttft_ms, f.data_ttft_ms)
        WHEN abs(f.output_throughput - f.data_throughput) > 0.01 * f.data_throughput
            THEN printf('the summary says %.1f output tokens/s, but its requests give %.1f',
                f.output_throughput, f.data_throughput) END
    WHEN 'chunked_stream' THEN iif(f.tokens_per_chunk > 1.05,
        printf('%.2f tokens came in each chunk, so ITL is not the time per token; use TPOT',
            f.tokens_per_chunk), NULL)
    WHEN 'short_lengths' THEN nullif(ltrim(
        iif(f.mean_input < 0.75 * l.isl,
            printf('; inputs averaged %.0f tokens of the %d asked for', f.mean_input, l.isl), '') ||
        iif(f.mean_output < 0.75 * l.osl,
            printf('; outputs averaged %.0f tokens of the %d asked for', f.mean_output, l.osl), ''),
        '; '), '')
    -- On a rate curve the cap is a safety limit that the run isn't meant to reach.
    WHEN 'under_load' THEN iif(f.in_flight < l.concurrency / 2.0
            AND (l.request_rate IS NULL OR l.x_name = 'concurrency'),
        printf('on average %.1f requests were in flight, of the %d asked for', f.in_flight, l.concurrency),
        NULL)
    WHEN 'thermal_throttle' THEN (
        SELECT printf('the GPU was slowed by heat in %.0f%% of %d samples', 100 * thermal_share, samples)
            || iif(max_temp_c IS NULL, '', printf(', and reached %.0f C', max_temp_c))
        FROM gpu_health WHERE run_id = f.run_id AND thermal_share > 0.05)
    WHEN 'power_cap' THEN (
        SELECT printf('the GPU was at its power cap in %.0f%% of %d samples', 100 * power_cap_share, samples)
        FROM gpu_health WHERE run_id = f.run_id AND power_cap_share > 0.05)
    WHEN 'noisy_repeats' THEN iif(f.run_id = f.first_run_id
            AND (SELECT max(throughput) > 1.2 * min(throughput) FROM working WHERE point_id = f.point_id), (
        SELECT iif(high - low > 0.2 * middle,
            printf('throughput ranges from %.1f to %.1f tokens/s over %d repeats, %.0f%% of its median',
                low, high, n, 100 * (high - low) / middle), NULL)
        FROM (
            SELECT min(throughput) AS low, max(throughput) AS high, count(throughput) AS n,
                @median(throughput; working WHERE point_id = f.point_id) AS middle
            FROM working WHERE point_id = f.point_id)), NULL)
    WHEN 'stale_repeats' THEN iif(f.run_id = f.first_run_id, (
        SELECT iif(days > 1, printf('its repeats were measured %.1f days apart', days), NULL)
        FROM (
            SELECT max(julianday(measured_at)) - min(julianday(measured_at)) AS days
            FROM working WHERE point_id = f.point_id)), NULL)
    WHEN 'warm_cache' THEN CASE
        WHEN f.total_cached_tokens > 0.5 * f.total_input_tokens
            THEN printf('%.0f%% of the input tokens came from the prefix cache',
                100.0 * f.total_cached_tokens / f.total_input_tokens)
        WHEN l.worked AND f.median_ttft_ms > 0 THEN (
            SELECT printf('median TTFT is %.0f ms, but was %.0f ms in the first repeat; were the prompts cached?',
                f.median_ttft_ms, median_ttft_ms)
            FROM runs WHERE run_id = f.first_run_id AND f.median_ttft_ms < median_ttft_ms / 3) END
    WHEN 'kv_pressure' THEN iif(
        l.concurrency * (coalesce(l.isl, f.mean_input) + coalesce(l.osl, f.mean_output)) > f.pool,
        printf('%d requests of %.0f tokens need more than the KV pool''s %d', l.concurrency,
            coalesce(l.isl, f.mean_input) + coalesce(l.osl, f.mean_output), f.pool), NULL)
    END AS detail
FROM run_labels AS l
JOIN figures AS f USING (run_id)
CROSS JOIN codes AS c
WHERE NOT EXISTS (SELECT 1 FROM benchdb_checked WHERE point_id = f.point_id) AND detail NOT NULL;
CREATE TABLE benchdb_checked (
    -- One point whose runs haven't changed since its findings were stored.
    point_id INTEGER PRIMARY KEY
);
CREATE VIEW benchdb_live_checked AS
-- The other points.
SELECT DISTINCT point_id
FROM runs AS r
WHERE NOT EXISTS (SELECT 1 FROM benchdb_checked WHERE point_id = r.point_id);
