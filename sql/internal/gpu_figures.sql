CREATE TABLE benchdb_gpu_figures (
    -- The figures of gpu_health, worked out ahead.
    owner INTEGER PRIMARY KEY, -- the run, or minus the id of a log that has none
    samples, gpus_at_work, median_sm_mhz, max_temp_c, thermal_share, power_cap_share, mean_power_w,
    gpus_logged, summed_power_w, most_power_w, first_s, last_s, tick_s, longest_gap_s
);
CREATE VIEW benchdb_log_figures AS
-- The figures of a run's GPU logs, at the first of them, and those of each log without a run.
WITH counted AS NOT MATERIALIZED (
    SELECT o.log_id AS first_log_id, s.*
    FROM gpu_logs AS o
    CROSS JOIN gpu_samples AS s ON s.run_id IS o.run_id
        AND s.log_id BETWEEN o.log_id AND iif(o.run_id IS NULL, o.log_id, 1 << 62)
    WHERE s.counted
),
powered AS NOT MATERIALIZED (
    SELECT * FROM counted WHERE power_w NOT NULL
)
SELECT
    log_id, run_id, source_id, coalesce(run_id, -log_id) AS owner,
    (SELECT count(*) FROM counted WHERE first_log_id = g.log_id) AS samples,
    (SELECT nullif(count(DISTINCT gpu), 0) FROM counted WHERE first_log_id = g.log_id) AS gpus_at_work,
    @median(sm_mhz; counted WHERE first_log_id = g.log_id) AS median_sm_mhz,
    (SELECT max(temperature_c) FROM counted WHERE first_log_id = g.log_id) AS max_temp_c,
    (SELECT avg(throttle_reasons & @heat_bits != 0) FROM counted WHERE first_log_id = g.log_id) AS thermal_share,
    (SELECT avg(throttle_reasons & 0x4 != 0) FROM counted WHERE first_log_id = g.log_id) AS power_cap_share,
    (SELECT avg(power_w) FROM counted WHERE first_log_id = g.log_id) AS mean_power_w,
    -- Two nodes both number their GPUs from 0, so these two take each log's GPUs as its own.
    (SELECT nullif(count(DISTINCT log_id * 4096 + gpu), 0) FROM powered WHERE first_log_id = g.log_id) AS gpus_logged,
    (SELECT sum(watts) FROM (
        SELECT avg(power_w) AS watts FROM powered WHERE first_log_id = g.log_id GROUP BY log_id, gpu)) AS summed_power_w,
    (SELECT max(power_w) FROM powered WHERE first_log_id = g.log_id) AS most_power_w,
    (SELECT @unix(min(sampled_at)) FROM powered WHERE first_log_id = g.log_id) AS first_s,
    (SELECT @unix(max(sampled_at)) FROM powered WHERE first_log_id = g.log_id) AS last_s,
    (SELECT (@unix(max(sampled_at)) - @unix(min(sampled_at))) / (1.0 * count(*) / max(1, count(DISTINCT log_id * 4096 + gpu)) - 1)
        FROM powered WHERE first_log_id = g.log_id) AS tick_s,
    (SELECT max(@unix(sampled_at) - @unix(earlier)) FROM (
        SELECT sampled_at, lag(sampled_at) OVER (ORDER BY sampled_at) AS earlier
        FROM (SELECT DISTINCT sampled_at FROM powered WHERE first_log_id = g.log_id))) AS longest_gap_s
FROM gpu_logs AS g
WHERE run_id IS NULL OR log_id = (SELECT min(log_id) FROM gpu_logs WHERE run_id = g.run_id);
CREATE VIEW benchdb_live_gpu_figures AS
-- Those that are not stored.
SELECT owner, samples, gpus_at_work, median_sm_mhz, max_temp_c, thermal_share, power_cap_share, mean_power_w,
    gpus_logged, summed_power_w, most_power_w, first_s, last_s, tick_s, longest_gap_s
FROM benchdb_log_figures AS g
WHERE NOT EXISTS (SELECT 1 FROM benchdb_gpu_figures WHERE owner = g.owner);
