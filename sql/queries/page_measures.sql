-- The owner's own figures of each point: the median over its repeats that worked.
SELECT point_id, name, median(value) AS value
FROM benchdb_measures
JOIN current_runs USING (run_id)
WHERE worked
GROUP BY point_id, name
