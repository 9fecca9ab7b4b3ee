-- The requests in flight need more than the KV pool holds, and the server's metrics don't show room.
iif(f.kv_pool_tokens NOT NULL
        AND f.concurrency * (coalesce(f.isl, f.mean_input) + coalesce(f.osl, f.mean_output)) > f.kv_pool_tokens * coalesce(f.dp, 1)
        AND @of_server(s.max_kv_usage < 0.9 AND coalesce(s.preemptions, 0) = 0) IS NOT TRUE,
    printf('%d requests of %.0f tokens need more than the KV pool''s %d', f.concurrency,
        coalesce(f.isl, f.mean_input) + coalesce(f.osl, f.mean_output), f.kv_pool_tokens * coalesce(f.dp, 1)), NULL)
