CREATE VIEW series AS
-- One curve: the runs that differ only in their load, with its short names.
SELECT
    series_id, @columns(series),
    coalesce(short_name, config) AS setup, -- a short name for what was under test, unique within its model
    workload, -- input/output tokens and the dataset; ~ marks measured means; NULL if unknown
    count(DISTINCT point_id) AS points, -- its loads
    count(*) AS runs, -- over all of them
    @lengths()
FROM runs
@names
WHERE NOT superseded
GROUP BY profile, series_id;
