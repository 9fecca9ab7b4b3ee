-- The runs `e` of the curve of `f` that, at a lighter load, took five times as long to the first token.
FROM @dialect(benchdb_slow_prefills; slow_prefills) AS e
WHERE e.profile = f.profile AND e.series_id = f.series_id AND e.x < f.x AND e.median_ttft_ms > 5 * f.median_ttft_ms
