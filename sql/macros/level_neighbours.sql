-- For each pool and level: its samples, and the two that the level lies between. A pool is sorted
-- once into a string of 18-digit request keys, and a level looks up its neighbours there, which is
-- several times faster than numbering the rows in a window. json_each() of one value gives it a
-- name, so that the long string is touched once a level.
SELECT
        p.*, v.q, n.value AS samples,
        @latency_of(a; p.metric) AS lower_ms,
        @latency_of(b; p.metric) AS upper_ms
    FROM @pools((SELECT CAST(printf('%18d', count(*)) || group_concat(request, '') AS BLOB) FROM (
        SELECT 100000000000000000 + run_id * 100000000 + seq AS request
        FROM @pooled_latencies WHERE ms NOT NULL ORDER BY ms))) AS p
    CROSS JOIN json_each(CAST(substr(p.sorted, 1, 18) AS INTEGER)) AS n
    CROSS JOIN levels AS v
    CROSS JOIN json_each(json_quote(CAST(
        substr(p.sorted, 19 + 18 * CAST(v.q * (n.value - 1) AS INTEGER), 36) AS TEXT))) AS pair
    CROSS JOIN requests AS a
        ON a.run_id = substr(pair.value, 1, 10) - 1000000000 AND a.seq = substr(pair.value, 11, 8) + 0
    CROSS JOIN requests AS b
        ON b.run_id = substr(pair.value, -18, 10) - 1000000000 AND b.seq = substr(pair.value, -8) + 0
