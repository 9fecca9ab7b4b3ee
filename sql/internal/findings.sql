CREATE TABLE benchdb_findings (
    -- The findings of the points in benchdb_checked.
    point_id INTEGER, run_id INTEGER, code, severity, detail,
    PRIMARY KEY (point_id, run_id, code)
) WITHOUT ROWID;
CREATE INDEX benchdb_runs_with_slow_prefill ON runs (profile, series_id, x) WHERE @slow_prefill(runs);
CREATE VIEW benchdb_slow_prefills AS
-- The runs that show, at a light load, that their prompts take long to read.
SELECT profile, series_id, x, median_ttft_ms FROM runs WHERE @slow_prefill(runs) AND worked AND NOT superseded;
CREATE VIEW benchdb_working_runs AS
-- The repeats that worked, for the rules that look at a whole point.
SELECT
    run_id, profile, series_id, point_id, measured_at, seed, record, run_key, median_ttft_ms,
    coalesce(output_throughput, total_throughput) AS throughput
FROM runs WHERE worked AND NOT superseded;
CREATE VIEW benchdb_facts AS
-- One run, with what several rules need to know of it.
WITH means AS NOT MATERIALIZED (
    SELECT
        *,
        coalesce(1.0 * total_input_tokens / completed,
            (total_throughput - output_throughput) / request_throughput) AS mean_input,
        coalesce(1.0 * total_output_tokens / completed, output_throughput / request_throughput) AS mean_output,
        -- The mean number of requests in flight, by Little's law.
        request_throughput / 1000 * nullif(coalesce(mean_e2e_ms,
            mean_ttft_ms + mean_tpot_ms * (output_throughput / request_throughput - 1)), 0) AS in_flight
    FROM runs WHERE NOT superseded
)
SELECT
    r.*,
    t.sent, t.ok, t.empty, t.complete, t.median_ttft_ms AS data_ttft_ms,
    t.output_tokens / r.duration_s AS data_throughput,
    -- The share of isl and osl that the lengths are meant to average.
    iif(r.tool = 'sglang' AND (r.dataset LIKE 'random%' OR r.dataset = 'image'),
        (1 + coalesce(json_extract(r.extra, '$.random_range_ratio'), 1)) / 2.0, 1) AS drawn_share,
    r.tool IS 'custom' AND coalesce(json_extract(r.extra, '$.columns.osl'), '') LIKE '%max%' AS osl_is_cap,
    -- The share of the input that is meant to be cached; all of it if only the intent is known.
    coalesce(json_extract(r.extra, '$.shared_input_share'),
        r.dataset LIKE '%prefix%' OR r.dataset LIKE '%trace%' OR r.dataset LIKE '%turn%'
        OR r.variant LIKE '%prefix%' OR r.variant LIKE '%turns=%', 0) AS shared_share,
    iif(r.request_rate NOT NULL AND r.worked AND coalesce(r.variant, '') NOT LIKE '%ramp%',
        (SELECT behind FROM benchdb_paces WHERE run_id = r.run_id), 0) AS behind,
    coalesce(r.in_flight > 0.75 * r.concurrency, r.concurrency NOT NULL) AS at_cap,
    -- Without request data, the summary's means still give the number of chunks.
    coalesce(1.0 * t.output_tokens / t.chunks, iif(r.mean_e2e_ms IS NULL, NULL,
        1.0 * r.total_output_tokens / r.completed / (1 + (r.mean_e2e_ms - r.mean_ttft_ms) / r.mean_itl_ms)))
        AS tokens_per_chunk,
    (SELECT run_id FROM benchdb_working_runs WHERE point_id = r.point_id
     ORDER BY measured_at, seed, record, run_key LIMIT 1) AS first_run_id
FROM means AS r
LEFT JOIN request_totals AS t USING (run_id);
@define(in_throughput; max(throughput) > 1.2 * min(throughput))
@define(in_ttft; max(median_ttft_ms) > 3 * min(median_ttft_ms))
@define(in_time; min(measured_at) < max(measured_at))
-- Whether the repeats of the point of `f` lie apart $1, which $2 tests. One pass over all points is
-- much faster than a look-up for each run, but no filter would reach it.
@define(repeats_differ;
    @dialect(
        (SELECT $2 FROM benchdb_working_runs WHERE point_id = f.point_id);
        f.point_id IN (SELECT point_id FROM spreads WHERE $1)))
CREATE VIEW benchdb_live_findings AS
-- The findings of the other points. A rule is an expression on a row `f` of benchdb_facts, which
-- gives the finding in words, or NULL.
@dialect(SELECT;
    WITH spreads AS MATERIALIZED (
        SELECT point_id, @in_throughput AS in_throughput, @in_ttft AS in_ttft, @in_time AS in_time
        FROM benchdb_working_runs WHERE point_id NOT IN benchdb_checked GROUP BY profile, series_id, point_id),
    slow_prefills AS MATERIALIZED (SELECT profile, series_id, x, median_ttft_ms FROM benchdb_slow_prefills)
    SELECT)
    f.point_id, f.run_id, c.key AS code,
    iif(c.key IN (
        @each_file(checks/note) '$name'
    ), 'note', 'warning') AS severity,
    c.value AS detail
FROM benchdb_facts AS f
-- One object for a run has each rule prepared and run once, which a row for each rule would not.
CROSS JOIN json_each(@dialect(json_object; json_of_texts)(
    @each_file(checks/warning) $comment'$name', $text,
    @each_file(checks/note) $comment'$name', $text
)) AS c
WHERE @dialect(f.point_id NOT IN benchdb_checked; f.point_id IN benchdb_live_checked) AND c.type = 'text';
CREATE TABLE benchdb_checked (
    -- One point whose runs haven't changed since its findings were stored.
    point_id INTEGER PRIMARY KEY
);
CREATE VIEW benchdb_live_checked AS
-- The other points.
SELECT point_id FROM runs WHERE point_id NOT IN benchdb_checked GROUP BY profile, series_id, point_id;
