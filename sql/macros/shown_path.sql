-- The path of the source $1 from the imported folder's own name on, for a page that gets sent around.
coalesce((
    SELECT substr($1.path, length(rtrim(study, replace(study, '/', ''))) + 1) FROM benchdb_files
    WHERE source_id = $1.source_id AND substr($1.path, 1, length(study) + 1) = study || '/'),
    substr($1.path, length(rtrim($1.path, replace($1.path, '/', ''))) + 1))
