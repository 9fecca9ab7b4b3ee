CREATE TABLE benchdb_points (
    -- Rows of points, worked out ahead.
    series_id INTEGER,
    point_id INTEGER PRIMARY KEY,
    @each(series+load) $name $type,
    n, completed, failed,
    @each(ranged) $name, $name_min, $name_max,
    @each(pooled) $name,
    max_temp_c, thermal_share, kv_pool_tokens, warnings
);
CREATE INDEX benchdb_points_by_profile ON benchdb_points (profile);
CREATE VIEW benchdb_live_points AS
-- The rows of points that are not stored.
SELECT
    series_id, point_id, @columns(series+load),
    count(*) FILTER (WHERE worked) AS n, sum(completed) AS completed, sum(failed) AS failed,
    @each(ranged) @point_median AS $name, min($name) AS $name_min, max($name) AS $name_max,
    @each(pooled) @point_median AS $name,
    max(max_temp_c) AS max_temp_c, max(thermal_share) AS thermal_share,
    min(kv_pool_tokens) AS kv_pool_tokens,
    @point_warnings(p.point_id) AS warnings
FROM @unstored_repeats
GROUP BY profile, series_id, point_id;
