-- The files behind each point's figures. A point where no repeat worked names those that failed.
SELECT DISTINCT point_id, path
FROM current_runs AS r
JOIN sources USING (source_id)
WHERE worked OR NOT EXISTS (SELECT 1 FROM current_runs WHERE point_id = r.point_id AND worked)
