CREATE VIEW run_labels AS
-- The columns that say which run a row is about. Each per-run view begins with them.
SELECT
    run_id, series_id, point_id, @columns(brief), worked
FROM runs
WHERE NOT superseded;
