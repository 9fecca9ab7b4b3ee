-- A point's repeats were measured days apart.
iif(f.run_id = f.first_run_id, (
    SELECT iif(days > 1, printf('its repeats were measured %.1f days apart', days), NULL)
    FROM (
        SELECT max(julianday(measured_at)) - min(julianday(measured_at)) AS days
        FROM working WHERE point_id = f.point_id)), NULL)
