-- For a row `b` of benchdb_bounds: its likeliest attainment, which lies between its bounds. The limits
-- are taken to be missed independently. NULL if nothing in its summary bears on one of them.
iif(b.low = b.high, b.low, (
    SELECT max(b.low, min(b.high, b.success * exp(total(ln(max(share, 1e-300))))))
    FROM benchdb_spreads WHERE run_id = b.run_id GROUP BY run_id HAVING count(share) = count(*)))
