-- In a trigger: drops the stored points that a new SLO outdates.
DELETE FROM benchdb_points WHERE point_id IN @points_with_requests
