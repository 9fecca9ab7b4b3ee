CREATE VIEW measures AS
-- One of the owner's own figures of a run, such as accuracy or peak memory. It never splits a curve.
SELECT
    run_id,
    name, -- as the file names it
    value -- in the file's own unit
FROM benchdb_measures
WHERE run_id IN (SELECT run_id FROM runs WHERE NOT superseded);
