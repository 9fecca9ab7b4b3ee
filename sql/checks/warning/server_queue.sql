-- Requests waited in the server's queue for most of the run, or for most of their TTFT.
-- A closed loop's first requests all come at once, so a short queue is no finding.
@of_server(CASE
    WHEN s.waiting_share > 0.5 AND s.max_waiting >= 2
        THEN printf('up to %d requests waited in the server''s queue, which held some for %.0f%% of the run',
            s.max_waiting, 100 * s.waiting_share)
    WHEN s.waiting_share IS NULL AND s.mean_queue_ms > max(f.mean_ttft_ms / 2, 100)
        THEN printf('requests waited %.0f ms in the server''s queue on average', s.mean_queue_ms) END)
