-- The latency $1 in microseconds, rounded down, so that it stays on its side of any limit that is
-- given to the microsecond; -1 for NULL.
coalesce(CAST($1 * 1000 + 0.5 AS INTEGER) - (CAST($1 * 1000 + 0.5 AS INTEGER) / 1000.0 > $1), -1)
