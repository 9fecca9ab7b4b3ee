-- The runs behind `export summary`, with the figures that summarize.py defines in its own way: GPU
-- health over every sample of the log, and the KV pool from the server's log or the user alone.
SELECT
    r.profile, r.sweep, r.config, r.x, r.series_id, r.point_id, r.worked, r.completed,
    r.output_throughput, r.request_throughput, r.accept_length,
    r.median_ttft_ms, r.p99_ttft_ms, r.median_tpot_ms, r.p99_tpot_ms, r.median_itl_ms, r.p99_itl_ms,
    g.chunk_goodput_rps AS goodput_rps,
    (SELECT value FROM evidence WHERE run_id = r.run_id AND key = 'kv_pool_tokens' AND rank <= 40
     ORDER BY rank LIMIT 1) AS kv_pool_tokens,
    (SELECT median(sm_mhz) FROM gpu_samples WHERE run_id = r.run_id) AS median_sm_mhz,
    (SELECT max(temperature_c) FROM gpu_samples WHERE run_id = r.run_id) AS max_temp_c,
    (SELECT avg((throttle_reasons & @heat_bits != 0) IS TRUE) FROM gpu_samples WHERE run_id = r.run_id)
        AS thermal_share,
    (SELECT document FROM environments WHERE profile = r.profile) AS environment,
    (SELECT path FROM sources WHERE source_id = r.source_id) AS path, r.record
FROM current_runs AS r
JOIN goodput AS g USING (run_id)
WHERE r.kind IN @kinds(served)
