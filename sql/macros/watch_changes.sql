-- Like @watch, but not for new rows.
CREATE TRIGGER benchdb_$1_delete AFTER DELETE ON $1 BEGIN $2; END;
CREATE TRIGGER benchdb_$1_update AFTER UPDATE ON $1 BEGIN $2; $3; END;
