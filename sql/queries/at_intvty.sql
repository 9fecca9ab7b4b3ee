-- Each series' throughput at ?1 tokens/s per user, on the straight line between its two frontier
-- neighbours. It is NULL outside the measured range.
WITH
steps AS (
    SELECT
        *,
        min(median_intvty) OVER series AS slowest_intvty,
        max(median_intvty) OVER series AS fastest_intvty,
        lead(median_intvty) OVER rising AS next_intvty,
        lead(output_throughput) OVER rising AS next_throughput
    FROM frontier
    WHERE on_frontier
    WINDOW series AS (PARTITION BY profile, series_id), rising AS (series ORDER BY median_intvty)
),
estimates AS (
    SELECT
        *,
        max(CASE
            WHEN median_intvty = ?1 THEN output_throughput
            WHEN median_intvty < ?1 AND ?1 < next_intvty THEN output_throughput
                + (next_throughput - output_throughput) * (?1 - median_intvty) / (next_intvty - median_intvty)
        END) OVER (PARTITION BY profile, series_id) AS estimate
    FROM steps
)
SELECT
    series_id, @columns(brief+topology -load -seed -x_name), ?1 AS median_intvty,
    estimate / gpus AS output_tput_per_cluster_gpu, estimate AS output_throughput,
    slowest_intvty, fastest_intvty
FROM estimates
WHERE next_intvty IS NULL
