CREATE VIEW judged_requests AS
-- One request against the limits in slo. A limit holds only strictly, and a request that has no
-- such latency, as a one-token reply has no TPOT, doesn't break it.
SELECT
    q.run_id, q.seq, q.status, q.output_tokens,
    (q.ttft_ms >= s.ttft_ms) IS TRUE AS broke_ttft, -- 1 or 0
    (q.tpot_ms >= s.tpot_ms) IS TRUE AS broke_tpot, -- 1 or 0
    (q.e2e_ms >= s.e2e_ms) IS TRUE AS broke_e2e, -- 1 or 0
    (q.itl_mean_ms >= s.tpot_ms) IS TRUE AS broke_chunk_gap -- 1 if the mean gap breaks the TPOT limit
FROM slo AS s
CROSS JOIN requests AS q;
