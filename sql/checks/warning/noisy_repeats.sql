-- A point's repeats disagree.
iif(@repeats_differ(in_throughput; @in_throughput) AND f.run_id = f.first_run_id, (
    SELECT iif(high - low > 0.2 * middle,
        printf('throughput ranges from %.1f to %.1f tokens/s over %d repeats, %.0f%% of its median',
            low, high, n, 100 * (high - low) / middle), NULL)
    FROM (
        SELECT min(throughput) AS low, max(throughput) AS high, count(throughput) AS n,
            @median(throughput; benchdb_working_runs WHERE point_id = f.point_id) AS middle
        FROM benchdb_working_runs WHERE point_id = f.point_id)), NULL)
