-- Whoever changes the warehouse, benchdb or the sqlite3 shell, drops the stored rows that the change
-- outdates. New requests and samples need no trigger: they come with a row of runs,
-- request_totals or gpu_logs.
@watch(runs; @forget_point(old); @forget_point(new))
@watch(request_totals; @forget_run(old); @forget_run(new))
@watch_changes(requests; @forget_run(old); @forget_run(new))
@watch_changes(benchdb_server_samples; @forget_run(old); @forget_run(new))
@watch(gpu_logs; @forget_log(old); @forget_log(new))
@watch_changes(gpu_samples; @forget_log(old); @forget_log(new))
@watch(slo; @forget_goodput; @forget_goodput)
CREATE TRIGGER benchdb_checked_delete AFTER DELETE ON benchdb_checked BEGIN
    DELETE FROM benchdb_findings WHERE point_id = old.point_id;
    DELETE FROM benchdb_points WHERE point_id = old.point_id;
    @forget_figures;
END;
CREATE TRIGGER benchdb_points_delete AFTER DELETE ON benchdb_points BEGIN @forget_figures; END;
