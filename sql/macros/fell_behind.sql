-- Whether a row of runs didn't serve the rate that it offered, even with time for its last replies
-- to end. NULL without a rate.
@beyond_chance(@stretch(coalesce(mean_e2e_ms - mean_ttft_ms, mean_tpot_ms * total_output_tokens / completed, 0) / 500.0))
