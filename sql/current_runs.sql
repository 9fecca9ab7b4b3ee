CREATE VIEW current_runs AS
-- The runs that are not superseded, with every column of runs. All other views start here.
SELECT
    *,
    completed IS NOT 0 AND error IS NULL AS worked -- 0 with completed = 0 or an error, else 1
FROM runs
WHERE NOT superseded;
