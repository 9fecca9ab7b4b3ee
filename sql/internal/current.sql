CREATE TABLE benchdb_current (
    -- It has the row 'figures' while no stored figure is missing or out of date.
    kind TEXT
);
