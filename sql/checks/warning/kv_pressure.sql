-- The requests in flight need more than the KV pool holds.
iif(
    f.concurrency * (coalesce(f.isl, f.mean_input) + coalesce(f.osl, f.mean_output)) > f.pool,
    printf('%d requests of %.0f tokens need more than the KV pool''s %d', f.concurrency,
        coalesce(f.isl, f.mean_input) + coalesce(f.osl, f.mean_output), f.pool), NULL)
