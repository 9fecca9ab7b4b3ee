-- Stores the points that a second connection has worked out, and gives them their warnings.
INSERT OR FAIL INTO main.benchdb_points SELECT * FROM benchdb_reader.points_ahead;
UPDATE main.benchdb_points AS p SET warnings = @point_warnings
WHERE point_id IN (SELECT point_id FROM benchdb_findings WHERE severity = 'warning');
