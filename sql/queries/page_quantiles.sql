-- The distribution of one latency of a point, as pairs of a percentile and its ms.
SELECT point_id, metric, samples, group_concat(printf('%.0f %.6g', 100 * q, value_ms), ' ') AS levels
FROM quantiles
WHERE metric IN ('ttft', 'tpot', 'e2e') AND (round(100 * q) % 5 = 0 OR q > 0.965)
GROUP BY point_id, metric
