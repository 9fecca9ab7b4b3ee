CREATE VIEW checks AS
-- One finding about one run: a reason to distrust its numbers. docs/answers.md explains each code.
-- A finding about a whole point stands at the point's first repeat.
SELECT
    l.*,
    code, -- the kind of finding
    severity, -- warning or note
    detail -- the finding in plain words, with its numbers
FROM run_labels AS l
JOIN benchdb_findings USING (point_id, run_id)
UNION ALL
SELECT l.*, code, severity, detail
FROM run_labels AS l
JOIN benchdb_live_findings USING (run_id);
