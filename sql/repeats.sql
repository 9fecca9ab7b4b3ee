CREATE VIEW repeats AS
-- One run as a repeat of its point: the figures that points and compare work from. They are NULL
-- for a run that didn't work. A latency of 0, which tools write for "no value", is NULL too.
SELECT
    run_id, series_id, point_id, source_id, profile, sweep, config, variant, x_name, x, seed, tool, kind,
    measured_at, commit_id, model, framework, framework_version, precision, hardware,
    gpus, tp, pp, ep, dp, dp_attention, kv_pool_tokens,
    prefill_gpus, prefill_workers, prefill_tp, prefill_ep, prefill_dp,
    decode_gpus, decode_workers, decode_tp, decode_ep, decode_dp,
    dataset, concurrency, request_rate, batch_size, isl, osl, completed, failed,
    worked,
    1.0 * total_input_tokens / completed AS mean_input_tokens, -- as measured; NULL if not recorded
    1.0 * total_output_tokens / completed AS mean_output_tokens, -- as measured; NULL if not recorded
    iif(worked, output_throughput, NULL) AS output_throughput,
    iif(worked, request_throughput, NULL) AS request_throughput,
    iif(worked, total_throughput, NULL) AS total_throughput,
    iif(worked, accept_length, NULL) AS accept_length,
    iif(worked, nullif(median_ttft_ms, 0), NULL) AS median_ttft_ms,
    iif(worked, nullif(p99_ttft_ms, 0), NULL) AS p99_ttft_ms,
    iif(worked, nullif(median_tpot_ms, 0), NULL) AS median_tpot_ms,
    iif(worked, nullif(p99_tpot_ms, 0), NULL) AS p99_tpot_ms,
    iif(worked, nullif(median_itl_ms, 0), NULL) AS median_itl_ms,
    iif(worked, nullif(p99_itl_ms, 0), NULL) AS p99_itl_ms,
    iif(worked, nullif(median_e2e_ms, 0), NULL) AS median_e2e_ms,
    iif(worked, nullif(p99_e2e_ms, 0), NULL) AS p99_e2e_ms,
    iif(worked, nullif(mean_ttft_ms, 0), NULL) AS mean_ttft_ms,
    iif(worked, nullif(mean_tpot_ms, 0), NULL) AS mean_tpot_ms,
    iif(worked, nullif(mean_e2e_ms, 0), NULL) AS mean_e2e_ms,
    (SELECT goodput_rps FROM goodput WHERE run_id = r.run_id AND worked) AS goodput_rps,
    (SELECT per_utt_ms FROM batch_scaling WHERE run_id = r.run_id) AS per_utt_ms,
    (SELECT tput_per_gpu FROM per_gpu WHERE run_id = r.run_id) AS tput_per_gpu,
    (SELECT output_tput_per_gpu FROM per_gpu WHERE run_id = r.run_id) AS output_tput_per_gpu,
    (SELECT input_tput_per_gpu FROM per_gpu WHERE run_id = r.run_id) AS input_tput_per_gpu,
    (SELECT output_tput_per_cluster_gpu FROM per_gpu WHERE run_id = r.run_id) AS output_tput_per_cluster_gpu,
    (SELECT median_intvty FROM intvty WHERE run_id = r.run_id AND worked) AS median_intvty,
    (SELECT median_sm_mhz FROM gpu_health WHERE run_id = r.run_id AND worked) AS median_sm_mhz,
    (SELECT max_temp_c FROM gpu_health WHERE run_id = r.run_id AND worked) AS max_temp_c,
    (SELECT thermal_share FROM gpu_health WHERE run_id = r.run_id AND worked) AS thermal_share
FROM runs AS r
WHERE NOT superseded;
