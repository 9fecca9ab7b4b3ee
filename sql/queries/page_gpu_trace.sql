-- GPU log ?1 in at most 40 slices of time. Each keeps its worst readings over the GPUs at work, so
-- that a short slowdown still shows in a long log.
WITH
timed AS NOT MATERIALIZED (
    SELECT sampled_at, sm_mhz, temperature_c, power_w
    FROM gpu_samples
    WHERE run_id IS (SELECT run_id FROM gpu_logs WHERE log_id = ?1) AND log_id = ?1
        AND counted AND sampled_at NOT NULL
),
whole AS MATERIALIZED (
    SELECT julianday(min(sampled_at)) AS first_day, julianday(max(sampled_at)) + 1e-8 AS last_day FROM timed
)
SELECT
    CAST(?1 AS INTEGER) AS log_id,
    round((julianday(min(sampled_at)) - (SELECT first_day FROM whole)) * 86400, 3) AS elapsed_s,
    min(sm_mhz) AS sm_mhz, max(temperature_c) AS temperature_c, max(power_w) AS power_w
FROM timed
GROUP BY CAST((julianday(sampled_at) - (SELECT first_day FROM whole))
    * (SELECT 40 / (last_day - first_day) FROM whole) AS INTEGER)
