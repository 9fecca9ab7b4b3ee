-- The latency that $2 names, in row $1 of requests.
@define(latency;
    CASE $2 WHEN 'ttft' THEN $1.ttft_ms WHEN 'tpot' THEN $1.tpot_ms WHEN 'e2e' THEN $1.e2e_ms
        ELSE iif($1.output_tokens <= 1, NULL, $1.itl_mean_ms) END)
-- The requests of the point `l`, each with its latency of kind `k`.
@define(pooled_latencies;
    (SELECT run_id, seq, @latency(q; k.metric) AS ms
    FROM requests AS q WHERE run_id IN (SELECT run_id FROM current_runs WHERE point_id = l.point_id)))
-- For each point with request data and each of its latencies, the subquery $1. As a CTE they would
-- not get the caller's filter in SQLite 3.37.
@define(pools;
    (
        SELECT l.*, k.metric, $1 AS sorted
        FROM run_labels AS l
        CROSS JOIN kinds AS k
        WHERE l.run_id IN (SELECT run_id FROM request_totals)
        GROUP BY l.profile, l.series_id, l.point_id, k.metric
    ))
CREATE VIEW quantiles AS
-- One level of one latency over the pooled ok requests of a point. A point without that latency
-- has no rows.
WITH RECURSIVE
levels (i, q) AS (SELECT 0, 0.0 UNION ALL SELECT i + 1, (i + 1) / 100.0 FROM levels WHERE i < 100),
kinds (metric) AS (VALUES ('ttft'), ('tpot'), ('itl_mean'), ('e2e')),
neighbours AS NOT MATERIALIZED (
    -- For each pool and level: its samples, and the two that the level lies between.
    @dialect(
        -- A pool is sorted once into a string of 18-digit request keys, and a level looks up its
        -- neighbours there, which is several times faster than numbering the rows in a window.
        -- json_each() of one value gives it a name, so that the long string is touched once a level.
        SELECT
            p.*, v.q, n.value AS samples,
            @latency(a; p.metric) AS lower_ms,
            @latency(b; p.metric) AS upper_ms
        FROM @pools((
            SELECT CAST(printf('%18d', count(*)) || group_concat(request, '') AS BLOB) FROM (
                SELECT 100000000000000000 + run_id * 100000000 + seq AS request
                FROM @pooled_latencies
                WHERE ms NOT NULL ORDER BY ms))) AS p
        CROSS JOIN json_each(CAST(substr(p.sorted, 1, 18) AS INTEGER)) AS n
        CROSS JOIN levels AS v
        CROSS JOIN json_each(json_quote(CAST(
            substr(p.sorted, 19 + 18 * CAST(v.q * (n.value - 1) AS INTEGER), 36) AS TEXT))) AS pair
        CROSS JOIN requests AS a
            ON a.run_id = substr(pair.value, 1, 10) - 1000000000 AND a.seq = substr(pair.value, 11, 8) + 0
        CROSS JOIN requests AS b
            ON b.run_id = substr(pair.value, -18, 10) - 1000000000 AND b.seq = substr(pair.value, -8) + 0;

        -- Testing the level too keeps SQLite from working the pool out a second time for the test.
        SELECT
            p.*, v.q, level_count(sorted) AS samples, level_sample(sorted, 2 * v.i) AS lower_ms,
            level_sample(sorted, 2 * v.i + 1) AS upper_ms
        FROM @pools((SELECT levels(ms) FROM @pooled_latencies)) AS p
        CROSS JOIN levels AS v
        WHERE level_count(sorted) > 0 * v.i)
)
SELECT
    series_id, point_id, @columns(brief -seed),
    metric, -- ttft, tpot, itl_mean or e2e
    q, -- 0, 0.01, ... 1
    lower_ms + (upper_ms - lower_ms) * (q * (samples - 1) - CAST(q * (samples - 1) AS INTEGER))
        AS value_ms, -- ms, by linear interpolation
    lower_ms, -- ms; the sample at floor(q * (samples - 1))
    samples -- requests in the pool
FROM neighbours;
