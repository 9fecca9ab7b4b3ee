CREATE VIEW point_attainment AS
-- One serving point, and how much of its load met the SLO.
SELECT
    series_id, point_id, @columns(brief -seed -concurrency -request_rate -batch_size),
    @median(iif(worked, attainment, 0.0); goodput WHERE point_id = r.point_id)
        AS attainment -- median over the repeats, a failed one being 0; NULL without request data
FROM runs AS r
WHERE kind = 'serving' AND NOT superseded
GROUP BY profile, series_id, point_id;
