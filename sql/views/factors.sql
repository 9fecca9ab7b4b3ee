CREATE VIEW factors AS
-- One thing that varies among the runs of a study, and the role that it was given.
SELECT
    study, -- the imported folder
    name, -- a column, a setting, or a place in the paths; roles: in benchdb.yaml takes it
    role, -- setup, workload, load or repeat
    levels, -- how many values it has
    examples, -- the first of them
    reason -- why it has that role
FROM benchdb_factors;
