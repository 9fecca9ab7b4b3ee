-- The prices of the hardware that the page has runs on.
SELECT * FROM prices WHERE hardware IN (SELECT hardware FROM current_runs)
