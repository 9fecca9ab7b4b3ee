-- GPU log ?1 in at most 40 slices of time. Each keeps its worst readings over the GPUs at work, so
-- that a short slowdown still shows in a long log.
WITH
timed AS (
    SELECT round((julianday(sampled_at) - 2440587.5) * 86400, 3) AS at_s, gpu, sm_mhz, temperature_c
    FROM gpu_samples
    WHERE run_id IS (SELECT run_id FROM gpu_logs WHERE log_id = ?1) AND log_id = ?1
        AND counted AND sampled_at NOT NULL
),
whole AS (
    SELECT min(at_s) AS start_s, count(*) AS samples, max(count(DISTINCT gpu), 1) AS gpus FROM timed
),
sliced AS (
    SELECT
        *, (row_number() OVER (ORDER BY at_s) - 1) / (gpus * (1 + (samples - 1) / (40 * gpus))) AS slice
    FROM timed, whole
)
SELECT
    round(min(at_s) - start_s, 3) AS elapsed_s, count(*) AS readings,
    min(sm_mhz) AS sm_mhz, max(temperature_c) AS temperature_c
FROM sliced
GROUP BY slice
