-- The rows `p` of repeats whose point is not stored.
repeats AS p WHERE NOT EXISTS (SELECT 1 FROM benchdb_points WHERE point_id = p.point_id)
