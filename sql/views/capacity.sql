CREATE VIEW capacity AS
-- One serving series: the highest load at which the median attainment of the repeats meets
-- slo.attainment, and what broke at the next load up. Loads without request data are passed over.
SELECT
    series_id, @columns(brief -load -seed),
    iif(met, x, NULL) AS x, -- the highest load that meets the SLO; NULL if none does, or it is the unlimited one
    iif(met, share, NULL) AS attainment, -- the median there; NULL if no load meets the SLO
    @median(goodput_rps; goodput WHERE point_id = c.point_id AND met AND worked) AS goodput_rps, -- good requests/s there; NULL likewise
    iif(failing_share IS NULL, NULL, iif(met, next_x, x))
        AS failing_x, -- the next load up; NULL if none was measured, or it is the unlimited one
    failing_share AS failing_attainment, -- the median there; NULL if none was measured
    iif(failing_share IS NULL, NULL, (
        SELECT CASE max(errors, ttft, tpot, e2e)
            WHEN errors THEN 'errors' WHEN ttft THEN 'ttft' WHEN tpot THEN 'tpot' ELSE 'e2e' END
        FROM (
            SELECT
                total(status != 'ok') AS errors, total(broke_ttft) AS ttft,
                total(broke_tpot) AS tpot, total(broke_e2e) AS e2e
            FROM judged_requests
            WHERE run_id IN (SELECT run_id FROM current_runs WHERE point_id = c.failing_point_id))))
        AS failing_limit, -- what most requests broke there: ttft, tpot, e2e or errors; NULL likewise
    CASE
        WHEN share IS NULL THEN 'no request data'
        WHEN NOT met THEN 'no load meets the SLO'
        WHEN failing_share NOT NULL THEN 'limit found'
        WHEN x IS NULL THEN 'met at unlimited load'
        ELSE 'limit not reached'
    END AS outcome -- in words, which tells the kinds of NULL apart
FROM (
    SELECT
        *, iif(met, next_share, share) AS failing_share,
        iif(met, next_point_id, point_id) AS failing_point_id,
        coalesce(max(step) FILTER (WHERE met) OVER (PARTITION BY profile, series_id), 1) AS best_step
    FROM (
        SELECT
            *, attainment AS share, attainment >= (SELECT attainment FROM slo) AS met,
            lead(point_id) OVER rising AS next_point_id,
            lead(x) OVER rising AS next_x,
            lead(attainment) OVER rising AS next_share,
            row_number() OVER rising AS step
        FROM point_attainment
        WINDOW rising AS (PARTITION BY profile, series_id ORDER BY attainment IS NULL, x NULLS LAST, point_id)
    )
) AS c
WHERE step = best_step;
