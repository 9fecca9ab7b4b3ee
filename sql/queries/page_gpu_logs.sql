-- The GPU logs that have a sample to show. Where there are too many to draw, the page takes those
-- slowed by heat first, and then each curve in turn, from its highest load down.
SELECT
    g.log_id, l.run_id, l.point_id, @shown_path(s) AS path, g.started_at NOT NULL AS timed,
    coalesce((SELECT thermal_share FROM gpu_health WHERE run_id = g.run_id), 0) AS thermal_share,
    row_number() OVER (PARTITION BY l.series_id ORDER BY l.x DESC NULLS FIRST, s.path) AS turn
FROM gpu_logs AS g
JOIN sources AS s USING (source_id)
LEFT JOIN run_labels AS l ON l.run_id = g.run_id
WHERE g.run_id IS l.run_id
    AND EXISTS (SELECT 1 FROM gpu_samples WHERE run_id IS g.run_id AND log_id = g.log_id AND counted)
