-- Replies without a token, which tools count as successes.
CASE
    WHEN f.empty > 0
    THEN printf('%d of %d replies were empty', f.empty, f.ok + f.empty) || iif(f.data_ttft_ms IS NULL,
        '', printf('; median TTFT is %.0f ms without them', f.data_ttft_ms))
    WHEN f.mean_output < 1 AND @streams
    THEN printf('%d requests count as successes, but got %.2g tokens each', f.completed, f.mean_output) END
