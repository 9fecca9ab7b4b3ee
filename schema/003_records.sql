-- Format 3. Runs are worked out from records that are stored as read, and all bookkeeping has names
-- that start with benchdb_. src/store/migrations/format3.c then makes records of the stored runs, and
-- drops the tables that they came from.

CREATE TABLE benchdb_series_keys (
    -- Bookkeeping: gives each curve its id. No row is deleted, so no id is used again.
    series_id INTEGER PRIMARY KEY, -- as in runs
    series_key TEXT NOT NULL UNIQUE -- hash of what its runs agree in
);
INSERT INTO benchdb_series_keys SELECT series_id, series_key FROM series_keys;
DROP TABLE series_keys;

CREATE TABLE benchdb_point_keys (
    -- Bookkeeping: likewise for each point.
    point_id INTEGER PRIMARY KEY, -- as in runs
    point_key TEXT NOT NULL UNIQUE -- hash of its curve and load
);
INSERT INTO benchdb_point_keys SELECT point_id, point_key FROM point_keys;
DROP TABLE point_keys;

-- ALTER TABLE RENAME would compile every view, which takes a second, and fail on a user's broken one.
PRAGMA writable_schema = ON;
UPDATE sqlite_master
SET sql = replace(replace(sql, 'REFERENCES series_keys', 'REFERENCES benchdb_series_keys'),
    'REFERENCES point_keys', 'REFERENCES benchdb_point_keys')
WHERE name = 'runs';
PRAGMA writable_schema = RESET;

CREATE TABLE benchdb_views (
    -- Bookkeeping: one view that benchdb made and keeps up to date. Any other view is yours.
    name TEXT PRIMARY KEY NOT NULL -- as in sqlite_master
) WITHOUT ROWID;
INSERT INTO benchdb_views SELECT name FROM managed_views;
DROP TABLE managed_views;

CREATE TABLE benchdb_removed_logs (
    -- Bookkeeping: one GPU log that went with a removed run, and stays away.
    log_key TEXT PRIMARY KEY NOT NULL -- as in gpu_logs
) WITHOUT ROWID;
INSERT INTO benchdb_removed_logs SELECT log_key FROM removed_logs;
DROP TABLE removed_logs;

DROP TABLE benchdb_format;
CREATE TABLE benchdb_format (
    -- Bookkeeping: the state of the warehouse, in one row.
    format INTEGER NOT NULL, -- as PRAGMA user_version, which the shell's .dump leaves out
    settled INTEGER NOT NULL -- 0 if the runs have to be worked out anew, though no record has changed
);
INSERT INTO benchdb_format VALUES (3, 0);

CREATE TABLE benchdb_records (
    -- Bookkeeping: what one file says about one measurement, as it was read.
    record_id INTEGER PRIMARY KEY, -- in the order of reading
    source_id INTEGER REFERENCES sources, -- the file; NULL if that is not known
    run_id INTEGER, -- its run, which was removed if runs lacks it; NULL if it sums up several
    held INTEGER NOT NULL, -- 0 once the file was read whole without it
    carried INTEGER NOT NULL, -- 1 if an upgrade made it from a stored run
    body BLOB NOT NULL -- its key, figures and claims, packed as src/store/write/packing.c describes
);
CREATE INDEX benchdb_records_by_source ON benchdb_records (source_id, run_id, held);

CREATE TABLE benchdb_runs (
    -- Bookkeeping: what one row of runs was made from.
    run_id INTEGER PRIMARY KEY, -- the run
    claims TEXT NOT NULL, -- its rows of evidence, as a JSON object whose keys are "RANK KEY"
    said BLOB, -- the claims among those that the user made with label or a flag; NULL if none
    figures_digest INTEGER NOT NULL, -- hash of the figures that were written
    labels_digest INTEGER NOT NULL -- hash of the labels that were written
);
-- The runs whose paths say something against their records.
CREATE INDEX benchdb_refuted_runs ON benchdb_runs (run_id) WHERE claims GLOB '*"130 *';

CREATE TABLE benchdb_measures (
    -- One figure of a run that has no column.
    run_id INTEGER NOT NULL REFERENCES runs, -- the run
    name TEXT NOT NULL, -- as its file names it
    value REAL NOT NULL, -- in the file's own unit
    PRIMARY KEY (run_id, name)
) WITHOUT ROWID;

