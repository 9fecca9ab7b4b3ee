-- Each finding with its file. Sorted by turn, the first few rows show every kind of finding.
SELECT
    c.run_id, c.series_id, c.x_name, c.x, c.severity, c.code, c.detail, s.path,
    row_number() OVER (PARTITION BY c.code ORDER BY s.path, r.record) AS turn
FROM checks AS c
JOIN runs AS r USING (run_id)
JOIN sources AS s USING (source_id)
