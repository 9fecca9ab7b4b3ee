-- One of the server's metrics during a run, as pairs of seconds and the peak in one of at most 40
-- slices. `readings` is NULL beyond the latest ?1 runs. A summary gives one reading, at 0 s.
WITH
traces AS (
    SELECT
        run_id, point_id, name, min(seq) AS first_seq, max(seq) - min(seq) + 1 AS span,
        @unix(min(sampled_at)) AS start, dense_rank() OVER (ORDER BY run_id DESC) AS turn
    FROM benchdb_server_samples
    JOIN current_runs USING (run_id)
    WHERE name IN ('running', 'waiting', 'kv_usage', 'preemptions')
    GROUP BY run_id, name
)
SELECT
    run_id, point_id, name,
    iif(turn > ?1, NULL, (
        SELECT group_concat(printf('%.3f %.6g', coalesce(at - start, 0), peak), ' ')
        FROM (
            SELECT @unix(min(sampled_at)) AS at, max(value) AS peak
            FROM (
                SELECT sampled_at, value, (seq - first_seq) * 40 / span AS slice
                FROM benchdb_server_samples WHERE run_id = t.run_id AND name = t.name)
            GROUP BY slice))) AS readings
FROM traces AS t
