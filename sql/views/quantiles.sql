CREATE VIEW quantiles AS
-- One level of one latency over the pooled ok requests of a point. A point without that latency
-- has no rows.
WITH RECURSIVE
levels (i, q) AS (SELECT 0, 0.0 UNION ALL SELECT i + 1, (i + 1) / 100.0 FROM levels WHERE i < 100),
kinds (metric) AS (VALUES ('ttft'), ('tpot'), ('itl_mean'), ('e2e')),
neighbours AS NOT MATERIALIZED (
    @level_neighbours
)
SELECT
    series_id, point_id, @columns(brief -seed),
    metric, -- ttft, tpot, itl_mean or e2e
    q, -- 0, 0.01, ... 1
    lower_ms + (upper_ms - lower_ms) * (q * (samples - 1) - CAST(q * (samples - 1) AS INTEGER))
        AS value_ms, -- ms, by linear interpolation
    lower_ms, -- ms; the sample at floor(q * (samples - 1))
    samples -- requests in the pool
FROM neighbours;
