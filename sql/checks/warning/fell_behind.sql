-- The server didn't keep up with the offered rate, so its latencies grow with the run's length.
iif(f.behind AND NOT f.at_cap,
    printf('%.3g requests/s were offered, but only %.3g were served', f.request_rate, f.request_throughput),
    NULL)
