-- One row: what the selected runs cover.
SELECT * FROM (
    SELECT
        count(*) AS runs, substr(min(measured_at), 1, 10) AS first_day, substr(max(measured_at), 1, 10) AS last_day,
        count(DISTINCT measured_at) AS times
    FROM runs WHERE @is_current)
