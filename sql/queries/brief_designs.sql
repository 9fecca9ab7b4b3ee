-- The design of each imported folder. It speaks of all that folder's runs, so a filter that leaves
-- some of them out leaves it out too.
SELECT study, summary
FROM benchdb_designs
WHERE (SELECT count(*) FROM runs) = (SELECT count(*) FROM main.runs)
    OR study NOT IN (
        SELECT study FROM main.runs CROSS JOIN benchdb_files USING (source_id)
        WHERE NOT superseded AND run_id NOT IN (SELECT run_id FROM runs))
