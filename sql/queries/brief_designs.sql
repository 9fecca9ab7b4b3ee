-- The design of each imported folder that holds a selected run.
SELECT study, summary
FROM benchdb_designs
WHERE (SELECT count(*) FROM benchdb_designs) = 1 AND EXISTS (SELECT 1 FROM current_runs)
    OR study IN (SELECT study FROM current_runs CROSS JOIN benchdb_files USING (source_id))
