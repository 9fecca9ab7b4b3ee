-- The counts of store/query/census.h.
SELECT * FROM (
    SELECT total(runs), count(*), total(single)
    FROM (
        SELECT count(*) AS runs, min(point_id) = max(point_id) AS single
        FROM runs WHERE @is_current
        GROUP BY profile, series_id HAVING max(run_id IN temp.census))
), (
    SELECT count(*), count(DISTINCT run_id) FROM benchdb_findings
    WHERE severity = 'warning' AND +run_id IN temp.census
);
