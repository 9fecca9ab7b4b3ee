-- Testing the level too keeps SQLite from working the pool out a second time for the test.
SELECT
        p.*, v.q, level_count(sorted) AS samples, level_sample(sorted, 2 * v.i) AS lower_ms,
        level_sample(sorted, 2 * v.i + 1) AS upper_ms
    FROM @pools((SELECT levels(ms) FROM @pooled_latencies)) AS p
    CROSS JOIN levels AS v
    WHERE level_count(sorted) > 0 * v.i
