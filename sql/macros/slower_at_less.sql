-- The runs `e` of the curve of `f` that, at a lighter load, took five times as long to the first token.
FROM runs AS e
WHERE e.profile = f.profile AND e.series_id = f.series_id AND NOT e.superseded AND e.worked
    AND @slow_prefill(e) AND e.x < f.x AND e.median_ttft_ms > 5 * f.median_ttft_ms
