-- The figures of the GPU logs that belong to no run.
SELECT
    run_id, (SELECT @shown_path(s) FROM sources AS s WHERE path = log_path) AS log_path,
    samples, median_sm_mhz, max_temp_c, mean_power_w, thermal_share, power_cap_share
FROM gpu_health
WHERE run_id IS NULL
