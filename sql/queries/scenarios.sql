-- The runs behind `export scenarios`. Their flat rows are in extra.
SELECT profile, path, record, extra
FROM current_runs
JOIN sources USING (source_id)
WHERE tool = 'transformers'
