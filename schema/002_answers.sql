-- Format 2. A user may own any plain name, so a new table's starts with benchdb_, and a view gives it
-- its public one.

-- With these, a run's path labels can be worked out again without its file.
ALTER TABLE records ADD COLUMN label_path
    /* the part of its first file's path that labels may use; NULL if format 1 stored it */ TEXT;
ALTER TABLE records ADD COLUMN load_in_path
    /* 1 if its format can't state the load, so that the path may; NULL likewise */ INTEGER;

CREATE TABLE benchdb_settings (
    -- The harmless settings of the server that one run measured. A run without any has no row.
    run_id INTEGER PRIMARY KEY REFERENCES runs, -- the run
    document TEXT NOT NULL -- a JSON object of names and plain values
);

CREATE TABLE benchdb_server_samples (
    -- One reading of one of the server's metrics during a run.
    run_id INTEGER NOT NULL REFERENCES runs, -- the run
    name TEXT NOT NULL, -- the metric's common name
    seq INTEGER NOT NULL, -- position among the run's readings, from 1
    sampled_at TEXT, -- ISO 8601 in UTC; NULL if not recorded
    value REAL NOT NULL, -- in the metric's own unit
    PRIMARY KEY (run_id, name, seq)
) WITHOUT ROWID;
