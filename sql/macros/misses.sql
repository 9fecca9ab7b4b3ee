-- The columns least_$1 and most_$1: how many of n requests missed the limit on that latency. The
-- mean narrows what the percentiles say, by Cantelli's and Markov's inequalities, unless it
-- contradicts them.
CASE WHEN $1_ms IS NULL THEN 0
            WHEN mean_$1_ms >= $1_ms AND n * (1 - @cantelli($1)) <= @over_at_most($1)
            THEN max(n - CAST(n * @cantelli($1) + 1e-6 AS INTEGER), @over_at_least($1))
            ELSE @over_at_least($1) END AS least_$1,
        CASE WHEN $1_ms IS NULL THEN 0
            WHEN nullif(mean_$1_ms, 0) < $1_ms AND n * min(mean_$1_ms / $1_ms, @cantelli($1)) >= @over_at_least($1)
            THEN min(CAST(n * min(mean_$1_ms / $1_ms, @cantelli($1)) + 1e-6 AS INTEGER), @over_at_most($1))
            ELSE @over_at_most($1) END AS most_$1
