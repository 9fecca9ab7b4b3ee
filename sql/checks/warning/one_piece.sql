-- Replies were not streamed, or a proxy held them back.
iif(f.median_tpot_ms IS NULL AND f.mean_output >= 2 AND coalesce(json_extract(f.extra, '$.one_piece'), json_extract(f.extra, '$.buffered_replies'))
    OR f.median_tpot_ms < 0.02 AND f.kind IN @kinds(served) AND f.mean_output >= 2 AND f.median_ttft_ms > 0,
    'replies arrived in one piece, so TTFT is the whole latency and TPOT is unknown; does a proxy buffer them?',
    NULL)
