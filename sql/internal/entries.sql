CREATE VIEW benchdb_question AS
-- What the ranking is asked. `benchdb best` puts a TEMP table in its place.
SELECT NULL AS asked_figure, 0 AS asked_lower, 0 AS has_requirement, 0 AS only_proven, NULL AS demand_rps;
CREATE VIEW benchdb_asked AS
-- The points that meet the requirement, each with the figure that was asked for. Likewise.
SELECT NULL AS point_id, NULL AS value, NULL AS variance WHERE 0;
-- SQLite prepares a step anew for each mention, so the steps form one chain, and a median takes two
-- of them. The stock shell has no median(), so there the first makes a list.
@define(gather; @dialect('[' || group_concat(quote($1)) FILTER (WHERE $1 NOT NULL) || ']'; median($1)))
@define(middle; @dialect(@median(value; json_each($1)); $1))
@define(repeats_of; runs WHERE point_id = $1 AND worked AND NOT superseded AND run_id NOT IN past)
@define(figure_named;
    CASE $1
        WHEN 'output_tput_per_cluster_gpu' THEN output_throughput / gpus
        @each_line(ranking tput_per_gpu) WHEN '$name' THEN $formula
        ELSE output_throughput
    END)
@define(of_broken; CASE failing_limit WHEN 'ttft' THEN $1_ttft_ms WHEN 'tpot' THEN $1_tpot_ms WHEN 'e2e' THEN $1_e2e_ms END)
CREATE VIEW benchdb_entries AS
-- One curve of the ranking, before it is compared with its rivals. benchdb's own commands have several
-- connections work out a share of the curves each.
WITH
@set_aside,
recent AS NOT MATERIALIZED (SELECT * FROM benchdb_bounds WHERE run_id NOT IN past),
-- Each run of each rival, with the figure that ranks it.
judged AS (
    SELECT
        c.series_id, point_id, run_id, coalesce(x, 9e999) AS load, usual_figure, low, high, pace, success, counted,
        iif(output_throughput > 0 AND worked, output_throughput, NULL) AS output_throughput,
        iif(worked, 1000.0 / nullif(coalesce(median_tpot_ms, mean_tpot_ms), 0), NULL) AS intvty,
        iif(worked, nullif(@figure_named(usual_figure), 0), NULL) AS usual_score
    FROM rivals AS c CROSS JOIN recent AS r ON r.profile = c.profile AND r.series_id = c.series_id
    @dialect(; WHERE is_own_share(c.series_id))
    LIMIT -1 OFFSET 0
),
gathered AS (
    SELECT
        series_id, point_id, run_id, load, usual_figure, min(counted) AS counted,
        @each_word(low high pace success output_throughput intvty usual_score) @gather($name) AS $name
    FROM judged
    GROUP BY point_id
),
-- Each point as it is now.
pooled AS (
    SELECT
        series_id, point_id, run_id, (SELECT attainment FROM slo) AS target, load, counted, usual_figure,
        @each_word(low high pace success output_throughput intvty usual_score) @middle($name) AS $name
    FROM gathered @dialect(LIMIT -1 OFFSET 0; )
),
scored AS (
    SELECT
        series_id, point_id, run_id, coalesce(asked_figure, usual_figure) AS figure, load, low, high, pace, counted,
        output_throughput, intvty,
        success >= target AS succeeds, point_id NOT IN set_aside AS believed,
        iif(low < target AND @verdict = 'unsure' AND pace = 2 AND NOT only_proven AND @median(
            CASE WHEN low >= target THEN low WHEN high < target THEN high ELSE coalesce(@estimate, 0) END;
            (SELECT run_id, target, low, high, success FROM recent WHERE point_id = p.point_id LIMIT -1 OFFSET 0) AS b
        ) >= target, 'likely', @verdict) AS verdict,
        CASE
            WHEN asked_figure IS NULL THEN usual_score
            WHEN asked_figure = 'usd_per_m_output_tokens' THEN (
                SELECT usd_per_gpu_hour * 1e6 / 3600 / (p.output_throughput / gpus)
                FROM runs AS r JOIN prices AS c ON c.hardware = r.hardware WHERE run_id = p.run_id)
            ELSE (SELECT value FROM benchdb_asked WHERE point_id = p.point_id)
        END AS score,
        iif(iif(asked_figure IS NULL, usual_figure GLOB '*_ms', asked_lower), -1, 1) AS sign -- 1 if higher is better
    FROM pooled AS p CROSS JOIN benchdb_question
    WHERE NOT has_requirement OR point_id IN (SELECT point_id FROM benchdb_asked)
    LIMIT -1 OFFSET 0
),
-- A curve stands at its best point that meets the SLO or likely does, else at the best that may,
-- else at the one that came nearest. That goes by what is proven, and then by the lowest load, since
-- a summary's high bound rises with its spread.
lined_up AS (
    SELECT
        *,
        point_id = first_value(point_id) OVER by_merit AS is_chosen,
        max(load) FILTER (WHERE believed) OVER by_merit AS top_load,
        count(*) FILTER (WHERE NOT believed) OVER by_merit AS points_set_aside,
        max(load) FILTER (WHERE believed AND verdict = 'unsure') OVER by_merit AS unsure_load,
        sign * max(sign * score) FILTER (WHERE believed AND verdict = 'unsure') OVER by_merit AS unsure_score,
        sign * max(sign * score) FILTER (WHERE believed AND verdict = 'meets') OVER by_merit AS proven_score,
        sign * max(sign * score) FILTER (WHERE believed AND succeeds) OVER by_merit AS free_score,
        max(intvty) FILTER (WHERE believed AND succeeds) OVER by_merit AS top_intvty,
        first_value(load) OVER by_merit AS chosen_load
    FROM scored
    WINDOW by_merit AS (
        PARTITION BY series_id
        ORDER BY NOT believed, verdict = 'fails', verdict = 'unsure', iif(verdict = 'fails', low, sign * score) DESC,
            iif(verdict = 'fails', NULL, output_throughput) DESC, high = 0, load, point_id
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
),
entries AS (
    SELECT *, believed AND verdict IN ('meets', 'likely') AS met
    FROM (
        SELECT
            *,
            min(load) FILTER (WHERE believed AND verdict = 'meets' AND score IS proven_score) OVER curve AS proven_load,
            min(load) FILTER (WHERE believed AND succeeds AND score = free_score) OVER curve AS free_load,
            min(load) FILTER (WHERE believed AND succeeds AND intvty = top_intvty) OVER curve AS intvty_load,
            first_value(iif(above AND verdict IN ('fails', 'unsure'), point_id, NULL)) OVER curve AS next_point_id,
            first_value(load) OVER curve AS next_load,
            first_value(score) OVER curve AS next_score
        FROM (SELECT *, believed AND load > chosen_load AS above FROM lined_up)
        WHERE is_chosen OR above OR score IS proven_score OR score = free_score OR intvty = top_intvty
        WINDOW curve AS (
            PARTITION BY series_id ORDER BY NOT above, load, point_id
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING))
    WHERE is_chosen
),
described AS (
    SELECT
        e.*, @contest AS contest, iif(met, score, NULL) AS met_score, iif(n.series_id IS NULL, r.model, n.model) AS model,
        n.workload, coalesce(n.setup, r.config) AS setup, r.config, r.hardware, r.gpus, r.x_name, r.x, r.tool,
        r.kind, r.precision, n.input_length, n.output_length, n.depth, c.usd_per_gpu_hour,
        iif(verdict = 'fails', @failing_limit(e.point_id; recent), NULL) AS failing_limit,
        @median(request_throughput; @repeats_of(e.point_id)) AS served_rps,
        -- Where the first latency reaches its limit, on a straight line in logarithms.
        iif(met AND next_point_id NOT NULL AND load > 0 AND next_load < 9e999, (
            SELECT min(load * pow(next_load / load, iif(here >= 0, 0, here / (here - there))))
            FROM (
                SELECT
                    avg(strain) FILTER (WHERE point_id = e.point_id) AS here,
                    avg(strain) FILTER (WHERE point_id = e.next_point_id) AS there
                FROM benchdb_spreads
                WHERE run_id IN (
                    SELECT run_id FROM runs
                    WHERE point_id IN (e.point_id, e.next_point_id) AND worked AND NOT superseded AND run_id NOT IN past)
                GROUP BY latency)
            WHERE there > 0), NULL) AS estimated_x,
        -- The number of repeats, and their variance as a share of the square of their mean.
        (SELECT count(*) FROM @repeats_of(e.point_id)) AS n,
        iif(e.point_id IN (SELECT point_id FROM benchdb_asked WHERE value NOT NULL),
            (SELECT variance FROM benchdb_asked WHERE point_id = e.point_id),
            (SELECT (avg(v * v) / avg(v) / avg(v) - 1) * count(v) / (count(v) - 1)
            FROM (SELECT @figure_named(e.figure) AS v FROM @repeats_of(e.point_id) LIMIT -1 OFFSET 0))) AS variance
    FROM entries AS e
    CROSS JOIN runs AS r USING (run_id)
    LEFT JOIN benchdb_names AS n ON n.series_id = e.series_id
    LEFT JOIN prices AS c ON c.hardware = r.hardware
    LIMIT -1 OFFSET 0
)
SELECT
    *,
    @warnings_of(e.point_id; run_id NOT IN past) AS warnings,
    CASE WHEN NOT believed THEN 'doubted'
        WHEN kind IN @kinds(served) AND verdict = 'meets' AND @borderline(e.point_id; run_id NOT IN past) THEN 'borderline'
        ELSE verdict END AS fine_verdict,
    -- Of the point that came nearest: the latency that broke its limit.
    @median(nullif(@of_broken(median), 0); @repeats_of(e.point_id) AND failing_limit NOT NULL) AS broken_median_ms,
    @median(nullif(@of_broken(p99), 0); @repeats_of(e.point_id) AND failing_limit NOT NULL) AS broken_p99_ms,
    -- The limits on which nothing in its summary bears.
    iif(verdict = 'unsure', (
        SELECT group_concat(DISTINCT latency) FROM benchdb_spreads WHERE point_id = e.point_id AND share IS NULL AND NOT superseded), NULL)
        AS unjudged
FROM described AS e;
