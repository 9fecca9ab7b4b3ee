-- The tool wrote 0 for a TTFT that it didn't measure.
iif(f.worked AND f.kind = 'serving' AND coalesce(f.median_ttft_ms = 0, @extra('zero_ttft')),
    'the file gives a TTFT of 0, so TTFT and TPOT are unknown; were replies streamed?', NULL)
