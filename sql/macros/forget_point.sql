-- In a trigger on runs: drops what is stored about the point of row $1, and outdates the names.
DELETE FROM benchdb_checked WHERE point_id = $1.point_id; DELETE FROM benchdb_current WHERE kind NOT NULL
