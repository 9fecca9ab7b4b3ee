-- And how many at most. Tools write 0 for "no value".
CASE WHEN nullif(p99_$1_ms, 0) < $1_ms THEN (n + 98) / 100 WHEN nullif(p95_$1_ms, 0) < $1_ms THEN (n + 18) / 20
            WHEN nullif(p90_$1_ms, 0) < $1_ms THEN (n + 8) / 10 WHEN nullif(median_$1_ms, 0) < $1_ms THEN n / 2 ELSE n END
