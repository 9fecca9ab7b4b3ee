CREATE VIEW point_attainment AS
-- One serving point, and how much of its load met the SLO.
SELECT
    series_id, point_id, @columns(brief -seed -concurrency -request_rate -batch_size),
    @point_attainment(v.point_id; true)
        AS attainment, -- median over the repeats, a failed one being 0; NULL without request data
    low AS attainment_low, -- the median of their low bounds
    high AS attainment_high, -- the median of their high bounds
    verdict, -- meets, fails or unsure; a rate that wasn't served fails
    @borderline(v.point_id; true)
        AS borderline, -- 1 if its repeats disagree, or its requests are too few to tell
    @basis(v.point_id) AS basis -- requests, if every repeat has request data; else summary
FROM benchdb_verdicts AS v
CROSS JOIN runs USING (run_id, profile, series_id, point_id);
