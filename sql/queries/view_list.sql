-- Every view, with the comment that opens it.
SELECT name, sql FROM sqlite_temp_master WHERE type = 'view' AND name != 'runs'
UNION ALL
SELECT name, sql FROM sqlite_master
WHERE type = 'view' AND name NOT IN (SELECT name FROM sqlite_temp_master)
