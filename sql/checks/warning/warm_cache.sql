-- Prompts seem to have come from a prefix cache, beyond what the workload shares on purpose.
-- Only benchdb's client says exactly how much that is.
CASE
    WHEN f.kind NOT IN @kinds(served) THEN NULL
    WHEN f.total_cached_tokens > iif(f.tool = 'benchdb', 0.1, 0.5) * f.total_input_tokens
    THEN iif(f.total_cached_tokens > (0.1 + f.shared_share) * f.total_input_tokens,
        printf('%.0f%% of the input tokens came from the prefix cache',
               100.0 * f.total_cached_tokens / f.total_input_tokens), NULL)
    WHEN f.worked AND f.median_ttft_ms > 0 AND f.mean_input > max(1000, 10 * f.median_ttft_ms)
        AND EXISTS (SELECT 1 @slower_at_less) AND f.shared_share = 0 THEN (
        SELECT printf('median TTFT is %.0f ms, but %.0f ms at a lighter load; were the prompts cached?',
                      f.median_ttft_ms, max(e.median_ttft_ms))
        @slower_at_less)
    WHEN @repeats_differ(in_ttft; @in_ttft) AND f.worked AND f.median_ttft_ms > 0 THEN (
        SELECT printf('median TTFT is %.0f ms, but was %.0f ms in the first repeat; were the prompts cached?',
                      f.median_ttft_ms, median_ttft_ms)
        FROM runs WHERE run_id = f.first_run_id AND f.median_ttft_ms < median_ttft_ms / 3) END
