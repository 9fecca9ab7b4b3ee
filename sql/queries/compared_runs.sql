-- The runs that `compare` chooses its sides from.
SELECT
    *, @common_model(r) AS common_model,
    @short_names(r)
    iif(failed IS NULL, (SELECT @failed_share FROM runs WHERE run_id = r.run_id), NULL) AS failed_share,
    (SELECT depth FROM benchdb_names WHERE series_id = r.series_id) AS depth,
    iif(tool = 'llama-bench', (
        SELECT 1.0 * json_extract(extra, '$.stddev_ts') / total_throughput FROM runs WHERE run_id = r.run_id), NULL) AS own_spread,
    run_id IN (SELECT run_id FROM request_totals WHERE complete) AS has_requests
FROM benchdb_wide_repeats AS r
