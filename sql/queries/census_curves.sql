-- The curves of the runs in temp.census, each with the path and the load of one of its runs.
SELECT
    series_id, @columns(series), iif(x_name = 'request_rate', concurrency, NULL) AS concurrency,
    @short_names(r)
    @common_model(r) AS common_model, points, runs, x, path
FROM (
    SELECT min(run_id) AS run_id, count(DISTINCT point_id) AS points, count(*) AS runs
    FROM runs WHERE NOT superseded
    GROUP BY profile, series_id HAVING max(run_id IN temp.census))
JOIN runs AS r USING (run_id)
JOIN sources USING (source_id)
ORDER BY common_model, workload COLLATE naturally, profile, sweep COLLATE naturally, setup COLLATE naturally
