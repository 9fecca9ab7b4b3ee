CREATE TABLE benchdb_names (
    -- The short names of one curve. They depend on all curves, so benchdb works them out together.
    series_id INTEGER PRIMARY KEY,
    model TEXT, -- the same under each of its names
    workload TEXT,
    setup TEXT,
    input_length INTEGER, -- these three as in points
    output_length INTEGER,
    depth INTEGER
);
CREATE TABLE benchdb_current (
    -- One kind of stored rows, 'names' or 'figures', of which none is missing or out of date.
    kind TEXT
);
