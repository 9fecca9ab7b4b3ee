CREATE VIEW benchdb_ranking AS
-- The view ranking, which explains its columns, and then what the sentences of `benchdb best` need.
WITH
entries AS MATERIALIZED (SELECT * FROM benchdb_entries),
-- Each window copies its rows, so those that find the ties take few columns.
compared AS (
    SELECT
        series_id, contest,
        coalesce(abs(met_score - first_value(met_score) OVER by_score)
            / max(abs(met_score), abs(first_value(met_score) OVER by_score)), 0 * met_score) AS gap,
        -- Of the difference from the winner. A single run is taken to be as noisy as the other side.
        coalesce(variance, first_value(variance) OVER by_score, 0) / n
            + coalesce(first_value(variance) OVER by_score, variance, 0) / first_value(n) OVER by_score AS noise
    FROM entries
    WINDOW by_score AS (PARTITION BY contest ORDER BY sign * met_score DESC ROWS UNBOUNDED PRECEDING)
),
near AS (
    SELECT series_id, count(*) OVER (PARTITION BY contest) AS together
    FROM compared WHERE gap < 0.02 OR gap * gap <= 6.25 * noise
),
sized AS (
    SELECT
        *,
        iif(met_score IS NULL, NULL, rank() OVER (PARTITION BY contest ORDER BY sign * met_score DESC)) AS rank,
        iif(free_score IS NULL, NULL, rank() OVER (PARTITION BY contest ORDER BY sign * free_score DESC))
            AS rank_without_slo,
        series_id IN (SELECT series_id FROM near WHERE together > 1) AS tied,
        CAST(demand_rps / iif(met, served_rps, NULL) - 1e-9 AS INTEGER) + 1 AS replicas
    FROM entries, benchdb_question
)
SELECT
    model, workload, setup, series_id, config, hardware, gpus, rank,
    iif(rank IS NULL, NULL, tied IS TRUE) AS tied,
    iif(met, x, NULL) AS x, iif(met, served_rps, NULL) AS request_throughput,
    iif(met, output_throughput, NULL) AS output_throughput,
    iif(met, output_throughput / gpus, NULL) AS output_tput_per_cluster_gpu,
    iif(counted, 'requests', 'summary') AS basis,
    warnings,
    iif(met, usd_per_gpu_hour * 1e6 / 3600 / (output_throughput / gpus), NULL) AS usd_per_m_output_tokens,
    replicas, replicas * gpus AS gpus_needed, replicas * gpus * usd_per_gpu_hour AS usd_per_hour, x_name,
    fine_verdict AS verdict,
    iif(met AND unsure_load <= load, NULL, nullif(unsure_load, 9e999)) AS unsure_x,
    failing_limit, figure, met_score AS score, nullif(proven_load, 9e999) AS proven_x, estimated_x,
    -- By Little's law, load over throughput is a latency, which grows about evenly with the load.
    iif(score > 0 AND next_score > 0, estimated_x / (load / score
        + (next_load / next_score - load / score) * (estimated_x - load) / (next_load - load)), NULL) AS estimated_score,
    rank_without_slo, kind,
    point_id, x AS judged_x, tool, precision, input_length, output_length, depth, sign, n, low, high, pace,
    load = top_load AS at_top, points_set_aside, proven_score, unsure_score, free_score, nullif(free_load, 9e999) AS free_x,
    top_intvty, nullif(intvty_load, 9e999) AS intvty_x, usd_per_gpu_hour,
    served_rps, broken_median_ms, broken_p99_ms, unjudged,
    -- The figures of the winner's last warning, and of one that set a point aside.
    iif(rank = 1 AND warnings NOT NULL, (
        SELECT detail FROM (SELECT * FROM benchdb_findings UNION ALL SELECT * FROM benchdb_live_findings)
        WHERE point_id = s.point_id AND ' ' || s.warnings LIKE '% ' || code ORDER BY run_id DESC), NULL) AS warning_detail,
    iif(points_set_aside > 0, (
        SELECT detail FROM runs AS own
        CROSS JOIN runs AS r USING (profile, series_id)
        CROSS JOIN benchdb_doubts AS d ON d.point_id = r.point_id AND d.run_id = r.run_id
        WHERE own.run_id = s.run_id
            AND (NOT s.believed OR code NOT IN (SELECT code FROM benchdb_doubts WHERE point_id = s.point_id))
        ORDER BY r.run_id DESC), NULL) AS doubt_detail
FROM sized AS s;
