@define(is_recent; run_id NOT IN benchdb_past_runs)
@define(recent_repeats; repeats WHERE point_id = p.point_id AND worked AND @is_recent)
@define(as_now; iif(has_past, @median($1; @recent_repeats), $1) AS $1)
CREATE VIEW frontier AS
-- One point, in the trade of throughput against interactivity. Like ranking, it goes by the point's
-- last five days, so its figures differ from those in points only if it was measured on more.
SELECT
    series_id, point_id, @columns(brief+topology -seed),
    n, median_intvty, output_throughput,
    output_tput_per_cluster_gpu, -- NULL if gpus is unknown
    iif(median_intvty + output_throughput IS NULL, NULL,
        believed AND output_throughput > coalesce(max(output_throughput) FILTER (WHERE believed) OVER faster, -1)
        AND output_throughput >= max(output_throughput) FILTER (WHERE believed) OVER as_fast)
        AS on_frontier, -- 0 if a point of its curve is as good in both and better in one, or ranking sets it aside; NULL if it lacks either
    warnings, setup, workload
FROM (
    SELECT
        series_id, point_id, @columns(brief+topology -seed), setup, workload, NOT @is_set_aside(point_id) AS believed,
        iif(has_past, (SELECT count(*) FROM @recent_repeats), n) AS n,
        @each_word(median_intvty output_throughput output_tput_per_cluster_gpu) @as_now($name),
        iif(has_past, @warnings_of(p.point_id; @is_recent), warnings) AS warnings
    FROM (
        SELECT *, point_id IN (SELECT point_id FROM benchdb_past_runs CROSS JOIN runs USING (run_id)) AS has_past
        FROM points) AS p)
WINDOW
    by_speed AS (PARTITION BY profile, series_id ORDER BY median_intvty DESC),
    faster AS (by_speed GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
    as_fast AS (by_speed GROUPS CURRENT ROW);
