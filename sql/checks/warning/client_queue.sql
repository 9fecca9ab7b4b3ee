-- A cap on concurrency held requests back. A rate of many times what the cap lets through only paces
-- the start of a closed loop, as srt-slurm's recipes use it.
iif(f.behind AND f.at_cap AND (f.x_name IS NOT 'concurrency' OR f.request_rate < 4 * f.request_throughput),
    printf('the cap of %d let %s of the %s requests/s through; no latency shows the wait in the client',
        f.concurrency, @three_digits(f.request_throughput), @three_digits(f.request_rate))
        || coalesce(', which averaged ' || CAST(json_extract(f.extra, '$.mean_client_wait_ms') AS INTEGER) || ' ms', ''),
    NULL)
