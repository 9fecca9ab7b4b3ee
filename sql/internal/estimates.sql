@define(statistics;
    r.$1_ms, nullif(r.mean_$1_ms, 0), nullif(r.std_$1_ms, 0), nullif(r.median_$1_ms, 0),
        nullif(r.p90_$1_ms, 0), nullif(r.p95_$1_ms, 0), nullif(r.p99_$1_ms, 0))
CREATE VIEW benchdb_stand_ins AS
-- For one run, what speaks for a latency of which the file has no statistic, as a mean in ms.
WITH known AS NOT MATERIALIZED (
    SELECT
        run_id, concurrency, output_throughput, mean_ttft_ms, mean_tpot_ms, mean_itl_ms, median_itl_ms,
        coalesce(1.0 * total_output_tokens / completed, output_throughput / request_throughput, osl) AS tokens,
        coalesce(mean_e2e_ms, median_e2e_ms, 1000 * concurrency / request_throughput) AS whole_ms
    FROM runs
)
SELECT
    run_id,
    -- Without TPOT this is only a ceiling.
    max(whole_ms - coalesce(mean_tpot_ms * (tokens - 1), 0), 0.01 * whole_ms) AS ttft_ms,
    coalesce(nullif(mean_itl_ms, 0), nullif(median_itl_ms, 0), 1000 * concurrency / output_throughput,
        whole_ms / tokens) AS tpot_ms,
    coalesce(mean_ttft_ms + mean_tpot_ms * (tokens - 1), whole_ms) AS e2e_ms
FROM known;
CREATE VIEW benchdb_spreads AS
-- One run and one latency that the SLO limits, as the summary suggests that it is spread.
-- docs/answers.md has the error that was measured for these rules.
SELECT
    r.run_id, r.point_id, r.superseded, s.key AS latency,
    json_extract(s.value, '$[0]') AS share, -- of its requests under the limit; NULL if nothing bears on it
    json_extract(s.value, '$[1]') AS strain, -- ln(the latency at the SLO's share of requests / the limit)
    json_extract(s.value, '$[2]') AS near -- 1 if its p99 is within a third of the limit, or over it
FROM benchdb_limits AS r
-- The JSON lets the steps see the run, and each OFFSET has its step worked out only once.
CROSS JOIN json_each((
    WITH
    -- How many medians the p90 is taken to be, and how far it lies from the median towards the p99,
    -- in logarithms. A log-normal has 0.55 there, but the first wave of requests makes a second hump.
    latencies (latency, usual_spread, towards_p99, limit_ms, mean, deviation, median, given_p90, given_p95, given_p99) AS (
        SELECT 'ttft', 2.5, 0.88, @statistics(ttft)
        UNION ALL
        SELECT 'tpot', 1.25, 0.6, @statistics(tpot)
        UNION ALL
        SELECT 'e2e', 1.4, 0.78, @statistics(e2e)
    ),
    centred AS (
        SELECT
            *,
            sqrt(ln(1 + pow(deviation / mean, 2))) AS sigma, -- of a log-normal with those moments
            coalesce(median, mean / sqrt(1 + coalesce(pow(deviation / mean, 2), 0)),
                coalesce(given_p90, given_p95, given_p99) / usual_spread, (
                SELECT nullif(CASE latency WHEN 'tpot' THEN tpot_ms WHEN 'e2e' THEN e2e_ms
                    ELSE iif(usual_spread * ttft_ms < limit_ms, ttft_ms, NULL) END, 0)
                FROM benchdb_stand_ins WHERE run_id = r.run_id)) AS p50
        FROM (SELECT * FROM latencies LIMIT -1 OFFSET 0) WHERE limit_ms NOT NULL LIMIT -1
    ),
    widened AS (
        SELECT
            latency, limit_ms, p50, given_p95, given_p99,
            max(p50, coalesce(given_p90,
                min(mean * exp(1.2816 * sigma - sigma * sigma / 2), coalesce(given_p95, given_p99, 9e999)),
                p50 * pow(given_p95 / p50, (1 + towards_p99) / 2),
                p50 * pow(given_p99 / p50, towards_p99),
                usual_spread * coalesce(mean, p50))) AS p90
        FROM centred LIMIT -1 OFFSET 0
    ),
    spread AS (
        SELECT *, max(p90, coalesce(given_p99, coalesce(given_p95, p90) * pow(p90 / p50, 0.8))) AS p99
        FROM widened LIMIT -1 OFFSET 0
    )
    -- Between two percentiles, the share is a straight line over the latency's logarithm.
    SELECT json_group_object(latency, json_array(
        CASE
            WHEN limit_ms <= p50 THEN 0.5 * pow(limit_ms / p50, 3)
            WHEN limit_ms <= p90 THEN 0.5 + 0.4 * ln(limit_ms / p50) / ln(p90 / p50)
            WHEN limit_ms <= p99 THEN 0.9 + 0.09 * ln(limit_ms / p90) / ln(p99 / p90)
            ELSE 1 - 0.01 * pow(p99 / limit_ms, 3)
        END,
        ln(iif(r.target <= 0.9, p50 * pow(p90 / p50, (r.target - 0.5) / 0.4),
            p90 * pow(p99 / p90, (r.target - 0.9) / 0.09)) / limit_ms),
        1.5 * p99 > limit_ms))
    FROM spread)) AS s;
