CREATE VIEW benchdb_paces AS
-- Whether one run that offered a rate served it. Random arrivals hardly ever stretch a run of n
-- requests by over 1.1 + 2.5 / sqrt(n). Not every SQLite has sqrt(), so both sides are squared.
WITH
counted AS NOT MATERIALIZED (
    SELECT
        run_id, request_rate, coalesce(completed + coalesce(failed, 0), 300) AS n,
        -- How many times as long the run took as its rate allows.
        request_rate * coalesce(1.0 * completed / (completed + coalesce(failed, 0)), 1) / request_throughput AS stretch,
        -- The time that its last replies may take to end: that of two.
        coalesce(mean_e2e_ms - mean_ttft_ms, mean_tpot_ms * total_output_tokens / completed, 0) / 500.0 AS tail_s
    FROM runs
),
measured AS NOT MATERIALIZED (
    SELECT *, stretch - 1.1 AS excess, stretch - request_rate * tail_s / n - 1.1 AS excess_but_tail FROM counted
)
SELECT
    run_id,
    excess_but_tail * abs(excess_but_tail) * n > 6.25 AS behind, -- 1 if it didn't; NULL without a rate
    stretch > 1.5 AND excess * abs(excess) * n > 6.25 AS too_short -- 1 if only its last replies excuse it
FROM measured;
