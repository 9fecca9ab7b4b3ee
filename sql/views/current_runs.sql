CREATE VIEW current_runs AS
-- The runs that are not superseded, with every column of runs.
SELECT * FROM runs WHERE NOT superseded;
