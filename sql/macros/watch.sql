-- Triggers that run $2 when a row leaves table $1 and $3 when one enters it, an UPDATE being both.
@watch_changes($1; $2; $3)
CREATE TRIGGER benchdb_$1_insert AFTER INSERT ON $1 BEGIN $3; END;
