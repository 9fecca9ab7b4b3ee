-- The two distributions that the HTML report draws.
SELECT point_id, metric, q, value_ms, samples
FROM quantiles
WHERE metric IN ('ttft', 'tpot')
