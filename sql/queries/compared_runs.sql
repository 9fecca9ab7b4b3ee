-- The runs that `compare` chooses its sides from.
SELECT
    *, @common_model(r) AS common_model,
    @short_names(r)
    iif(failed IS NULL, (SELECT @failed_share FROM runs WHERE run_id = r.run_id), NULL) AS failed_share,
    run_id IN (SELECT run_id FROM request_totals WHERE complete) AS has_requests
FROM benchdb_wide_repeats AS r
