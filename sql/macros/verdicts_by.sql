-- The verdict on each point of served requests, by its rows in the view $1.
SELECT *, @verdict AS verdict
FROM (
    SELECT
        profile, series_id, point_id, run_id, target, coalesce(x, 9e999) AS load,
        @repeat_median(low; $1) AS low,
        @repeat_median(high; $1) AS high,
        @repeat_median(pace; $1) AS pace
    FROM $1 AS p
    WHERE kind IN @kinds(served)
    GROUP BY profile, series_id, point_id
)
