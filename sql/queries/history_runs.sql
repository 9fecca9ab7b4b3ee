-- Each run's figures, with its time as a number.
SELECT
    *, julianday(measured_at) AS day,
    100 * iif(worked, 1 - coalesce(1.0 * failed / (completed + failed),
        (SELECT @failed_share FROM runs WHERE run_id = r.run_id AND failed IS NULL), 0), 0) AS success_pct
FROM benchdb_wide_repeats AS r