CREATE TABLE benchdb_bulk (
    -- Bookkeeping: which record's requests, or server samples, are stored for one run.
    run_id INTEGER NOT NULL, -- the run
    kind INTEGER NOT NULL, -- 0 for requests, 1 for server samples
    digest INTEGER NOT NULL, -- hash of those rows, by which a record names them
    PRIMARY KEY (run_id, kind)
) WITHOUT ROWID;
CREATE INDEX benchdb_bulk_by_digest ON benchdb_bulk (digest);

CREATE TABLE benchdb_spare (
    -- Bookkeeping: one row of the requests or samples of a record, while its run has another's.
    digest INTEGER NOT NULL, -- as in benchdb_bulk
    home TEXT NOT NULL, -- the table that it belongs in
    a, b, c, d, e, f, g, h, i, j, k -- its columns there, after run_id
);
CREATE INDEX benchdb_spare_by_digest ON benchdb_spare (digest, home);

CREATE TABLE benchdb_files (
    -- Bookkeeping: how one source was last read.
    source_id INTEGER PRIMARY KEY, -- the source
    stamp INTEGER, -- hash of the size and time of it and of all that labels it; NULL to read it again
    own_stamp INTEGER, -- likewise, of the file alone
    version INTEGER NOT NULL, -- of the importer that read it
    content INTEGER, -- hash of its records' keys, by which it is known after a move; NULL without any
    turn INTEGER NOT NULL, -- of two files with an equal record, the lower turn names the run
    study TEXT NOT NULL, -- the imported folder that held it, absolute
    place TEXT -- the path that labels it, if it has moved since; else NULL
);

CREATE TABLE benchdb_skipped (
    -- Bookkeeping: one file without runs, which needn't be read again until its stamp changes.
    path TEXT PRIMARY KEY NOT NULL, -- absolute
    stamp INTEGER NOT NULL, -- as in benchdb_files
    version INTEGER NOT NULL -- of all importers; -1 if it was skipped for a reason that is checked each time
) WITHOUT ROWID;

CREATE TABLE benchdb_folders (
    -- Bookkeeping: one folder that was imported whole. What lies below it belongs to its study.
    path TEXT PRIMARY KEY NOT NULL -- absolute
) WITHOUT ROWID;

-- Format 2 has the names already, and they stay.
CREATE TABLE IF NOT EXISTS benchdb_names (series_id, model, workload, setup);
CREATE TEMP TABLE benchdb_old_names AS SELECT * FROM main.benchdb_names;
DROP TABLE main.benchdb_names;
CREATE TABLE benchdb_names (
    -- Bookkeeping: the names that people know one curve by.
    series_id INTEGER PRIMARY KEY, -- the curve
    model TEXT, -- the same under each of its names
    workload TEXT, -- NULL if nothing is known of it
    setup TEXT, -- the same on all its workloads
    input_length INTEGER, -- tokens, of its workload
    output_length INTEGER, -- likewise
    depth INTEGER -- tokens in the context before the test
);
INSERT INTO benchdb_names (series_id, model, workload, setup) SELECT * FROM temp.benchdb_old_names;
DROP TABLE temp.benchdb_old_names;

CREATE TABLE benchdb_factors (
    -- Bookkeeping: the rows of the view factors.
    study TEXT NOT NULL, -- as in the view
    name TEXT NOT NULL, -- likewise
    role TEXT NOT NULL, -- likewise
    levels INTEGER NOT NULL, -- likewise
    examples TEXT NOT NULL, -- likewise
    reason TEXT NOT NULL, -- likewise
    other_role TEXT -- that it may have instead; NULL if there is no doubt
);

CREATE TABLE benchdb_designs (
    -- Bookkeeping: the design of one study.
    study TEXT NOT NULL, -- as in benchdb_factors
    summary TEXT NOT NULL -- the line that an import prints
);

DROP TABLE seen_files;
DROP TABLE benchdb_kin;
DROP TABLE benchdb_frozen;
DROP INDEX sources_by_stem;
CREATE INDEX benchdb_superseded_runs ON runs (superseded) WHERE superseded;
CREATE INDEX benchdb_merged_sources ON sources (merged) WHERE merged;
