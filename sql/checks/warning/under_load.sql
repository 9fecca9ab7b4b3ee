-- Far fewer requests were in flight than asked for.
-- On a rate curve the cap is a safety limit that the run isn't meant to reach.
iif(f.in_flight < f.concurrency / 2.0
        AND (f.request_rate IS NULL OR f.x_name = 'concurrency'),
    printf('on average %.1f requests were in flight, of the %d asked for', f.in_flight, f.concurrency),
    NULL)
