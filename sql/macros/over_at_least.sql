-- Of n requests, how many at least have a latency $1 that is not under its limit, by the
-- percentiles. Each is interpolated at rank q (n - 1).
CASE WHEN median_$1_ms >= $1_ms THEN (n + 1) / 2 WHEN p90_$1_ms >= $1_ms THEN (n + 9) / 10
            WHEN p95_$1_ms >= $1_ms THEN (n + 19) / 20 WHEN p99_$1_ms >= $1_ms THEN (n + 99) / 100 ELSE 0 END
