-- benchdb's client was too busy to take its times promptly. In a short run, a p99 is one hiccup.
iif(f.tool = 'benchdb'
        AND json_extract(f.extra, '$.client_lag_p99_ms') > max(5, 0.02 * coalesce(f.p99_ttft_ms, f.p99_e2e_ms, 0))
        AND (f.completed >= 100 OR json_extract(f.extra, '$.client_lag_median_ms') > 5),
    printf('the client took its times up to %.0f ms late', json_extract(f.extra, '$.client_lag_p99_ms')), NULL)
