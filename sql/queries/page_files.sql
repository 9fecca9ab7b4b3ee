-- The files of a run beside the one that it was read from: those that hold it too, and its GPU logs.
SELECT run_id, point_id, @shown_path(s) AS path
FROM (
    SELECT run_id, source_id FROM benchdb_records WHERE held
    UNION
    SELECT run_id, source_id FROM gpu_logs
) AS h
JOIN current_runs AS r USING (run_id)
JOIN sources AS s ON s.source_id = h.source_id
WHERE h.source_id != r.source_id
