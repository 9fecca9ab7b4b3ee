CREATE VIEW point_attainment AS
-- One serving point, and how much of its load met the SLO.
SELECT
    series_id, point_id, profile, sweep, config, variant, x_name, x, tool, model, framework,
    precision, hardware, gpus, dataset, isl, osl,
    (SELECT avg(v) FROM (
        SELECT v, 2 * row_number() OVER (ORDER BY v) - count(*) OVER () AS k
        FROM (SELECT iif(worked, attainment, 0.0) AS v FROM goodput WHERE point_id = r.point_id LIMIT -1)
        WHERE v NOT NULL)
        WHERE k BETWEEN 0 AND 2)
        AS attainment -- median over the repeats, a failed one being 0; NULL without request data
FROM runs AS r
WHERE kind = 'serving' AND NOT superseded
GROUP BY profile, series_id, point_id;
