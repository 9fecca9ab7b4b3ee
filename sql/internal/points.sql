CREATE TABLE benchdb_points (
    -- Rows of points, worked out ahead.
    series_id INTEGER,
    point_id INTEGER PRIMARY KEY,
    @each(series+load) $name $type,
    n, completed, failed,
    @each(ranged) $name, $name_min, $name_max,
    @columns(pooled -ranged),
    max_temp_c, thermal_share, kv_pool_tokens, warnings
);
CREATE INDEX benchdb_points_by_profile ON benchdb_points (profile, series_id, x, concurrency, request_rate, batch_size);
CREATE VIEW benchdb_points_with_requests AS
-- The points whose figures depend on the SLO.
SELECT point_id FROM request_totals CROSS JOIN runs USING (run_id);
-- It is a subquery, and not a second level of grouping, at which a filter on profile would stop.
@define(point_median;
    iif(count($1) < 3, avg($1),
        @median($2; current_runs AS r WHERE point_id = p.point_id AND worked)))
@define(range;
    min($1) AS $1_min,
    max($1) AS $1_max)
CREATE VIEW benchdb_live_points AS
-- The rows of points that are not stored.
@dialect(
    SELECT
        series_id, point_id, @columns(series+load),
        count(*) FILTER (WHERE worked) AS n, sum(completed) AS completed, sum(failed) AS failed,
        @each(ranged) @point_median($name; $formula) AS $name, @range($name),
        @each(pooled -ranged) @point_median($name; $formula) AS $name,
        max(max_temp_c) AS max_temp_c, max(thermal_share) AS thermal_share,
        min(kv_pool_tokens) AS kv_pool_tokens,
        @point_warnings AS warnings
    FROM repeats AS p
    WHERE point_id NOT IN (SELECT point_id FROM benchdb_points)
    GROUP BY profile, series_id, point_id;

    SELECT
        series_id, point_id, @columns(series+load), n, completed, failed,
        @each(ranged) pool_median(pool, $place) AS $name, pool_min(pool, $place) AS $name_min, pool_max(pool, $place) AS $name_max,
        @each(pooled -ranged) pool_median(pool, $place) AS $name,
        max_temp_c, thermal_share, kv_pool_tokens,
        iif(point_id IN benchdb_checked AND NOT EXISTS (
            SELECT 1 FROM benchdb_findings WHERE point_id = p.point_id AND severity = 'warning'),
            NULL, @point_warnings) AS warnings
    FROM (
        SELECT
            series_id, point_id, @columns(series+load),
            count(*) FILTER (WHERE worked) AS n, sum(completed) AS completed, sum(failed) AS failed,
            pool(
                @each(pooled) $formula
            ) FILTER (WHERE worked) AS pool,
            @given(gpu_logs; max(iif(worked, @of_gpu_log(max_temp_c), NULL))) AS max_temp_c,
            @given(gpu_logs; max(iif(worked, @of_gpu_log(thermal_share), NULL))) AS thermal_share,
            CAST(pool_min(pool(kv_pool_tokens), 0) AS INTEGER) AS kv_pool_tokens
        FROM runs AS r
        WHERE NOT superseded
            AND @given(benchdb_points; point_id IN (SELECT point_id FROM benchdb_points)) IS NOT TRUE
        GROUP BY profile, series_id, point_id) AS p);
CREATE VIEW benchdb_all_points AS
-- Both.
SELECT * FROM benchdb_points UNION ALL SELECT * FROM benchdb_live_points;
