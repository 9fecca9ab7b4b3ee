CREATE VIEW per_gpu AS
-- One run's throughput per GPU, NULL if the GPU count is unknown or the run didn't work. Only the
-- per_cluster_gpu figures can be compared between aggregated and disaggregated set-ups.
SELECT
    run_id, series_id, point_id, @columns(brief), worked, gpus_from, prefill_gpus, decode_gpus,
    @each(tput_per_gpu output_tput_per_gpu input_tput_per_gpu output_tput_per_cluster_gpu
        input_tput_per_cluster_gpu) $value AS $name -- $meaning
FROM runs AS r
WHERE NOT superseded;
