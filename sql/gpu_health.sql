CREATE VIEW gpu_health AS
-- One run that has a GPU log, or one log that has no run. Idle GPUs and samples outside the run's
-- time window are left out. A figure is NULL if the log lacks its column.
WITH counted AS NOT MATERIALIZED (
    SELECT o.log_id AS owner, s.*
    FROM gpu_logs AS o
    CROSS JOIN gpu_samples AS s ON s.run_id IS o.run_id
        AND s.log_id BETWEEN o.log_id AND iif(o.run_id IS NULL, o.log_id, 1 << 62)
    WHERE s.counted
)
SELECT
    l.*,
    (SELECT path FROM sources WHERE source_id = g.source_id) AS log_path, -- the file; the first of several
    (SELECT count(*) FROM counted WHERE owner = g.log_id) AS samples, -- those that count
    (SELECT nullif(count(DISTINCT gpu), 0) FROM counted WHERE owner = g.log_id)
        AS gpus_at_work, -- GPU indexes among them; NULL if the log has none
    (SELECT avg(v) FROM (
        SELECT sm_mhz AS v, 2 * row_number() OVER (ORDER BY sm_mhz) - count(*) OVER () AS k
        FROM counted WHERE owner = g.log_id AND sm_mhz NOT NULL) WHERE k BETWEEN 0 AND 2)
        AS median_sm_mhz, -- MHz
    (SELECT max(temperature_c) FROM counted WHERE owner = g.log_id) AS max_temp_c, -- degrees Celsius
    (SELECT avg(throttle_reasons & 0x68 != 0) FROM counted WHERE owner = g.log_id)
        AS thermal_share, -- of samples with a thermal or hardware slowdown, from 0 to 1
    (SELECT avg(throttle_reasons & 0x4 != 0) FROM counted WHERE owner = g.log_id)
        AS power_cap_share, -- of samples at the software power cap, from 0 to 1
    (SELECT avg(power_w) FROM counted WHERE owner = g.log_id) AS mean_power_w -- W for one GPU
FROM gpu_logs AS g
LEFT JOIN run_labels AS l ON l.run_id = g.run_id
WHERE g.run_id IS l.run_id
    AND (g.run_id IS NULL OR g.log_id = (SELECT min(log_id) FROM gpu_logs WHERE run_id = g.run_id));
