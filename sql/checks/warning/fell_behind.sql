-- The server didn't keep up with the offered rate, so its latencies grow with the run's length.
iif(f.behind AND NOT f.at_cap,
    printf('%s requests/s were offered, but only %s were served',
        @three_digits(f.request_rate), @three_digits(f.request_throughput)),
    NULL)
