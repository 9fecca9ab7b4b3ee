-- Each kind of warning, with how many runs have it, and the one of them that is shown.
SELECT
    code, runs, detail, x_name, x, kind,
    coalesce(n.setup, config) AS setup, n.model, n.workload
FROM (
    SELECT code, count(*) AS runs, min(run_key), run_id, detail
    FROM (SELECT * FROM benchdb_findings UNION ALL SELECT * FROM benchdb_live_findings)
    CROSS JOIN runs USING (run_id)
    WHERE severity = 'warning'
    GROUP BY code)
CROSS JOIN runs AS r USING (run_id)
LEFT JOIN benchdb_names AS n ON n.series_id = r.series_id
