-- Every view that is meant for users, with the comment that opens it.
SELECT name, sql FROM sqlite_master WHERE type = 'view' AND name NOT GLOB 'benchdb_*'
