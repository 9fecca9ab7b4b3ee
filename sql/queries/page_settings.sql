-- The server's settings in each run. `document` is NULL once ?1 bytes of different ones are reached.
WITH
chosen AS MATERIALIZED (SELECT run_id, point_id, document FROM benchdb_settings JOIN current_runs USING (run_id)),
sized AS (
    SELECT document, sum(length(document)) OVER (ORDER BY min(run_id)) AS bytes FROM chosen GROUP BY document
)
SELECT run_id, point_id, iif(bytes <= ?1, document, NULL) AS document
FROM chosen
JOIN sized USING (document)
