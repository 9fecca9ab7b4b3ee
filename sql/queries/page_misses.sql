-- The points that are not proven to meet the SLO, by their recent runs, as the ranking judges them.
SELECT series_id, point_id, iif(@verdict = 'unsure' AND pace = 2 AND likeliest >= target, 'likely', @verdict) AS verdict
FROM (
    SELECT
        series_id, point_id, target, @each_word(low high pace) median($name) AS $name,
        median(CASE WHEN low >= target THEN low WHEN high < target THEN high ELSE coalesce(@estimate, 0) END) AS likeliest
    FROM (
        SELECT series_id, point_id, run_id, target, low, high, pace, success
        FROM benchdb_bounds
        WHERE kind IN @kinds(served) AND run_id NOT IN benchdb_past_runs
        LIMIT -1 OFFSET 0) AS b
    GROUP BY series_id, point_id)
WHERE @verdict != 'meets'
