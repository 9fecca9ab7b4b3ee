CREATE VIEW frontier AS
-- One point, in the trade of throughput against interactivity.
SELECT
    series_id, point_id, @columns(brief+topology -seed),
    n, median_intvty, output_throughput,
    output_tput_per_cluster_gpu, -- NULL if gpus is unknown
    iif(median_intvty + output_throughput IS NULL, NULL,
        believed AND output_throughput > coalesce(max(output_throughput) FILTER (WHERE believed) OVER faster, -1)
        AND output_throughput >= max(output_throughput) FILTER (WHERE believed) OVER as_fast)
        AS on_frontier, -- 0 if a point of its curve is as good in both and better in one, or ranking sets it aside; NULL if it lacks either
    warnings, setup, workload
FROM (SELECT *, NOT @is_set_aside(point_id) AS believed FROM points)
WINDOW
    by_speed AS (PARTITION BY profile, series_id ORDER BY median_intvty DESC),
    faster AS (by_speed GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
    as_fast AS (by_speed GROUPS CURRENT ROW);
