CREATE VIEW evidence AS
-- What one source of evidence says about one label of a run. The lowest rank wins.
SELECT
    run_id,
    substr(c.key, instr(c.key, ' ') + 1) AS key, -- a column of runs, or a key of variant
    CAST(c.key AS INTEGER) AS rank, -- the kind of evidence; docs/labels.md lists them
    c.atom AS value -- a number or text
FROM benchdb_runs
CROSS JOIN json_each(claims) AS c;
