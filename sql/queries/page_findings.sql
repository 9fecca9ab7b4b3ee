-- Each finding with its run's file, and the first of that run's GPU logs.
SELECT
    c.run_id, c.series_id, c.point_id, c.x_name, c.x, c.severity, c.code, c.detail, @shown_path(s) AS path,
    (SELECT min(@shown_path(g)) FROM gpu_logs JOIN sources AS g USING (source_id) WHERE run_id = c.run_id) AS log_path
FROM checks AS c
JOIN runs AS r USING (run_id)
JOIN sources AS s USING (source_id)
