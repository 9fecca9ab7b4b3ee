-- The requests in flight need more than the KV pool holds.
iif(f.kv_pool_tokens NOT NULL
        AND f.concurrency * (coalesce(f.isl, f.mean_input) + coalesce(f.osl, f.mean_output)) > f.kv_pool_tokens * coalesce(f.dp, 1),
    printf('%d requests of %.0f tokens need more than the KV pool''s %d', f.concurrency,
        coalesce(f.isl, f.mean_input) + coalesce(f.osl, f.mean_output), f.kv_pool_tokens * coalesce(f.dp, 1)), NULL)
