CREATE VIEW quantiles AS
-- One level of one latency over the pooled ok requests of a point. A point without that latency
-- has no rows.

-- Each pool is sorted once into a string of 18-digit request keys, and a level looks up its two
-- neighbours there, which is several times faster than numbering the rows in a window.
WITH RECURSIVE
levels (i, q) AS (SELECT 0, 0.0 UNION ALL SELECT i + 1, (i + 1) / 100.0 FROM levels WHERE i < 100),
kinds (metric) AS (VALUES ('ttft'), ('tpot'), ('itl_mean'), ('e2e')),
latencies AS NOT MATERIALIZED (
    SELECT
        run_id, seq, ttft_ms, tpot_ms, e2e_ms,
        iif(output_tokens <= 1, NULL, itl_mean_ms) AS itl_mean_ms
    FROM requests
),
-- json_each() of one value gives it a name, so that the long string is touched once a level.
neighbours AS NOT MATERIALIZED (
    SELECT
        p.*, v.q, n.value AS samples, v.q * (n.value - 1) AS place,
        CASE p.metric WHEN 'ttft' THEN a.ttft_ms WHEN 'tpot' THEN a.tpot_ms
            WHEN 'e2e' THEN a.e2e_ms ELSE a.itl_mean_ms END AS lower_ms,
        CASE p.metric WHEN 'ttft' THEN b.ttft_ms WHEN 'tpot' THEN b.tpot_ms
            WHEN 'e2e' THEN b.e2e_ms ELSE b.itl_mean_ms END AS upper_ms
    -- The pools. As a CTE they would not get the caller's filter in SQLite 3.37.
    FROM (
        SELECT
            l.*, k.metric,
            (SELECT CAST(printf('%18d', count(*)) || group_concat(request, '') AS BLOB) FROM (
                SELECT
                    100000000000000000 + run_id * 100000000 + seq AS request,
                    CASE k.metric WHEN 'ttft' THEN ttft_ms WHEN 'tpot' THEN tpot_ms
                        WHEN 'e2e' THEN e2e_ms ELSE itl_mean_ms END AS ms
                FROM latencies
                WHERE run_id IN (SELECT run_id FROM current_runs WHERE point_id = l.point_id)
                    AND ms NOT NULL
                ORDER BY ms)) AS sorted
        FROM run_labels AS l
        CROSS JOIN kinds AS k
        GROUP BY l.profile, l.series_id, l.point_id, k.metric
    ) AS p
    CROSS JOIN json_each(CAST(substr(p.sorted, 1, 18) AS INTEGER)) AS n
    CROSS JOIN levels AS v
    CROSS JOIN json_each(json_quote(CAST(
        substr(p.sorted, 19 + 18 * CAST(v.q * (n.value - 1) AS INTEGER), 36) AS TEXT))) AS pair
    CROSS JOIN requests AS a
        ON a.run_id = substr(pair.value, 1, 10) - 1000000000 AND a.seq = substr(pair.value, 11, 8) + 0
    CROSS JOIN requests AS b
        ON b.run_id = substr(pair.value, -18, 10) - 1000000000 AND b.seq = substr(pair.value, -8) + 0
)
SELECT
    series_id, point_id, @columns(brief -seed),
    metric, -- ttft, tpot, itl_mean or e2e
    q, -- 0, 0.01, ... 1
    lower_ms + (upper_ms - lower_ms) * (place - CAST(place AS INTEGER))
        AS value_ms, -- ms, by linear interpolation
    lower_ms, -- ms; the sample at floor(q * (samples - 1))
    samples -- requests in the pool
FROM neighbours;
