CREATE TABLE benchdb_findings (
    -- The findings of the points in benchdb_checked.
    point_id INTEGER, run_id INTEGER, code, severity, detail,
    PRIMARY KEY (point_id, run_id, code)
) WITHOUT ROWID;
CREATE VIEW benchdb_live_findings AS
-- The findings of the other points. A rule is a file of sql/checks: an expression on a row `f` of
-- figures, which gives the finding in words, or NULL.
WITH
working AS NOT MATERIALIZED (
    SELECT
        run_id, point_id, measured_at, seed, record, run_key, median_ttft_ms,
        coalesce(output_throughput, total_throughput) AS throughput
    FROM runs WHERE worked AND NOT superseded
),
figures AS NOT MATERIALIZED (
    SELECT
        r.*, run_id IN (SELECT run_id FROM gpu_logs) AS has_gpu_log,
        r.kv_pool_tokens * coalesce(r.dp, 1) AS pool,
        t.sent, t.ok, t.empty, t.complete, t.median_ttft_ms AS data_ttft_ms,
        t.output_tokens / r.duration_s AS data_throughput,
        coalesce(1.0 * r.total_input_tokens / r.completed,
                (r.total_throughput - r.output_throughput) / r.request_throughput) AS mean_input,
            coalesce(1.0 * r.total_output_tokens / r.completed,
                r.output_throughput / r.request_throughput) AS mean_output,
            -- The share of isl and osl that the lengths are meant to average.
            iif(r.tool = 'sglang', (1 + coalesce(iif(r.dataset LIKE 'random%' OR r.dataset = 'image',
                json_extract(r.extra, '$.random_range_ratio'), NULL), 1)) / 2.0, 1) AS drawn_share,
            r.tool IS 'custom' AND coalesce(json_extract(r.extra, '$.columns.osl'), '') LIKE '%max%' AS osl_is_cap,
            -- The share of the input that is meant to be cached; all of it if only the intent is known.
            coalesce(json_extract(r.extra, '$.shared_input_share'),
                r.dataset LIKE '%prefix%' OR r.dataset LIKE '%trace%' OR r.dataset LIKE '%turn%'
                OR r.variant LIKE '%prefix%' OR r.variant LIKE '%turns=%', 0) AS shared_share,
            r.request_rate NOT NULL AND r.worked AND coalesce(r.variant, '') NOT LIKE '%ramp%'
                AND (SELECT @fell_behind FROM runs WHERE run_id = r.run_id) AS behind,
            coalesce(@in_flight > 0.75 * r.concurrency, r.concurrency NOT NULL) AS at_cap,
            -- Without request data, the summary's means still give the number of chunks.
        coalesce(1.0 * t.output_tokens / t.chunks, 1.0 * r.total_output_tokens / r.completed
            / (1 + (r.mean_e2e_ms - r.mean_ttft_ms) / r.mean_itl_ms)) AS tokens_per_chunk,
        @in_flight AS in_flight,
            (SELECT run_id FROM working WHERE point_id = r.point_id
         ORDER BY measured_at, seed, record, run_key LIMIT 1) AS first_run_id
    FROM runs AS r
    LEFT JOIN request_totals AS t USING (run_id)
    WHERE NOT superseded
)
SELECT
    f.point_id, f.run_id, c.key AS code,
    iif(c.key IN (
        @each_file(checks/note) '$name',
    ), 'note', 'warning') AS severity,
    c.value AS detail
FROM figures AS f
-- One object for a run has each rule prepared and run once, which a row for each rule would not.
CROSS JOIN json_each(json_object(
    @each_file(checks/warning) '$name', $text,
    @each_file(checks/note) '$name', $text,
)) AS c
WHERE NOT EXISTS (SELECT 1 FROM benchdb_checked WHERE point_id = f.point_id) AND c.type = 'text';
CREATE TABLE benchdb_checked (
    -- One point whose runs haven't changed since its findings were stored.
    point_id INTEGER PRIMARY KEY
);
CREATE VIEW benchdb_live_checked AS
-- The other points.
SELECT DISTINCT point_id
FROM runs AS r
WHERE NOT EXISTS (SELECT 1 FROM benchdb_checked WHERE point_id = r.point_id);
