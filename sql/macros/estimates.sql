-- Opens a query with `estimates`: the frontier's points, each with its curve's throughput at ?1
-- tokens/s per user, on the straight line between the two points around that speed.
WITH
steps AS (
    SELECT
        *,
        min(median_intvty) OVER curve AS slowest_intvty,
        max(median_intvty) OVER curve AS fastest_intvty,
        max(output_throughput) OVER curve AS most_throughput,
        first_value(point_id) OVER rising AS slowest_point_id,
        lead(point_id) OVER rising AS next_point_id,
        lead(median_intvty) OVER rising AS next_intvty,
        lead(output_throughput) OVER rising AS next_throughput
    FROM frontier
    WHERE on_frontier
    WINDOW curve AS (PARTITION BY profile, series_id), rising AS (curve ORDER BY median_intvty)
),
estimates AS (
    SELECT
        *,
        max(CASE
            WHEN median_intvty = ?1 THEN output_throughput
            WHEN median_intvty < ?1 AND ?1 < next_intvty THEN output_throughput
                + (next_throughput - output_throughput) * (?1 - median_intvty) / (next_intvty - median_intvty)
        END) OVER (PARTITION BY profile, series_id) AS estimate,
        max(iif(median_intvty <= ?1 AND (?1 < next_intvty OR median_intvty = ?1), point_id, NULL))
            OVER (PARTITION BY profile, series_id) AS slower_point_id,
        max(iif(median_intvty < ?1 AND ?1 < next_intvty, next_point_id, NULL))
            OVER (PARTITION BY profile, series_id) AS faster_point_id
    FROM steps
)
