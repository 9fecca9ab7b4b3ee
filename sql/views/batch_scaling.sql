CREATE VIEW batch_scaling AS
-- One batch size of a batch-bench report. The figures are NULL for a batch that failed.
WITH batches AS NOT MATERIALIZED (
    SELECT
        run_id, profile, series_id, batch_size, mean_e2e_ms, audio_s, error,
        @each(per_utt_ms) $formula AS $name
    FROM runs
    WHERE kind IN @kinds(of_clips) AND NOT superseded
)
SELECT
    l.*,
    b.mean_e2e_ms AS wall_mean_ms, -- ms for the whole batch, which every utterance waits
    b.per_utt_ms, -- ms; the wall time shared out, so a cost and not a latency
    1000.0 / b.per_utt_ms AS utterances_per_s, -- utterances/s
    1000.0 * b.audio_s / b.per_utt_ms AS realtime_factor, -- seconds of audio per second
    (SELECT avg(per_utt_ms) FROM batches
     WHERE profile = b.profile AND series_id = b.series_id AND per_utt_ms > 0
     GROUP BY batch_size ORDER BY batch_size LIMIT 1) / b.per_utt_ms
        AS speedup, -- over the mean of the curve's smallest batch that worked
    b.error -- why it failed; NULL if it worked
FROM run_labels AS l
JOIN batches AS b USING (run_id);
