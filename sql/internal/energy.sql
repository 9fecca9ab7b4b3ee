CREATE VIEW benchdb_energy AS
-- One run whose GPU log has power: what all its GPUs drew, and why that can't be trusted, if so.
WITH logged AS NOT MATERIALIZED (
    SELECT
        r.run_id, r.gpus, r.window_start_s, r.window_end_s,
        coalesce(r.duration_s, r.window_end_s - r.window_start_s) AS run_s,
        @stored_or_live(gpus_at_work), @stored_or_live(gpus_logged), @stored_or_live(mean_power_w),
        @stored_or_live(summed_power_w), @stored_or_live(most_power_w), @stored_or_live(first_s),
        @stored_or_live(last_s), @stored_or_live(tick_s), @stored_or_live(longest_gap_s)
    FROM benchdb_log_figures AS live
    JOIN runs AS r ON r.run_id = live.run_id
    LEFT JOIN benchdb_gpu_figures AS stored ON stored.owner = live.owner
),
timed AS NOT MATERIALIZED (
    SELECT
        *, last_s - first_s AS log_s,
        -- A sampler may miss each end by a tick, and a date is cut to the second.
        2 * coalesce(tick_s, 0) + 2 AS slack_s,
        nullif(max(min(last_s, window_end_s) - max(first_s, window_start_s), 0), 0) AS overlap_s
    FROM logged
)
SELECT
    run_id,
    iif(gpus_logged > gpus_at_work AND gpus_logged = gpus, summed_power_w,
        mean_power_w * coalesce(gpus_at_work, gpus)) AS power_w,
    CASE
        WHEN mean_power_w < 10 OR most_power_w > 3000
        THEN printf('the log reads %.0f W for one GPU', iif(mean_power_w < 10, mean_power_w, most_power_w))
        WHEN gpus_logged < gpus OR gpus_at_work > gpus OR gpus_logged > gpus AND gpus_at_work < gpus
        THEN printf('the log has power for %d busy GPUs, but the run used %d', gpus_logged, gpus)
        WHEN gpus IS NULL AND gpus_logged > gpus_at_work
        THEN 'its logs may be of one node or of several; set gpus'
        WHEN coalesce(overlap_s, log_s) - coalesce(longest_gap_s, 0) + slack_s + coalesce(tick_s, 0) < 0.8 * run_s
        THEN printf('the log covers %.0f s of the run''s %.0f s',
                    max(coalesce(overlap_s, log_s) - coalesce(longest_gap_s - tick_s, 0), 0), run_s)
        WHEN window_start_s NOT NULL AND log_s > 1.25 * run_s + slack_s
        THEN printf('the log''s clock doesn''t show which %.0f s of its %.0f s are the run; log in UTC', run_s, log_s)
    END AS fault
FROM timed
WHERE mean_power_w NOT NULL;
