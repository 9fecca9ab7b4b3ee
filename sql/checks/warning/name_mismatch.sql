-- The file's name or folders say something else than its record, which wins.
iif(f.run_id IN (SELECT run_id FROM benchdb_runs WHERE claims GLOB '*"130 *'),
    (SELECT 'the path says ' || group_concat(key || ' ' || value, ' and ') || ', but the record differs, and was used'
     FROM evidence WHERE run_id = f.run_id AND rank = 130),
    NULL)
