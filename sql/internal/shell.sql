-- A run that is deleted, by benchdb or in the sqlite3 shell, takes along all that belongs to it, and
-- stays away until import --force, since its records then name a run that is gone.
CREATE TRIGGER benchdb_runs_remove AFTER DELETE ON runs BEGIN
    INSERT OR IGNORE INTO benchdb_removed_logs SELECT log_key FROM gpu_logs WHERE run_id = old.run_id;
    DELETE FROM requests WHERE run_id = old.run_id;
    DELETE FROM request_totals WHERE run_id = old.run_id;
    DELETE FROM gap_blobs WHERE run_id = old.run_id;
    DELETE FROM gpu_samples WHERE run_id = old.run_id;
    DELETE FROM gpu_logs WHERE run_id = old.run_id;
    DELETE FROM benchdb_runs WHERE run_id = old.run_id;
    DELETE FROM benchdb_bulk WHERE run_id = old.run_id;
    DELETE FROM benchdb_measures WHERE run_id = old.run_id;
    DELETE FROM benchdb_settings WHERE run_id = old.run_id;
    DELETE FROM benchdb_server_samples WHERE run_id = old.run_id;
    UPDATE benchdb_format SET settled = 0;
END;
CREATE TRIGGER benchdb_runs_guard
-- SQL can't regroup the curves, and the next change of a label would undo the edit.
BEFORE UPDATE OF run_id, series_id, point_id, gpus_from, seed, kv_pool_tokens, @columns(series+load)
ON runs WHEN NOT EXISTS (SELECT 1 FROM benchdb_editing) BEGIN
    SELECT RAISE(ABORT, 'labels decide which runs form a curve, so UPDATE can''t change them; use: benchdb label KEY=VALUE --runs "SQL condition"');
END;
