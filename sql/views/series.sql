CREATE VIEW series AS
-- One curve: the runs that differ only in their load, with its short names.
SELECT
    series_id, @columns(series),
    @short_names(r)
    count(DISTINCT point_id) AS points, -- its loads
    count(*) AS runs -- over all of them
FROM runs AS r
WHERE NOT superseded
GROUP BY profile, series_id;
