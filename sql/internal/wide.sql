CREATE VIEW benchdb_wide_repeats AS
-- A command puts a TEMP view in its place, which adds the figures of cost and measures that it needs.
SELECT * FROM repeats;
CREATE VIEW benchdb_wide_points AS
-- Likewise.
SELECT * FROM points;
