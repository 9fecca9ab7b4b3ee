-- The run was interrupted.
iif(iif(f.tool = 'benchdb', json_extract(f.extra, '$.cut_short'), f.variant LIKE '%interrupted=1%'),
    'it was interrupted, and holds only the requests that had ended by then', NULL)
