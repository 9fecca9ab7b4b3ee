-- Each curve's throughput at ?1 tokens/s per user. It is NULL outside the measured range.
@estimates
SELECT
    series_id, @columns(brief+topology -load -seed -x_name), ?1 AS median_intvty,
    estimate / gpus AS output_tput_per_cluster_gpu, estimate AS output_throughput,
    slowest_intvty, fastest_intvty
FROM estimates
WHERE next_intvty IS NULL
