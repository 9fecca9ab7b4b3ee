-- The largest sample of the server's metric $1 in the run `r`. For a counter, that is its gain.
@define(server_most;
    (SELECT max(value) FROM benchdb_server_samples WHERE run_id = r.run_id AND name = '$1'))
CREATE VIEW benchdb_server_figures AS
-- The figures of server_health.
SELECT
    run_id,
    @server_most(running) AS max_running,
    @server_most(waiting) AS max_waiting,
    @server_most(kv_usage) AS max_kv_usage,
    min(1.0, coalesce(@server_most(cached_tokens)
        / coalesce(@server_most(cache_queries), @server_most(prompt_tokens)),
        1.0 * total_cached_tokens / total_input_tokens)) AS prefix_hit_rate,
    @server_most(preemptions) AS preemptions,
    -- A reading stands for the time since the one before, and a summary's peak for no time at all.
    (SELECT total(days * (value > 0)) / sum(days) FROM (
        SELECT value, julianday(sampled_at) - lag(julianday(sampled_at)) OVER (ORDER BY seq) AS days
        FROM benchdb_server_samples WHERE run_id = r.run_id AND name = 'waiting')) AS waiting_share,
    1000 * @server_most(queue_time_sum) / @server_most(queue_time_count) AS mean_queue_ms,
    coalesce(1 + @server_most(accepted_tokens) / @server_most(drafts), (
        SELECT avg(value) FROM benchdb_server_samples
        WHERE run_id = r.run_id AND name = 'accept_length')) AS accept_length,
    @server_most(requests) AS served_requests,
    @server_most(output_tokens) AS served_tokens
FROM runs AS r
WHERE total_cached_tokens NOT NULL OR EXISTS (SELECT 1 FROM benchdb_server_samples WHERE run_id = r.run_id);
