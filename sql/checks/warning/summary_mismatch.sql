-- The summary disagrees with its own requests. Tools count an empty reply as a TTFT of 0, which
-- empty_replies has said already.
@given(request_totals; CASE
    WHEN f.complete IS NOT 1 OR f.kind NOT IN @kinds(served) THEN NULL
    WHEN f.empty = 0 AND abs(f.median_ttft_ms - f.data_ttft_ms) > 0.01 * f.data_ttft_ms
        THEN printf('the summary says median TTFT is %.1f ms, but its requests give %.1f ms',
            f.median_ttft_ms, f.data_ttft_ms)
    WHEN abs(f.output_throughput - f.data_throughput) > 0.01 * f.data_throughput
        THEN printf('the summary says %.1f output tokens/s, but its requests give %.1f',
            f.output_throughput, f.data_throughput) END)
