-- Every view that is meant for users, with the comment that opens it.
SELECT name, sql FROM (
    SELECT name, sql FROM sqlite_temp_master WHERE type = 'view' AND name != 'runs'
    UNION ALL
    SELECT name, sql FROM sqlite_master
    WHERE type = 'view' AND name NOT IN (SELECT name FROM sqlite_temp_master))
WHERE name NOT GLOB 'benchdb_*'
