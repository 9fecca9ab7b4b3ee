CREATE TABLE benchdb_names (
    -- The short names of one series. They depend on all series, so benchdb works them out together.
    series_id INTEGER PRIMARY KEY,
    model TEXT, -- the same under each of its names
    workload TEXT,
    setup TEXT
);
CREATE TABLE benchdb_named (
    -- Has a row as long as no run has changed since.
    done
);
