CREATE VIEW benchdb_question AS
-- What the ranking is asked. `benchdb best` puts a TEMP table in its place.
SELECT 0 AS by_cost, NULL AS demand_rps;
CREATE VIEW benchdb_best_points AS
-- Of one serving curve: the point with the most throughput among those that meet the SLO, else
-- among those that may, else the one that came nearest. That goes by what is proven, and then by the
-- lowest load, since a summary's high bound rises with its spread.
SELECT
    series_id, point_id, run_id, load, low, high, pace, throughput, verdict, verdict = 'meets' AS met,
    load = top_load AS at_top, unsure_throughput, unsure_load
FROM (
    SELECT
        *,
        row_number() OVER by_merit AS turn,
        max(load) OVER by_merit AS top_load,
        max(throughput) FILTER (WHERE verdict = 'unsure') OVER by_merit AS unsure_throughput,
        max(load) FILTER (WHERE verdict = 'unsure') OVER by_merit AS unsure_load
    FROM benchdb_verdicts
    WINDOW by_merit AS (
        PARTITION BY series_id
        ORDER BY verdict != 'meets', verdict = 'fails', iif(verdict = 'fails', low, throughput) DESC, high = 0, load, point_id
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
)
WHERE turn = 1;
CREATE VIEW benchdb_places AS
-- The same rows, each with its place among the curves of its model and workload.
WITH
entries AS (
    SELECT
        b.*, n.model, n.workload, iif(n.series_id IS NULL, b.series_id, NULL) AS unnamed,
        iif(met, throughput / r.gpus, NULL) AS per_gpu, p.usd_per_gpu_hour,
        (SELECT count(output_throughput) FROM current_runs WHERE point_id = b.point_id AND worked) AS n,
        -- The variance of the repeats, as a share of the square of their mean.
        (SELECT (avg(output_throughput * output_throughput) / avg(output_throughput) / avg(output_throughput) - 1)
            * count(output_throughput) / (count(output_throughput) - 1)
         FROM current_runs WHERE point_id = b.point_id AND worked) AS variance
    FROM benchdb_best_points AS b
    CROSS JOIN runs AS r USING (run_id)
    LEFT JOIN benchdb_names AS n ON n.series_id = b.series_id
    LEFT JOIN prices AS p ON p.hardware = r.hardware
),
scored AS (
    SELECT
        entries.*,
        CASE WHEN by_cost THEN per_gpu / max(usd_per_gpu_hour, 1e-12)
            WHEN count(per_gpu) OVER (PARTITION BY model, workload, unnamed) THEN per_gpu
            WHEN met THEN throughput END AS score
    FROM entries, benchdb_question
),
placed AS (
    SELECT
        *,
        iif(score IS NULL, NULL, rank() OVER contest) AS rank,
        1 - score / first_value(score) OVER contest AS gap,
        -- Of the difference from the winner. A single run is taken to be as noisy as the other side.
        coalesce(variance, first_value(variance) OVER contest, 0) / n
            + coalesce(first_value(variance) OVER contest, variance, 0) / first_value(n) OVER contest AS noise
    FROM scored
    WINDOW contest AS (PARTITION BY model, workload, unnamed ORDER BY score DESC)
)
SELECT *, near AND sum(near) OVER (PARTITION BY model, workload, unnamed) > 1 AS tied
FROM (SELECT *, gap < 0.02 OR gap * gap <= 6.25 * noise AS near FROM placed);
CREATE VIEW benchdb_ranking AS
-- The view ranking, which explains its columns, and then what the sentences of `benchdb best` need.
SELECT
    *, replicas * gpus AS gpus_needed, replicas * gpus * usd_per_gpu_hour AS usd_per_hour
FROM (
    SELECT
        *, CAST((SELECT demand_rps FROM benchdb_question) / request_throughput - 1e-9 AS INTEGER) + 1 AS replicas
    FROM (
        SELECT
            iif(unnamed IS NULL, b.model, r.model) AS model, b.workload,
            coalesce((SELECT setup FROM benchdb_names WHERE series_id = b.series_id), r.config) AS setup,
            b.series_id, r.config, r.hardware, r.gpus, rank, iif(rank IS NULL, NULL, tied IS TRUE) AS tied,
            iif(met, r.x, NULL) AS x, r.x_name,
            iif(met, @point_figure(request_throughput; b.point_id), NULL) AS request_throughput,
            iif(met, throughput, NULL) AS output_throughput, per_gpu AS output_tput_per_cluster_gpu,
            @basis(b.point_id) AS basis, (SELECT warnings FROM points WHERE point_id = b.point_id) AS warnings,
            usd_per_gpu_hour * 1e6 / 3600 / per_gpu AS usd_per_m_output_tokens,
            iif(met AND @borderline(b.point_id), 'borderline', verdict) AS verdict,
            iif(met AND unsure_load <= load, NULL, nullif(unsure_load, 9e999)) AS unsure_x,
            iif(verdict = 'fails', @failing_limit(b.point_id), NULL) AS failing_limit,
            b.point_id, r.x AS judged_x, r.tool, score, n, low, high, pace, at_top, unsure_throughput, usd_per_gpu_hour,
            -- Of the point that came nearest.
            @each(median_ttft_ms p99_ttft_ms median_tpot_ms p99_tpot_ms median_e2e_ms p99_e2e_ms) iif(met, NULL, @point_figure($formula; b.point_id)) AS $name,
            iif(met, NULL, @point_figure(request_throughput; b.point_id)) AS served_rps
        FROM benchdb_places AS b
        CROSS JOIN runs AS r USING (run_id)
    )
);
