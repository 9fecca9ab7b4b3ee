-- A point's repeats were measured days apart, and their throughputs don't show that nothing changed.
iif(@repeats_differ(in_time; @in_time) AND f.run_id = f.first_run_id, (
    SELECT iif(days > 1 AND agree IS NOT TRUE, printf('its repeats were measured %.1f days apart', days), NULL)
    FROM (
        SELECT max(julianday(measured_at)) - min(julianday(measured_at)) AS days,
            max(throughput) <= 1.05 * min(throughput) AS agree
        FROM benchdb_working_runs WHERE point_id = f.point_id)), NULL)
