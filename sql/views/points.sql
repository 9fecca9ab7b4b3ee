@define(with_range;
    $1, -- $2
    $1_min, $1_max)
CREATE VIEW points AS
-- One load of one curve: each figure is the median over the repeats that worked, NULL if none has
-- it, and _min and _max give its range.
SELECT
    series_id, point_id, @columns(series+load),
    n, -- repeats, but for those with completed = 0 or an error
    completed, -- requests, over all repeats; NULL if not recorded
    failed, -- requests, over all repeats; NULL if the records can't show it
    @each(output_throughput request_throughput total_throughput median_ttft_ms p99_ttft_ms
        median_tpot_ms p99_tpot_ms median_itl_ms p99_itl_ms median_e2e_ms p99_e2e_ms goodput_rps
        accept_length) @with_range($name; $meaning),
    @each(mean_ttft_ms mean_tpot_ms mean_e2e_ms per_utt_ms tput_per_gpu output_tput_per_gpu
        input_tput_per_gpu output_tput_per_cluster_gpu median_intvty median_sm_mhz) $name, -- $meaning
    max_temp_c, -- degrees Celsius; the hottest repeat's; NULL without a GPU log
    thermal_share, -- the worst repeat's; NULL without a GPU log
    kv_pool_tokens, -- the smallest repeat's; NULL if unknown
    warnings, -- the codes of its warnings in checks, joined by spaces; NULL if none
    coalesce(short_name, config) AS setup, -- a short name for what was under test, unique within its model
    workload, -- input/output tokens and the dataset; ~ marks measured means; NULL if unknown
    @each(p90_ttft_ms p95_ttft_ms p90_tpot_ms p95_tpot_ms p90_itl_ms p95_itl_ms p90_e2e_ms p95_e2e_ms) $name, -- $meaning
    @lengths(,)
    @rest(ranged) @with_range($name; $meaning),
    @rest(pooled) $name -- $meaning
FROM benchdb_all_points
@names;
