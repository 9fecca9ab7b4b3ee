-- The pools: for each point with request data and each of its latencies, $1 as `sorted`, which is a
-- subquery on @pooled_latencies. As a CTE they would not get the caller's filter in SQLite 3.37.
(
        SELECT l.*, k.metric, $1 AS sorted
        FROM run_labels AS l
        CROSS JOIN kinds AS k
        WHERE l.run_id IN (SELECT run_id FROM request_totals)
        GROUP BY l.profile, l.series_id, l.point_id, k.metric
    )
