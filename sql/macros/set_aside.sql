-- Four steps of a WITH. `set_aside` lists the points that no answer rests on.
past AS MATERIALIZED (SELECT run_id FROM benchdb_past_runs),
rivals AS MATERIALIZED (SELECT * FROM benchdb_rivals),
-- A doubt sets a point aside, unless most rivals share it, or all points of a curve without rivals.
doubts AS (
    SELECT
        *, count(*) OVER (PARTITION BY contest, code) AS sharing,
        count(*) FILTER (WHERE code IS NULL) OVER (PARTITION BY contest) AS entrants
    FROM (
        SELECT *, max(contest_if_rival) OVER (PARTITION BY series_id) AS contest
        FROM (
            SELECT profile, series_id, contest AS contest_if_rival, NULL AS code, NULL AS point_ids FROM rivals
            UNION ALL
            SELECT profile, series_id, NULL, code, json_group_array(DISTINCT r.point_id)
            FROM benchdb_doubts CROSS JOIN runs AS r USING (run_id)
            WHERE run_id NOT IN past
            GROUP BY profile, series_id, code))
),
set_aside AS (
    SELECT value FROM doubts AS d, json_each(point_ids)
    WHERE iif(entrants > 1, 2 * sharing <= entrants, json_array_length(point_ids) < (
        SELECT count(DISTINCT point_id) FROM runs WHERE profile = d.profile AND series_id = d.series_id AND NOT superseded))
)
