CREATE VIEW intvty AS
-- Interactivity: the pace of one user's reply after its first token, as 1000 / TPOT. NULL without
-- that TPOT.
SELECT
    l.*,
    @each(mean_intvty median_intvty p90_intvty p95_intvty p99_intvty) $formula AS $name -- $meaning
FROM run_labels AS l
JOIN runs AS r USING (run_id);
