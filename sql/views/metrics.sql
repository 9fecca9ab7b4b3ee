CREATE VIEW metrics AS
-- One number of a run that has no column of its own, from runs.extra.
SELECT
    l.*,
    e.key AS name, -- as the tool spells it; the parts of a nested one are joined by dots
    e.value -- in the tool's own unit
FROM run_labels AS l
JOIN runs AS r USING (run_id)
CROSS JOIN json_each(r.extra) AS e
WHERE e.type IN ('integer', 'real');
