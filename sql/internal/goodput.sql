CREATE VIEW benchdb_request_counts AS
-- What is counted from one run's requests. Each figure takes a pass over them whenever it is
-- mentioned, so the page puts a TEMP table in this view's place.
WITH
judged AS NOT MATERIALIZED (
    SELECT t.run_id, t.sent, t.chunks, t.without_tpot = 0 OR s.tpot_ms IS NULL OR in_one_piece AS has_tpot
    FROM request_totals AS t
    CROSS JOIN (SELECT run_id, kind IN @kinds(served) AND NOT @streams AS in_one_piece FROM runs) USING (run_id)
    CROSS JOIN slo AS s
    WHERE NOT t.cut
        AND (t.without_ttft = 0 OR s.ttft_ms IS NULL OR in_one_piece)
        AND (t.without_e2e = 0 OR s.e2e_ms IS NULL)
),
passed AS NOT MATERIALIZED (
    SELECT * FROM judged_requests WHERE status = 'ok' AND NOT broke_ttft AND NOT broke_e2e
),
counted AS NOT MATERIALIZED (
    SELECT
        r.run_id, r.duration_s, t.sent,
        @each_word(ttft tpot e2e) (SELECT total(broke_$name) FROM judged_requests WHERE run_id = r.run_id) AS broke_$name,
        (SELECT (SELECT count(*) FROM passed WHERE run_id = j.run_id AND NOT broke_tpot)
         FROM judged AS j WHERE j.run_id = r.run_id AND has_tpot) AS requests,
        (SELECT (SELECT total(output_tokens) FROM passed WHERE run_id = j.run_id AND NOT broke_tpot)
         FROM judged AS j WHERE j.run_id = r.run_id AND has_tpot AND t.output_tokens NOT NULL) AS tokens,
        (SELECT (SELECT count(*) FROM passed WHERE run_id = j.run_id AND NOT broke_chunk_gap)
         FROM judged AS j WHERE j.run_id = r.run_id AND chunks NOT NULL) AS by_chunk
    FROM runs AS r
    LEFT JOIN request_totals AS t USING (run_id)
)
SELECT * FROM counted;
CREATE VIEW benchdb_goodput AS
-- The figures of goodput that are counted from requests.
SELECT
    run_id, sent, requests AS good_requests, requests / duration_s AS goodput_rps,
    tokens / duration_s AS goodput_tps, 1.0 * requests / sent AS attainment,
    by_chunk / duration_s AS chunk_goodput_rps
FROM benchdb_request_counts;
