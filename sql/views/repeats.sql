CREATE VIEW repeats AS
-- One run as a repeat of its point: the figures that points and compare work from. They are NULL
-- for a run that didn't work. A latency of 0, which tools write for "no value", is NULL too.
SELECT
    run_id, series_id, point_id, source_id,
    @columns(series+load+seed+measured_at+kv_pool_tokens), completed, failed, worked,
    1.0 * total_input_tokens / completed AS mean_input_tokens, -- as measured; NULL if not recorded
    1.0 * total_output_tokens / completed AS mean_output_tokens, -- as measured; NULL if not recorded
    @each(output_throughput request_throughput total_throughput accept_length median_ttft_ms
        p99_ttft_ms median_tpot_ms p99_tpot_ms median_itl_ms p99_itl_ms median_e2e_ms p99_e2e_ms
        mean_ttft_ms mean_tpot_ms mean_e2e_ms goodput_rps per_utt_ms tput_per_gpu output_tput_per_gpu
        input_tput_per_gpu output_tput_per_cluster_gpu median_intvty median_sm_mhz max_temp_c
        thermal_share p90_ttft_ms p95_ttft_ms p90_tpot_ms p95_tpot_ms p90_itl_ms p95_itl_ms
        p90_e2e_ms p95_e2e_ms pooled) $value AS $name -- $meaning
FROM runs AS r
WHERE NOT superseded;
