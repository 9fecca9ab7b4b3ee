-- The latency $1 in microseconds, rounded down, so that it stays on its side of any limit that is
-- given to the microsecond; -1 for NULL.
@define(whole_microseconds;
    coalesce(CAST($1 * 1000 + 0.5 AS INTEGER) - (CAST($1 * 1000 + 0.5 AS INTEGER) / 1000.0 > $1), -1))
-- The runs that have request data. The smallest have `latencies`, up to ?1 requests in all: TTFT,
-- TPOT and e2e of each ok request. The others have only their counts under today's SLO.
SELECT
    run_id, point_id, sent, ok, complete, cut, without_ttft, without_tpot, without_e2e, listed,
    iif(listed, (
        SELECT group_concat(@whole_microseconds(ttft_ms) || ' ' || @whole_microseconds(tpot_ms)
            || ' ' || @whole_microseconds(e2e_ms), ' ')
        FROM requests WHERE run_id = t.run_id AND status = 'ok'), NULL) AS latencies,
    iif(listed, NULL, (SELECT good_requests FROM goodput WHERE run_id = t.run_id)) AS good,
    iif(listed, NULL, (
        SELECT printf('%d %d %d', broke_ttft, broke_tpot, broke_e2e)
        FROM benchdb_request_counts WHERE run_id = t.run_id)) AS broke
FROM (
    SELECT t.*, point_id, sum(ok) OVER (ORDER BY ok, point_id, run_id) <= ?1 AS listed
    FROM request_totals AS t
    JOIN current_runs USING (run_id)
) AS t
