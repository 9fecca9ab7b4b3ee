-- Cantelli's inequality: at most this share of latency $1 lies at its limit or beyond, as seen from
-- the mean.
coalesce(1 / (1 + (mean_$1_ms - $1_ms) * (mean_$1_ms - $1_ms) / (std_$1_ms * std_$1_ms)), 1)
