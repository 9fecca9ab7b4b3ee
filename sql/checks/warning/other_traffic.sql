-- The server did more work during the run than the client asked of it.
-- Failed requests may have been worked on. Another tool's first and last ones may lie partly outside.
@of_server((
    SELECT CASE
        WHEN s.served_tokens > 1.1 * f.mean_output * own
            THEN printf('the server made %d output tokens during the run, and the client got %d; was it shared?',
                s.served_tokens, f.total_output_tokens)
        WHEN s.served_tokens + f.mean_output IS NULL AND s.served_requests > 1.1 * own
            THEN printf('the server ended %d requests during the run, and the client %d; was it shared?',
                s.served_requests, f.completed + coalesce(f.failed, 0)) END
    FROM (
        SELECT f.completed + coalesce(f.failed, 0) + 1
            + iif(f.tool = 'benchdb' AND json_extract(f.extra, '$.cut_short') IS NULL, 0,
                2 * coalesce(f.concurrency, f.in_flight)) AS own)))
