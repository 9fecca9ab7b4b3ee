-- The same for people. A curve that is faster throughout has the figure of its slowest point, and
-- `remark` says if the curve is of an earlier version, or the points behind its figure fail the SLO.
@estimates,
failing AS MATERIALIZED (SELECT point_id FROM benchdb_recent_verdicts WHERE verdict = 'fails')
SELECT
    series_id, @columns(brief+topology -load -seed -x_name -model), @common_model(e) AS model, ?1 AS median_intvty,
    iif(slowest_intvty > ?1, most_throughput, estimate) / gpus AS output_tput_per_cluster_gpu,
    iif(slowest_intvty > ?1, most_throughput, estimate) AS output_throughput,
    slowest_intvty, fastest_intvty, setup, workload,
    slowest_intvty > ?1 AS at_least,
    iif(series_id NOT IN (SELECT series_id FROM benchdb_rivals), 'an earlier version',
        CASE iif(slowest_intvty > ?1, 2 * (slowest_point_id IN failing),
                (slower_point_id IN failing) + (coalesce(faster_point_id, slower_point_id) IN failing))
            WHEN 2 THEN 'fails the SLO' WHEN 1 THEN 'beside a point that fails the SLO' END) AS remark
FROM estimates AS e
WHERE next_intvty IS NULL
