CREATE VIEW intvty AS
-- Interactivity: the pace of one user's reply after its first token, as 1000 / TPOT. NULL without
-- that TPOT.
SELECT
    l.*,
    1000.0 / nullif(r.mean_tpot_ms, 0) AS mean_intvty, -- tokens/s per user; a harmonic mean
    1000.0 / nullif(r.median_tpot_ms, 0) AS median_intvty, -- tokens/s per user
    1000.0 / nullif(r.p90_tpot_ms, 0) AS p90_intvty, -- tokens/s per user; 90% of requests are faster
    1000.0 / nullif(r.p95_tpot_ms, 0) AS p95_intvty, -- tokens/s per user; 95% are faster
    1000.0 / nullif(r.p99_tpot_ms, 0) AS p99_intvty -- tokens/s per user; 99% are faster
FROM run_labels AS l
JOIN runs AS r USING (run_id);
