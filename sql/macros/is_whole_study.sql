-- Whether the filters leave every run of `study`. Only then may its design be shown.
((SELECT count(*) FROM runs) = (SELECT count(*) FROM main.runs)
    OR study NOT IN (
        SELECT study FROM main.runs CROSS JOIN benchdb_files USING (source_id)
        WHERE NOT superseded AND run_id NOT IN (SELECT run_id FROM runs)))
