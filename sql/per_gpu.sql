CREATE VIEW per_gpu AS
-- One run's throughput per GPU, NULL if the GPU count is unknown or the run didn't work. Only the
-- per_cluster_gpu figures can be compared between aggregated and disaggregated set-ups.
SELECT
    l.*, r.gpus_from, r.prefill_gpus, r.decode_gpus,
    r.total / r.gpus AS tput_per_gpu, -- input and output tokens/s over all GPUs
    r.output / iif(r.disaggregated, r.decode_gpus, r.gpus)
        AS output_tput_per_gpu, -- output tokens/s over the decode GPUs if disaggregated, else over all
    (r.total - r.output) / iif(r.disaggregated, r.prefill_gpus, r.gpus)
        AS input_tput_per_gpu, -- input tokens/s over the prefill GPUs if disaggregated, else over all
    r.output / r.gpus AS output_tput_per_cluster_gpu, -- output tokens/s over all GPUs
    (r.total - r.output) / r.gpus AS input_tput_per_cluster_gpu -- input tokens/s over all GPUs
FROM run_labels AS l
JOIN (
    SELECT
        run_id, gpus, gpus_from, prefill_gpus, decode_gpus,
        prefill_gpus > 0 AND decode_gpus > 0 AS disaggregated,
        iif(worked, total_throughput, NULL) AS total,
        iif(worked, output_throughput, NULL) AS output
    FROM runs
) AS r USING (run_id);
