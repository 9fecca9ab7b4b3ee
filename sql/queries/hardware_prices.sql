-- Each kind of hardware that has runs or a price.
SELECT hardware, max(usd_per_gpu_hour) AS usd_per_gpu_hour, sum(runs) AS runs
FROM (
    SELECT hardware, NULL AS usd_per_gpu_hour, 1 AS runs FROM current_runs WHERE hardware NOT NULL
    UNION ALL
    SELECT hardware, usd_per_gpu_hour, 0 FROM prices)
GROUP BY hardware COLLATE NOCASE
