CREATE VIEW server_health AS
-- One run during which the server's own metrics were sampled, or whose replies counted cached tokens.
-- Each figure is over that run alone, and NULL if the server doesn't report what it needs.
SELECT
    l.*,
    s.max_running, -- requests being worked on at once
    s.max_waiting, -- requests in the server's queue
    s.max_kv_usage, -- of the fullest KV pool, from 0 to 1
    s.prefix_hit_rate, -- of input tokens served by the prefix cache, from 0 to 1
    s.preemptions, -- times that a request was put back for want of KV space
    s.waiting_share, -- of the time with a queue, from 0 to 1; NULL from a summary
    s.mean_queue_ms, -- ms that a request waited to be scheduled
    s.accept_length, -- tokens a step of speculative decoding
    s.served_requests, -- as the server counted them, whoever sent them
    s.served_tokens -- output tokens, likewise
FROM benchdb_server_figures AS s
JOIN run_labels AS l USING (run_id);
