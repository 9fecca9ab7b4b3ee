-- Every second level of the two latencies that `export summary` lists.
SELECT profile, point_id, metric, q, lower_ms
FROM quantiles
WHERE metric IN ('ttft', 'itl_mean') AND CAST(round(q * 100) AS INTEGER) % 2 = 0
