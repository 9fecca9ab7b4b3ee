-- The grouping has each figure worked out once, and not for each of its median, least and most.
(SELECT * FROM repeats AS p WHERE NOT EXISTS (SELECT 1 FROM benchdb_points WHERE point_id = p.point_id)
    GROUP BY run_id) AS p
