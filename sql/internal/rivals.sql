CREATE VIEW benchdb_past_runs AS
-- The runs from before the last five days on which their point was measured. A change is real once
-- it has lasted for three, and by then it has moved the median of five.
SELECT run_id
FROM (
    SELECT run_id, dense_rank() OVER (PARTITION BY point_id ORDER BY substr(measured_at, 1, 10) DESC) AS age
    FROM runs
    WHERE NOT superseded AND measured_at NOT NULL
        AND point_id IN (SELECT point_id FROM runs GROUP BY point_id HAVING count(*) > 5)
)
WHERE age > 5;
CREATE VIEW benchdb_doubts AS
-- The findings which say that a run did lighter work than its rivals, or is not to be believed.
SELECT point_id, run_id, code, detail
FROM (SELECT * FROM benchdb_findings UNION ALL SELECT * FROM benchdb_live_findings)
WHERE code IN ('assumed_lengths', 'contradiction', 'cut_prompts', 'doubtful_figure', 'empty_replies',
    'server_cache', 'short_lengths', 'warm_cache');
-- Whether a run of the curve `c` has the figure $1.
@define(has;
    EXISTS (SELECT 1 FROM runs WHERE profile = c.profile AND series_id = c.series_id AND $1 > 0 AND worked AND NOT superseded))
CREATE VIEW benchdb_rivals AS
-- One curve that takes part in a contest, which is among those of one model, workload and kind of run.
WITH
curves AS (
    SELECT
        c.*, r.gpus, coalesce(n.setup, r.config) AS setup,
        @contest AS contest, @has(output_throughput) AS has_output,
        json_array(r.commit_id, r.framework_version) AS version,
        iif(coalesce(r.commit_id, r.framework_version) IS NULL, NULL, (
            SELECT max(julianday(measured_at)) FROM runs
            WHERE profile = r.profile AND series_id = r.series_id AND NOT superseded)) AS last_day
    FROM (
        SELECT profile, series_id, min(run_id) AS run_id FROM runs
        WHERE @is_current GROUP BY profile, series_id) AS c
    CROSS JOIN runs AS r USING (run_id)
    LEFT JOIN benchdb_names AS n ON n.series_id = c.series_id
),
-- Of a set-up's commits and versions, only the latest takes part.
latest AS (
    SELECT *, min(has_output) OVER (PARTITION BY contest) AS all_have_output
    FROM (SELECT *, first_value(version) OVER (PARTITION BY contest, setup ORDER BY last_day DESC) AS newest FROM curves) AS c
    WHERE last_day IS NULL OR version = newest
),
counted AS (
    SELECT
        profile, series_id, contest,
        @each(ranking) sum(iif(all_have_output, 1, @has($formula))) OVER rivalry AS with_$name,
        -- Totals will do, and leave nobody out, if the known counts of GPUs are all the same.
        (count(gpus) OVER rivalry = count(*) OVER rivalry OR min(gpus) OVER rivalry < max(gpus) OVER rivalry) IS TRUE
            AS per_gpu
    FROM latest AS c
    WINDOW rivalry AS (PARTITION BY contest)
)
SELECT
    profile, series_id, contest,
    CASE max(
        @each(ranking) with_$name
    )
        WHEN with_output_throughput THEN iif(per_gpu, 'output_tput_per_cluster_gpu', 'output_throughput')
        WHEN with_total_throughput THEN iif(per_gpu, 'tput_per_gpu', 'total_throughput')
        @each_line(ranking -output_throughput -total_throughput) WHEN with_$name THEN '$name'
    END AS usual_figure -- the first that most rivals have
FROM counted;
CREATE VIEW benchdb_set_aside AS
-- The points that can't be believed.
WITH
@set_aside
SELECT value AS point_id FROM set_aside;
CREATE VIEW benchdb_recent_bounds AS
-- The bounds of the runs that show a set-up as it is now.
SELECT * FROM benchdb_bounds WHERE run_id NOT IN benchdb_past_runs;
CREATE VIEW benchdb_recent_verdicts AS
-- The verdicts by those.
@verdicts_by(benchdb_recent_bounds);
