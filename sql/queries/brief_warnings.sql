-- Each kind of warning, with how many runs have it, and the one of them that is shown.
SELECT
    code, runs, x_name, x, kind,
    (SELECT detail FROM (SELECT * FROM benchdb_findings UNION ALL SELECT * FROM benchdb_live_findings) AS f
     WHERE f.point_id = r.point_id AND f.run_id = r.run_id AND f.code = w.code) AS detail,
    coalesce(n.setup, config) AS setup, n.model, n.workload
FROM (
    SELECT code, count(*) AS runs, min(run_key), run_id
    FROM (SELECT * FROM benchdb_findings UNION ALL SELECT * FROM benchdb_live_findings)
    CROSS JOIN runs USING (run_id)
    WHERE severity = 'warning'
    GROUP BY code) AS w
CROSS JOIN runs AS r USING (run_id)
LEFT JOIN benchdb_names AS n ON n.series_id = r.series_id
