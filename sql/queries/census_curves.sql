-- The curves of the runs in temp.census.
SELECT n.model, workload, setup, points, runs
FROM (
    SELECT series_id, count(DISTINCT point_id) AS points, count(*) AS runs
    FROM runs WHERE NOT superseded
    GROUP BY profile, series_id HAVING max(run_id IN temp.census))
JOIN benchdb_names AS n USING (series_id)
ORDER BY n.model, workload COLLATE naturally, setup COLLATE naturally
