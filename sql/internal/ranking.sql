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
CREATE VIEW benchdb_ranking AS
-- The view ranking, which explains its columns, and then what the sentences of `benchdb best` need.
WITH
@set_aside,
recent AS NOT MATERIALIZED (SELECT * FROM benchdb_bounds WHERE run_id NOT IN past),
-- Each run of each rival, with the figure that ranks it.
judged AS (
    SELECT
        c.series_id, r.point_id, r.run_id, r.x, contest, coalesce(asked_figure, usual_figure) AS figure,
        target, low, high, pace, success, counted,
        iif(output_throughput > 0 AND worked, output_throughput, NULL) AS output_throughput,
        iif(worked, 1000.0 / nullif(coalesce(median_tpot_ms, mean_tpot_ms), 0), NULL) AS intvty,
        iif(worked, nullif(@figure_named(usual_figure), 0), NULL) AS usual_score
    FROM benchdb_question
    CROSS JOIN rivals AS c
    CROSS JOIN runs AS r ON r.profile = c.profile AND r.series_id = c.series_id
    CROSS JOIN (SELECT run_id, target, low, high, pace, success, counted FROM recent) AS b ON b.run_id = r.run_id
    WHERE NOT has_requirement OR r.point_id IN (SELECT point_id FROM benchdb_asked)
    LIMIT -1 OFFSET 0
),
gathered AS (
    SELECT
        series_id, point_id, run_id, contest, figure, target, coalesce(x, 9e999) AS load, min(counted) AS counted,
        @each_word(low high pace success likeliest output_throughput intvty usual_score) @gather($name) AS $name
    FROM (SELECT *, CASE WHEN low >= target THEN low WHEN high < target THEN high ELSE coalesce(@estimate, 0) END AS likeliest
        FROM judged AS b @dialect(LIMIT -1 OFFSET 0; ))
    GROUP BY point_id
),
-- Each point as it is now.
pooled AS (
    SELECT
        series_id, point_id, run_id, contest, figure, target, load, counted,
        @each_word(low high pace success likeliest output_throughput intvty usual_score) @middle($name) AS $name
    FROM gathered @dialect(LIMIT -1 OFFSET 0; )
),
scored AS (
    SELECT
        series_id, point_id, run_id, contest, figure, load, low, high, pace, counted, output_throughput, intvty,
        success >= target AS succeeds, point_id NOT IN set_aside AS believed,
        iif(@verdict = 'unsure' AND pace = 2 AND likeliest >= target AND NOT only_proven, 'likely', @verdict) AS verdict,
        CASE
            WHEN asked_figure IS NULL THEN usual_score
            WHEN asked_figure = 'usd_per_m_output_tokens' THEN (
                SELECT usd_per_gpu_hour * 1e6 / 3600 / (p.output_throughput / gpus)
                FROM runs AS r JOIN prices AS c ON c.hardware = r.hardware WHERE run_id = p.run_id)
            ELSE (SELECT value FROM benchdb_asked WHERE point_id = p.point_id)
        END AS score,
        iif(iif(asked_figure IS NULL, figure GLOB '*_ms', asked_lower), -1, 1) AS sign -- 1 if higher is better
    FROM pooled AS p CROSS JOIN benchdb_question
    LIMIT -1 OFFSET 0
),
-- A curve stands at its best point that meets the SLO or likely does, else at the best that may,
-- else at the one that came nearest. That goes by what is proven, and then by the lowest load, since
-- a summary's high bound rises with its spread.
lined_up AS (
    SELECT
        *,
        row_number() OVER by_merit AS turn,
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
        WHERE turn = 1 OR above OR score IS proven_score OR score = free_score OR intvty = top_intvty
        WINDOW curve AS (
            PARTITION BY series_id ORDER BY NOT above, load, point_id
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING))
    WHERE turn = 1
),
described AS (
    SELECT
        e.*, iif(met, score, NULL) AS met_score, iif(n.series_id IS NULL, r.model, n.model) AS model,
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
),
placed AS (
    SELECT
        *,
        iif(met_score IS NULL, NULL, rank() OVER by_score) AS rank,
        iif(free_score IS NULL, NULL, rank() OVER (PARTITION BY contest ORDER BY sign * free_score DESC))
            AS rank_without_slo,
        coalesce(abs(met_score - first_value(met_score) OVER by_score)
            / max(abs(met_score), abs(first_value(met_score) OVER by_score)), 0 * met_score) AS gap,
        -- Of the difference from the winner. A single run is taken to be as noisy as the other side.
        coalesce(variance, first_value(variance) OVER by_score, 0) / n
            + coalesce(first_value(variance) OVER by_score, variance, 0) / first_value(n) OVER by_score AS noise
    FROM described
    WINDOW by_score AS (PARTITION BY contest ORDER BY sign * met_score DESC)
),
sized AS (
    SELECT
        *, near AND sum(near) OVER (PARTITION BY contest) > 1 AS tied,
        CAST(demand_rps / iif(met, served_rps, NULL) - 1e-9 AS INTEGER) + 1 AS replicas
    FROM (SELECT *, gap < 0.02 OR gap * gap <= 6.25 * noise AS near FROM placed), benchdb_question
)
SELECT
    model, workload, setup, series_id, config, hardware, gpus, rank,
    iif(rank IS NULL, NULL, tied IS TRUE) AS tied,
    iif(met, x, NULL) AS x, iif(met, served_rps, NULL) AS request_throughput,
    iif(met, output_throughput, NULL) AS output_throughput,
    iif(met, output_throughput / gpus, NULL) AS output_tput_per_cluster_gpu,
    iif(counted, 'requests', 'summary') AS basis,
    @warnings_of(e.point_id; run_id NOT IN past) AS warnings,
    iif(met, usd_per_gpu_hour * 1e6 / 3600 / (output_throughput / gpus), NULL) AS usd_per_m_output_tokens,
    replicas, replicas * gpus AS gpus_needed, replicas * gpus * usd_per_gpu_hour AS usd_per_hour, x_name,
    CASE WHEN NOT believed THEN 'doubted'
        WHEN kind IN @kinds(served) AND verdict = 'meets' AND @borderline(e.point_id; run_id NOT IN past) THEN 'borderline'
        ELSE verdict END AS verdict,
    iif(met AND unsure_load <= load, NULL, nullif(unsure_load, 9e999)) AS unsure_x,
    failing_limit, figure, met_score AS score, nullif(proven_load, 9e999) AS proven_x, estimated_x,
    -- By Little's law, load over throughput is a latency, which grows about evenly with the load.
    iif(score > 0 AND next_score > 0, estimated_x / (load / score
        + (next_load / next_score - load / score) * (estimated_x - load) / (next_load - load)), NULL) AS estimated_score,
    rank_without_slo, kind,
    point_id, x AS judged_x, tool, precision, input_length, output_length, depth, sign, n, low, high, pace,
    load = top_load AS at_top, points_set_aside, proven_score, unsure_score, free_score, nullif(free_load, 9e999) AS free_x,
    top_intvty, nullif(intvty_load, 9e999) AS intvty_x, usd_per_gpu_hour,
    -- Of the point that came nearest: the latency that broke its limit.
    served_rps,
    @median(nullif(@of_broken(median), 0); @repeats_of(e.point_id) AND failing_limit NOT NULL) AS broken_median_ms,
    @median(nullif(@of_broken(p99), 0); @repeats_of(e.point_id) AND failing_limit NOT NULL) AS broken_p99_ms,
    -- The limits on which nothing in its summary bears.
    iif(verdict = 'unsure', (
        SELECT group_concat(DISTINCT latency) FROM benchdb_spreads WHERE point_id = e.point_id AND share IS NULL AND NOT superseded), NULL)
        AS unjudged
FROM sized AS e;
