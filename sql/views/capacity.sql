@define(is_recent; run_id NOT IN benchdb_past_runs)
@define(load_in_words; iif($1 < 9e999, printf('%g', $1), iif(x_name = 'request_rate', 'the unlimited load', 'it')))
CREATE VIEW capacity AS
-- One serving curve: the highest load that is proven to meet the SLO, and what broke above it.
-- Like ranking, it passes over points that can't be believed, and goes by a point's last five days.
SELECT
    series_id, @columns(brief -load -seed),
    iif(met, x, NULL) AS x, -- the highest load that meets the SLO; NULL if none does, or it is the unlimited one
    iif(met, @point_attainment(c.point_id; @is_recent), NULL)
        AS attainment, -- the median there; NULL if no load meets the SLO, or without request data
    @median(goodput_rps; goodput WHERE point_id = c.point_id AND met AND worked AND @is_recent) AS goodput_rps, -- good requests/s there; NULL likewise
    nullif(failing_load, 9e999)
        AS failing_x, -- the next load up that fails; NULL if none does, or it is the unlimited one
    @point_attainment(c.failing_point_id; @is_recent)
        AS failing_attainment, -- the median there; NULL if none fails, or without request data
    @failing_limit(c.failing_point_id; benchdb_recent_bounds)
        AS failing_limit, -- what broke there: ttft, tpot, e2e, errors, or rate if that wasn't served
    CASE
        WHEN verdict = 'doubted' THEN 'no load can be believed'
        WHEN NOT met AND unsure_load NOT NULL THEN iif(too_short, 'runs too short', 'no request data')
        WHEN NOT met THEN 'no load meets the SLO'
        WHEN failing_load NOT NULL THEN 'limit found'
        WHEN x IS NULL THEN iif(x_name = 'request_rate', 'met at unlimited load', 'met at an unknown load')
        WHEN unsure_load NOT NULL THEN 'limit unsure'
        ELSE 'limit not reached'
    END AS outcome, -- in words, which tells the kinds of NULL apart
    @short_names(r)
    @basis(c.point_id) AS basis, -- what x rests on, else the lowest load: requests or summary
    nullif(unsure_load, 9e999)
        AS unsure_x, -- the highest load above x that may still meet the SLO; NULL if none, or the unlimited one
    CASE
        WHEN verdict = 'doubted' THEN verdict
        WHEN NOT met AND unsure_load NOT NULL THEN 'unsure'
        WHEN @borderline(c.point_id; @is_recent) THEN 'borderline'
        ELSE verdict
    END AS verdict, -- on x, else on the lowest load: meets, borderline, unsure, fails or doubted
    iif(met, low, NULL) AS attainment_low, -- the least that the attainment at x can be
    failing_high AS failing_attainment_high, -- the most that it can be at failing_x
    (SELECT code FROM (
        SELECT code FROM benchdb_findings WHERE point_id = c.failing_point_id
        UNION ALL
        SELECT code FROM benchdb_live_findings WHERE point_id = c.failing_point_id)
     WHERE code IN ('preempted', 'kv_full', 'server_queue') ORDER BY code != 'preempted', code LIMIT 1)
        AS failing_cause, -- why, by the server's metrics: preempted, kv_full or server_queue; NULL if they don't say
    CASE
        WHEN verdict = 'doubted' THEN 'mend what its warnings say, and run it again'
        WHEN unsure_load NOT NULL THEN printf('run %s again %s',
            @load_in_words(unsure_load),
            iif(too_short, 'for longer', 'with request data'))
        WHEN @borderline(c.point_id; @is_recent) THEN printf('run %s again with more requests',
            @load_in_words(x))
        WHEN NOT met THEN iif(x_name = 'concurrency' AND x <= 1, NULL, 'run a lower load')
        WHEN failing_load IS NULL OR failing_load = 9e999 THEN iif(x IS NULL, NULL, 'run a higher load')
        WHEN failing_load > 2 * x THEN printf('run a load between %g and %g', x, failing_load)
    END AS next_step -- the measurement that would tell more; NULL if none is needed
FROM (
    SELECT
        *, verdict = 'meets' AS met,
        first_value(iif(broke, point_id, NULL)) OVER broken AS failing_point_id,
        first_value(iif(broke, load, NULL)) OVER broken AS failing_load,
        first_value(iif(broke, high, NULL)) OVER broken AS failing_high,
        max(load) FILTER (WHERE open) OVER curve AS unsure_load,
        max(load) FILTER (WHERE open) OVER curve = max(load) FILTER (WHERE open AND pace < 2) OVER curve AS too_short,
        row_number() OVER (curve ORDER BY verdict != 'meets', verdict = 'doubted', iif(verdict = 'meets', -load, load), point_id) AS turn
    FROM (
        SELECT *, verdict = 'fails' AND load >= met_load AS broke, verdict = 'unsure' AND load > met_load AS open
        FROM (
            SELECT *, max(iif(verdict = 'meets', load, -1)) OVER (PARTITION BY profile, series_id) AS met_load
            FROM (
                SELECT
                    profile, series_id, point_id, run_id, load, low, high, pace,
                    iif(@is_set_aside(point_id), 'doubted', verdict) AS verdict
                FROM benchdb_recent_verdicts)
        )
    )
    WINDOW curve AS (PARTITION BY profile, series_id), broken AS (curve ORDER BY NOT broke, load, point_id)
) AS c
CROSS JOIN runs AS r USING (run_id, profile, series_id, point_id)
WHERE turn = 1;
