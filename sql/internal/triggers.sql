-- Whoever changes the warehouse, benchdb or the sqlite3 shell, drops the stored rows that the change
-- outdates. While benchdb itself adds requests or samples it pauses their triggers, since they come
-- with a row of runs, request_totals or gpu_logs.
@define(forget_figures; DELETE FROM benchdb_current WHERE kind = 'figures')
@define(forget_point;
    DELETE FROM benchdb_checked WHERE point_id = $1.point_id;
    DELETE FROM benchdb_checked WHERE point_id IN (
        SELECT point_id FROM runs WHERE @slow_prefill($1) AND profile = $1.profile AND series_id = $1.series_id);
    DELETE FROM benchdb_current WHERE kind NOT NULL)
@define(forget_run;
    DELETE FROM benchdb_checked WHERE point_id = (SELECT point_id FROM runs WHERE run_id = $1.run_id))
@define(forget_log;
    @forget_run($1);
    DELETE FROM benchdb_gpu_figures WHERE owner = coalesce($1.run_id, -$1.log_id);
    @forget_figures)
@define(forget_goodput; DELETE FROM benchdb_points WHERE point_id IN benchdb_points_with_requests)
-- Runs $2 when a row leaves table $1, and $3 when one enters it. An UPDATE is both.
@define(watch;
    CREATE TRIGGER benchdb_$1_delete AFTER DELETE ON $1 BEGIN
        $2;
    END;
    CREATE TRIGGER benchdb_$1_update AFTER UPDATE ON $1 BEGIN
        $2;
        $3;
    END;
    CREATE TRIGGER benchdb_$1_insert AFTER INSERT ON $1 BEGIN
        $3;
    END;)
@watch(runs; @forget_point(old); @forget_point(new))
@watch(request_totals; @forget_run(old); @forget_run(new))
@watch(requests; @forget_run(old); @forget_run(new))
@watch(benchdb_server_samples; @forget_run(old); @forget_run(new))
@watch(gpu_logs; @forget_log(old); @forget_log(new))
@watch(gpu_samples; @forget_log(old); @forget_log(new))
@watch(slo; @forget_goodput; @forget_goodput)
CREATE TRIGGER benchdb_checked_delete AFTER DELETE ON benchdb_checked BEGIN
    DELETE FROM benchdb_findings WHERE point_id = old.point_id;
    DELETE FROM benchdb_points WHERE point_id = old.point_id;
    @forget_figures;
END;
CREATE TRIGGER benchdb_points_delete AFTER DELETE ON benchdb_points BEGIN
    @forget_figures;
END;
