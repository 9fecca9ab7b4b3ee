CREATE VIEW goodput AS
-- One run's requests that were ok and met the SLO. The figures are NULL without request data, when
-- a separate request file is cut short, and when the data lacks a latency that the SLO limits. The
-- summary then still bounds the attainment.
WITH
judged AS NOT MATERIALIZED (
    SELECT t.run_id, t.sent, t.chunks, t.without_tpot = 0 OR s.tpot_ms IS NULL AS has_tpot
    FROM request_totals AS t, slo AS s
    WHERE NOT t.cut
        AND (t.without_ttft = 0 OR s.ttft_ms IS NULL)
        AND (t.without_e2e = 0 OR s.e2e_ms IS NULL)
),
passed AS NOT MATERIALIZED (
    SELECT * FROM judged_requests WHERE status = 'ok' AND NOT broke_ttft AND NOT broke_e2e
),
counted AS NOT MATERIALIZED (
    SELECT
        r.run_id, r.duration_s, t.sent,
        (SELECT (SELECT count(*) FROM passed WHERE run_id = j.run_id AND NOT broke_tpot)
         FROM judged AS j WHERE j.run_id = r.run_id AND has_tpot) AS requests,
        (SELECT (SELECT total(output_tokens) FROM passed WHERE run_id = j.run_id AND NOT broke_tpot)
         FROM judged AS j WHERE j.run_id = r.run_id AND has_tpot AND t.output_tokens NOT NULL) AS tokens,
        (SELECT (SELECT count(*) FROM passed WHERE run_id = j.run_id AND NOT broke_chunk_gap)
         FROM judged AS j WHERE j.run_id = r.run_id AND chunks NOT NULL) AS by_chunk
    FROM runs AS r
    LEFT JOIN request_totals AS t USING (run_id)
)
SELECT
    l.*,
    c.sent, -- requests in the request data; NULL without any
    c.requests AS good_requests, -- ok, and under every limit
    c.requests / c.duration_s AS goodput_rps, -- good requests/s; NULL without a duration
    c.tokens / c.duration_s AS goodput_tps, -- their output tokens/s; NULL without a duration
    1.0 * c.requests / c.sent AS attainment, -- good / sent, from 0 to 1
    c.by_chunk / c.duration_s AS chunk_goodput_rps, -- requests/s, with the mean chunk gap for TPOT
    coalesce(1.0 * c.requests / c.sent, (SELECT low FROM benchdb_summary_bounds WHERE run_id = l.run_id))
        AS attainment_low, -- attainment, or else the least that a serving run's summary allows
    coalesce(1.0 * c.requests / c.sent, (SELECT high FROM benchdb_summary_bounds WHERE run_id = l.run_id))
        AS attainment_high -- attainment, or else the most
FROM run_labels AS l
JOIN counted AS c USING (run_id);
