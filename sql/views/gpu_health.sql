CREATE VIEW gpu_health AS
-- One run that has a GPU log, or one log that has no run. Idle GPUs and samples outside the run's
-- time window are left out. A figure is NULL if the log lacks its column.
SELECT
    l.*,
    (SELECT path FROM sources WHERE source_id = live.source_id) AS log_path, -- the file; the first of several
    @stored_or_live(samples), -- those that count
    @stored_or_live(gpus_at_work), -- GPU indexes among them; NULL if the log has none
    @stored_or_live(median_sm_mhz), -- MHz
    @stored_or_live(max_temp_c), -- degrees Celsius
    @stored_or_live(thermal_share), -- of samples with a thermal or hardware slowdown, from 0 to 1
    @stored_or_live(power_cap_share), -- of samples at the software power cap, from 0 to 1
    @stored_or_live(mean_power_w) -- W for one GPU
FROM benchdb_log_figures AS live
LEFT JOIN run_labels AS l ON l.run_id = live.run_id
LEFT JOIN benchdb_gpu_figures AS stored ON stored.owner = live.owner
WHERE live.run_id IS l.run_id;
