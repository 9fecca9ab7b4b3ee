-- The tool wrote 0 for a TTFT that it didn't measure.
iif(coalesce(f.median_ttft_ms = 0, json_extract(f.extra, '$.zero_ttft')) AND f.worked AND f.kind IN @kinds(served),
    'the file gives a TTFT of 0, so TTFT and TPOT are unknown; were replies streamed?', NULL)
