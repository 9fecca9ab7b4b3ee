-- The server's KV pool was all but full, though nothing was preempted.
@of_server(iif(s.max_kv_usage >= 0.95 AND coalesce(s.preemptions, 0) = 0,
    printf('the KV pool was up to %.0f%% full', 100 * s.max_kv_usage), NULL))
