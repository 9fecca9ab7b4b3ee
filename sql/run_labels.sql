CREATE VIEW run_labels AS
-- The columns that say which run a row is about. Each per-run view begins with them.
SELECT
    run_id, series_id, point_id, profile, sweep, config, variant, x_name, x, seed, tool, model,
    framework, precision, hardware, gpus, dataset, concurrency, request_rate, batch_size, isl, osl,
    worked
FROM runs
WHERE NOT superseded;
