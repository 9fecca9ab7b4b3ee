-- Whoever changes the warehouse, benchdb or the sqlite3 shell, drops the stored rows that the change
-- outdates. While benchdb itself adds requests or samples it pauses their triggers, since they come
-- with a row of runs, request_totals or gpu_logs.
@define(forget_figures; DELETE FROM benchdb_current WHERE kind = 'figures')
@define(forget_point;
    DELETE FROM benchdb_checked WHERE point_id = $1.point_id)
@define(forget_run;
    DELETE FROM benchdb_checked WHERE point_id = (SELECT point_id FROM runs WHERE run_id = $1.run_id))
@define(forget_log;
    DELETE FROM benchdb_gpu_figures WHERE owner = coalesce($1.run_id, -$1.log_id))
@define(forget_goodput;
    DELETE FROM benchdb_points WHERE point_id IN benchdb_points_with_requests)
CREATE TRIGGER benchdb_runs_insert AFTER INSERT ON runs BEGIN
    @forget_point(new);
    DELETE FROM benchdb_current WHERE kind NOT NULL;
END;
CREATE TRIGGER benchdb_runs_update AFTER UPDATE ON runs BEGIN
    @forget_point(old);
    @forget_point(new);
    DELETE FROM benchdb_current WHERE kind NOT NULL;
END;
CREATE TRIGGER benchdb_runs_delete AFTER DELETE ON runs BEGIN
    @forget_point(old);
    DELETE FROM benchdb_current WHERE kind NOT NULL;
END;
CREATE TRIGGER benchdb_request_totals_insert AFTER INSERT ON request_totals BEGIN
    @forget_run(new);
END;
CREATE TRIGGER benchdb_request_totals_update AFTER UPDATE ON request_totals BEGIN
    @forget_run(old);
    @forget_run(new);
END;
CREATE TRIGGER benchdb_request_totals_delete AFTER DELETE ON request_totals BEGIN
    @forget_run(old);
END;
CREATE TRIGGER benchdb_requests_insert AFTER INSERT ON requests BEGIN
    @forget_run(new);
END;
CREATE TRIGGER benchdb_requests_update AFTER UPDATE ON requests BEGIN
    @forget_run(old);
    @forget_run(new);
END;
CREATE TRIGGER benchdb_requests_delete AFTER DELETE ON requests BEGIN
    @forget_run(old);
END;
CREATE TRIGGER benchdb_benchdb_server_samples_insert AFTER INSERT ON benchdb_server_samples BEGIN
    @forget_run(new);
END;
CREATE TRIGGER benchdb_benchdb_server_samples_update AFTER UPDATE ON benchdb_server_samples BEGIN
    @forget_run(old);
    @forget_run(new);
END;
CREATE TRIGGER benchdb_benchdb_server_samples_delete AFTER DELETE ON benchdb_server_samples BEGIN
    @forget_run(old);
END;
CREATE TRIGGER benchdb_gpu_logs_insert AFTER INSERT ON gpu_logs BEGIN
    @forget_run(new);
    @forget_log(new);
    @forget_figures;
END;
CREATE TRIGGER benchdb_gpu_logs_update AFTER UPDATE ON gpu_logs BEGIN
    @forget_run(old);
    @forget_run(new);
    @forget_log(old);
    @forget_log(new);
    @forget_figures;
END;
CREATE TRIGGER benchdb_gpu_logs_delete AFTER DELETE ON gpu_logs BEGIN
    @forget_run(old);
    @forget_log(old);
    @forget_figures;
END;
CREATE TRIGGER benchdb_gpu_samples_insert AFTER INSERT ON gpu_samples BEGIN
    @forget_run(new);
    @forget_log(new);
    @forget_figures;
END;
CREATE TRIGGER benchdb_gpu_samples_update AFTER UPDATE ON gpu_samples BEGIN
    @forget_run(old);
    @forget_run(new);
    @forget_log(old);
    @forget_log(new);
    @forget_figures;
END;
CREATE TRIGGER benchdb_gpu_samples_delete AFTER DELETE ON gpu_samples BEGIN
    @forget_run(old);
    @forget_log(old);
    @forget_figures;
END;
CREATE TRIGGER benchdb_slo_insert AFTER INSERT ON slo BEGIN
    @forget_goodput;
END;
CREATE TRIGGER benchdb_slo_update AFTER UPDATE ON slo BEGIN
    @forget_goodput;
END;
CREATE TRIGGER benchdb_slo_delete AFTER DELETE ON slo BEGIN
    @forget_goodput;
END;
CREATE TRIGGER benchdb_checked_delete AFTER DELETE ON benchdb_checked BEGIN
    DELETE FROM benchdb_findings WHERE point_id = old.point_id;
    DELETE FROM benchdb_points WHERE point_id = old.point_id;
    @forget_figures;
END;
CREATE TRIGGER benchdb_points_delete AFTER DELETE ON benchdb_points BEGIN
    @forget_figures;
END;
