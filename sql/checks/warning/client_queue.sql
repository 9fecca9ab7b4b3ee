-- A cap on concurrency held requests back. A rate of many times what the cap lets through only paces
-- the start of a closed loop, as srt-slurm's recipes use it.
iif(f.behind AND f.at_cap AND (f.x_name IS NOT 'concurrency' OR f.request_rate < 4 * f.request_throughput),
    printf('the cap of %d let %.3g of the %.3g requests/s through; no latency shows the wait in the client',
           f.concurrency, f.request_throughput, f.request_rate),
    NULL)
