-- Figures that can't all be true, as when a home-made file's name or unit misleads.
CASE
    WHEN f.median_ttft_ms > 1.05 * f.median_e2e_ms OR f.mean_ttft_ms > 1.05 * f.mean_e2e_ms
        THEN 'TTFT is above the latency of the whole request; is a name or a unit wrong?'
    WHEN f.median_ttft_ms > 1.05 * coalesce(f.p99_ttft_ms, f.p95_ttft_ms, f.p90_ttft_ms)
        OR f.median_tpot_ms > 1.05 * coalesce(f.p99_tpot_ms, f.p95_tpot_ms, f.p90_tpot_ms)
        OR f.median_itl_ms > 1.05 * coalesce(f.p99_itl_ms, f.p95_itl_ms, f.p90_itl_ms)
        OR f.median_e2e_ms > 1.05 * coalesce(f.p99_e2e_ms, f.p95_e2e_ms, f.p90_e2e_ms)
        THEN 'a median latency is above its own higher percentile; is a name or a unit wrong?'
    WHEN f.output_throughput > 1.05 * f.total_throughput
        THEN 'output throughput is above total throughput; is a name wrong?' END
