-- benchdb's client was too busy to take its times promptly.
iif(f.tool = 'benchdb'
        AND json_extract(f.extra, '$.client_lag_p99_ms') > max(5, 0.02 * coalesce(f.p99_ttft_ms, f.p99_e2e_ms, 0)),
    printf('the client took its times up to %.0f ms late', json_extract(f.extra, '$.client_lag_p99_ms')), NULL)
