CREATE VIEW settings AS
-- One harmless setting of the server that a run measured.
SELECT
    run_id,
    e.key AS name, -- as the server spells it
    iif(e.type IN ('true', 'false'), e.type, e.value) AS value -- a number or text
FROM current_runs
JOIN benchdb_settings USING (run_id)
CROSS JOIN json_each(document) AS e;
