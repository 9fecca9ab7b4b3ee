-- Replies without a token, which tools count as successes.
iif(f.empty > 0,
    printf('%d of %d replies were empty', f.empty, f.ok + f.empty) || iif(f.data_ttft_ms IS NULL,
        '', printf('; median TTFT is %.0f ms without them', f.data_ttft_ms)), NULL)
