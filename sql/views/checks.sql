@define(is_said_here;
    code != 'few_requests' OR NOT EXISTS (
        SELECT 1 FROM runs AS r CROSS JOIN runs AS e ON e.profile = r.profile AND e.series_id = r.series_id
        WHERE r.run_id = l.run_id AND NOT e.superseded AND @few_requests(e)
            AND (coalesce(e.x, 0) < coalesce(r.x, 0) OR e.x IS r.x AND e.run_key < r.run_key)))
CREATE VIEW checks AS
-- One finding about one run: a reason to distrust its numbers. docs/answers.md explains each code.
-- A finding about a whole point stands at the point's first repeat, and few_requests once for a curve.
SELECT
    l.*,
    code, -- the kind of finding
    severity, -- warning or note
    detail -- the finding in plain words, with its numbers
FROM run_labels AS l
JOIN benchdb_findings USING (point_id, run_id)
WHERE @is_said_here
UNION ALL
SELECT l.*, code, severity, detail
FROM run_labels AS l
JOIN benchdb_live_findings USING (run_id)
WHERE @is_said_here;
