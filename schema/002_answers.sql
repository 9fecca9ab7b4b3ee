-- Format 2. A user may own any plain name, so a new table's starts with benchdb_, and a view gives it
-- its public one.

CREATE TABLE benchdb_format (
    -- Bookkeeping: the format again, in one row, since the shell's .dump leaves out the pragmas.
    format INTEGER NOT NULL -- as PRAGMA user_version
);
INSERT INTO benchdb_format VALUES (2);

CREATE TABLE benchdb_editing (
    -- Bookkeeping: it has a row only while benchdb itself changes a run's labels.
    run_id INTEGER PRIMARY KEY -- the run
);

-- Format 1 kept the bookkeeping of runs that were deleted in the shell.
UPDATE records SET run_id = NULL WHERE run_id NOT IN (SELECT run_id FROM runs);
DELETE FROM holdings WHERE run_id NOT IN (SELECT run_id FROM runs);

CREATE TABLE benchdb_kin (
    -- Bookkeeping: one run whose labels depend on its siblings, or may come to.
    run_id INTEGER PRIMARY KEY REFERENCES runs, -- the run
    kin_key TEXT NOT NULL, -- the key that its series would have if siblings told nothing apart
    doubts TEXT, -- the words of its names that siblings may drop; NULL if there are none
    dropped INTEGER NOT NULL DEFAULT 0, -- the kinds of those that they do drop, as bits
    requests REAL NOT NULL DEFAULT 0, -- its x, if siblings differ in their number of requests; else 0
    input REAL NOT NULL DEFAULT 0, -- tokens; its group's mean input, if siblings lie far off; else 0
    output REAL NOT NULL DEFAULT 0 -- tokens; likewise for the output
);

CREATE TABLE benchdb_frozen (
    -- Bookkeeping: one run that format 1 stored, which keeps its labels until import --relabel.
    run_id INTEGER PRIMARY KEY REFERENCES runs -- the run
);
INSERT INTO benchdb_frozen SELECT run_id FROM runs;

-- What paths say against their records.
CREATE INDEX benchdb_refuted ON evidence (run_id) WHERE rank = 130;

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

CREATE TABLE benchdb_figures (
    -- Bookkeeping: one rounded figure of a printed or tabulated record, by which its run is found.
    record_key TEXT NOT NULL, -- as in records
    name TEXT NOT NULL, -- a column of runs, or a key of its extra
    low REAL NOT NULL, -- the least that the figure may stand for
    high REAL NOT NULL, -- the most
    reach REAL NOT NULL, -- a power of ten that is no less than high - low
    PRIMARY KEY (record_key, name)
) WITHOUT ROWID;
CREATE INDEX benchdb_figures_by_value ON benchdb_figures (name, reach, low, high);
