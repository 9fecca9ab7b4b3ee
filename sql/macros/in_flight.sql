-- The mean number of requests in flight in the run `r`, by Little's law.
r.request_throughput / 1000 * nullif(coalesce(r.mean_e2e_ms, r.mean_ttft_ms
    + r.mean_tpot_ms * (r.output_throughput / r.request_throughput - 1)), 0)
